//! Writes all that follows from wit/, and the C ABI's header. With `--check` it writes nothing, and
//! fails if any is stale.

mod c;
mod c_abi;
mod c_bindings;
mod go;
mod go_functions;
mod go_values;
mod host;
mod js;
mod lua;
mod lua_stubs;
mod model;
mod output;
mod page;
mod python;
mod read;
mod rust;
mod spec;
mod words;

use std::{env, path::Path};

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    env::set_current_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../.."))?;
    let only_check = env::args().any(|argument| argument == "--check");
    let (api, mut output) = (read::api()?, output::Output::default());
    let writers = [
        host::write,
        lua::write,
        lua_stubs::write,
        rust::write,
        js::write,
        python::write,
        c::write,
        go::write,
        page::write,
    ];
    writers.iter().try_for_each(|write| write(&api, &mut output))?;
    c_abi::write(&mut output)?;
    let stale = output.write(only_check)?;
    ensure!(!only_check || stale.is_empty(), "run tools/generate/run; stale: {}", stale.join(", "));
    stale.iter().for_each(|path| println!("{path}"));
    Ok(())
}
