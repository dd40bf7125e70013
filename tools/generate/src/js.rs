//! The JavaScript and TypeScript SDK's types, calls and handlers.

mod bindings;
mod calls;
mod converters;
mod flat;
mod handlers;
mod spelling;
mod types;

use anyhow::Result;

use crate::{model::Api, output::Output};

const FOLDER: &str = "guest-sdk/js/src/generated";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    for (name, text) in [
        ("flat.wit", flat::contract(api)?),
        ("bindings.d.ts", bindings::declarations(api)),
        ("host.ts", bindings::host(api)),
        ("contract.js", bindings::contract(api)),
        ("types.ts", types::types(api)),
        ("convert.ts", converters::converters(api)),
        ("api.ts", calls::calls(api)),
        ("handlers.ts", handlers::handlers(api)),
    ] {
        output.file(&format!("{FOLDER}/{name}"), text);
    }
    Ok(())
}
