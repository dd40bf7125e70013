//! Watches the files that are embedded, which the embedding macro cannot tell cargo of.

fn main() {
    println!("cargo::rerun-if-changed=embedded");
    if !std::path::Path::new("embedded/wit").is_dir() {
        println!(
            "cargo::error=this checkout has plain files where Bardo has symbolic links. On Windows, \
             turn on Developer Mode, run `git config --global core.symlinks true`, and clone again"
        );
    }
}
