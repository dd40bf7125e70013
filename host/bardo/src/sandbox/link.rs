//! Checks a component against the contract, and links it.

use bardo_core::{decode::brief, mods::Handler};
use semver::Version;
use wasmtime::component::{
    Component, ComponentExportIndex, InstancePre, Linker, types::ComponentItem,
};

use super::{
    WIT_VERSION,
    exports::never_called,
    generated::{
        handlers::{check_signature, home_of},
        imports,
    },
    host::Host,
    wasi,
};

const PACKAGE: &str = "bardo:gamemode/";

/// A linked component, ready to be instantiated any number of times.
pub(crate) struct Linked {
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    pub warnings: Vec<String>,
    pub(super) file_bytes: usize,
    pub(super) pre: InstancePre<Host>,
    /// In the order of [`Handler::ALL`].
    pub(super) handlers: Vec<Option<ComponentExportIndex>>,
}

/// The interface's own name, if `name` is in a version of the contract that this host can serve.
fn contract_interface(name: &str) -> Result<Option<&str>, String> {
    let Some(rest) = name.strip_prefix(PACKAGE) else { return Ok(None) };
    let (interface, version) = rest.split_once('@').unwrap_or((rest, ""));
    if Version::parse(version).is_ok_and(|version| version.major == 1) {
        return Ok(Some(interface));
    }
    Err(mismatch(name, "is from another major version"))
}

fn mismatch(item: &str, what: &str) -> String {
    with_mend(&format!("`{}` {what}", brief(item, 200)))
}

fn with_mend(cause: &str) -> String {
    format!(
        "{cause}. This host implements bardo:gamemode@{WIT_VERSION}: build the gamemode against \
         that, or use a Bardo that matches it"
    )
}

impl Linked {
    pub(super) fn link(component: &Component, file_bytes: usize) -> Result<Self, String> {
        let (engine, shape) = (component.engine(), component.component_type());
        let mut linker = Linker::new(engine);
        for (name, import) in shape.imports(engine) {
            define_import(&mut linker, name, &import.ty)?;
        }
        let pre = linker
            .instantiate_pre(component)
            .map_err(|error| with_mend(&brief(&format!("{error:#}"), 600)))?;
        let imports = shape.imports(engine).map(|(name, _)| name.to_owned()).collect();
        let exports: Vec<_> = shape.exports(engine).map(|(name, _)| name.to_owned()).collect();
        let handlers = (Handler::ALL.iter())
            .map(|&handler| find_handler(&pre, &exports, handler))
            .collect::<Result<Vec<_>, _>>()?;
        if handlers[Handler::Death as usize].is_none() {
            let found = if exports.is_empty() { "nothing".into() } else { exports.join(", ") };
            return Err(format!(
                "does not export `{PACKAGE}death-events@{WIT_VERSION}` (it exports {}); build it \
                 against Bardo's world `minimal` or `gamemode`",
                brief(&found, 300)
            ));
        }
        let warnings = never_called(component, &handlers);
        Ok(Self { imports, exports, warnings, file_bytes, pre, handlers })
    }
}

/// Each import is defined under the very name that the component uses, whatever its minor version.
fn define_import(
    linker: &mut Linker<Host>,
    name: &str,
    item: &ComponentItem,
) -> Result<(), String> {
    let engine = linker.engine().clone();
    let wasi = name.strip_prefix("wasi:").and_then(|rest| rest.split_once("@0.2."));
    let defined = match (item, contract_interface(name)?, wasi) {
        (ComponentItem::Type(_), ..) => Ok(()),
        (ComponentItem::ComponentInstance(_), Some(interface), _) => {
            linker.instance(name).and_then(|mut instance| imports::define(interface, &mut instance))
        }
        (ComponentItem::ComponentInstance(imported), _, Some((interface, _))) => (linker
            .instance(name))
        .and_then(|mut instance| wasi::define(interface, imported, &engine, &mut instance)),
        _ => {
            return Err(format!(
                "imports `{}`, but a gamemode may import only bardo:gamemode@{WIT_VERSION} and WASI \
                 0.2; remove it, or compose it into the component",
                brief(name, 200)
            ));
        }
    };
    defined.map_err(|error| mismatch(name, &format!("cannot be linked: {error:#}")))
}

fn find_handler(
    pre: &InstancePre<Host>,
    exports: &[String],
    handler: Handler,
) -> Result<Option<ComponentExportIndex>, String> {
    let Some((home, _)) = home_of(handler) else { return Ok(None) };
    for name in exports {
        if contract_interface(name)? != Some(home) {
            continue;
        }
        let component = pre.component();
        let interface = component.get_export_index(None, name);
        let export = interface.and_then(|at| component.get_export(Some(&at), handler.as_str()));
        let Some((ComponentItem::ComponentFunc(function), index)) = export else {
            return Err(mismatch(name, &format!("lacks the function `{handler}`")));
        };
        check_signature(handler, &function, &pre.instance_type()).map_err(|error| {
            mismatch(name, &format!("has another type for `{handler}`: {error:#}"))
        })?;
        return Ok(Some(index));
    }
    Ok(None)
}
