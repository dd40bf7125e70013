//! Lists the files under embedded/, which `bardo new`, `build` and `luanti` write out.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=embedded");
    let mut files = Vec::new();
    for entry in WalkDir::new("embedded").follow_links(true) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix("embedded")?.to_string_lossy().replace('\\', "/"));
        }
    }
    files.sort();
    let mut code = String::new();
    for file in files {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/embedded/", {file:?})"#);
        writeln!(code, "({file:?}, include_str!({path})),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), format!("&[{code}]"))?)
}
