//! What cargo cannot work out by itself.

use std::env;

/// As on Linux. Windows would give the main thread as little as 1 MiB, of which a mod may take half.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    // The embedding macro cannot tell cargo which files it has read.
    println!("cargo::rerun-if-changed=luanti");

    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}
