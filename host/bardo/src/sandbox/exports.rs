//! Finds the handlers that a gamemode has in vain, as one written for a later contract may.

use bardo_core::{decode::brief, mods::Handler};
use wasmtime::component::{Component, ComponentExportIndex, types::ComponentItem};

use super::{WIT_VERSION, generated::handlers::home_of, revision};
use crate::package::Sources;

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
        if name == revision::INTERFACE {
            continue;
        }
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

/// A warning for each handler of a later level that a script seems to define. It is no line in the
/// mod's log, which would make an earlier release's recording differ.
pub(super) fn above_level(sources: &Sources, level: u16) -> Vec<String> {
    let warning = |&handler: &Handler| {
        // Scripts have their own use for that name, and its `subscribes` is checked anyway.
        let (_, needed) =
            home_of(handler).filter(|it| it.1 > level && handler != Handler::Message)?;
        let name = handler.as_str().replace('-', "_");
        sources.define_function(&name).then(|| {
            format!(
                "defines `{name}`, which is a handler only under `api = \"1.{needed}\"`; add that \
                 to gamemode.toml, or after `--!` on a loose script's first line"
            )
        })
    };
    Handler::ALL.iter().filter_map(warning).collect()
}

fn holds_code(item: &ComponentItem) -> bool {
    !matches!(item, ComponentItem::Type(_) | ComponentItem::Resource(_))
}
