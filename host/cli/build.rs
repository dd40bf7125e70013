//! Lists the files under embedded/, which `bardo new`, `build` and `luanti` write out.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

fn list(folder: &Path, prefix: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push(name);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=embedded");
    let mut files = Vec::new();
    list(Path::new("embedded"), "", &mut files)?;
    files.sort();
    let mut code = String::new();
    for file in files {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/embedded/", {file:?})"#);
        writeln!(code, "({file:?}, include_str!({path})),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), format!("&[{code}]"))?)
}
