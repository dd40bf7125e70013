//! A guest's handler, as the host holds and calls it.

use bardo_core::mods::Handler;
use wasmtime::{
    Result, Store,
    component::{
        ComponentExportIndex, ComponentNamedList, ComponentType, Instance, Lift, Lower, TypedFunc,
    },
};

use super::{
    generated::wit::types::{Life, Vec3},
    host::Host,
};

/// The contract's `death`, borrowing its text: this is the hot path.
#[derive(ComponentType, Lower)]
#[component(record)]
pub(super) struct Death<'a> {
    pub victim: Life,
    pub killer: Option<Life>,
    pub weapon: &'a str,
    #[component(name = "body-part")]
    pub body_part: &'a str,
    pub position: Vec3,
    pub interior: u32,
    #[component(name = "at-ms")]
    pub at_ms: u64,
}

pub(super) type Str = &'static str;
pub(super) type Function<Arguments, Results> = Option<TypedFunc<Arguments, Results>>;

pub(super) fn find<Arguments: ComponentNamedList + Lower, Results: ComponentNamedList + Lift>(
    exports: &[Option<ComponentExportIndex>],
    instance: &Instance,
    store: &mut Store<Host>,
    handler: Handler,
) -> Result<Function<Arguments, Results>> {
    exports[handler as usize].map(|at| instance.get_typed_func(store, at)).transpose()
}
