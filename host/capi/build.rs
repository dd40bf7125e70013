fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // The number is BARDO_ABI_VERSION.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libbardo.so.1");
        // The sandbox's signal handlers stay for good, so `dlclose` must not take their code away.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
