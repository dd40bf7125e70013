//! Finds what a component exports in vain, as one built for a later contract may.

use bardo_core::decode::brief;
use wasmtime::component::{Component, ComponentExportIndex, types::ComponentItem};

use super::WIT_VERSION;

/// componentize-py leaves this behind, having called it to make its snapshot.
const BUILD_HOOK: &str = "exports#init";
const MOST_NAMED: usize = 16;

/// A warning for each exported function that is not among `handlers`.
pub(super) fn never_called(
    component: &Component,
    handlers: &[Option<ComponentExportIndex>],
) -> Vec<String> {
    let engine = component.engine();
    let mut unused = Vec::new();
    for (name, export) in component.component_type().exports(engine) {
        let ComponentItem::ComponentInstance(interface) = export.ty else {
            unused.extend(holds_code(&export.ty).then(|| brief(name, 200)));
            continue;
        };
        let within = component.get_export_index(None, name);
        for (member, export) in interface.exports(engine) {
            let index = component.get_export_index(within.as_ref(), member);
            if holds_code(&export.ty) && (index.is_none() || !handlers.contains(&index)) {
                unused.push(format!("{}#{}", brief(name, 200), brief(member, 200)));
            }
        }
    }
    unused.retain(|name| name != BUILD_HOOK);
    let warning = |name| {
        format!(
            "exports `{name}`, which this host never calls. It implements \
             bardo:gamemode@{WIT_VERSION}: if that export matters, use a later Bardo"
        )
    };
    let mut warnings: Vec<_> = unused.iter().take(MOST_NAMED).map(warning).collect();
    if let more @ 1.. = unused.len() - warnings.len() {
        warnings.push(format!("has {more} more exports that this host never calls"));
    }
    warnings
}

fn holds_code(item: &ComponentItem) -> bool {
    !matches!(item, ComponentItem::Type(_) | ComponentItem::Resource(_))
}
