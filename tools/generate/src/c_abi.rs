//! The header of the C ABI, from `host/capi`.

use anyhow::{Result, anyhow};

use crate::output::Output;

const CONFIG: &str = r#"
language = "C"
header = """
// Runs Bardo inside a game, over the protocol's JSON. Any thread may call any function at any time.
// Bardo keeps no pointer of yours, and you free none of Bardo's."""
include_guard = "BARDO_HOST_H"
no_includes = true
sys_includes = ["stddef.h", "stdint.h"]
cpp_compat = true
usize_is_size_t = true
documentation_style = "c99"
export.rename = { Status = "bardo_status", World = "bardo_world" }
enum.rename_variants = "QualifiedScreamingSnakeCase"
"#;

pub fn write(output: &mut Output) -> Result<()> {
    let builder = cbindgen::Builder::new().with_config(toml::from_str(CONFIG)?);
    let bindings = builder.with_src("host/capi/src/lib.rs").generate();
    let mut header = Vec::new();
    bindings.map_err(|error| anyhow!("host/capi: {error}"))?.write(&mut header);
    let header = String::from_utf8(header)?.replace("BARDO_STATUS_", "BARDO_");
    output.file_from("host/capi/src", "host/capi/include/bardo.h", header);
    Ok(())
}
