//! The author's [`Gamemode`], and its panics.

use std::cell::RefCell;
use std::panic::{self, PanicHookInfo};

use crate::Gamemode;
use crate::generated::bindings::host::env;

unsafe extern "Rust" {
    // Defined by `gamemode!`, under a name that makes the linker's error say the mend.
    #[link_name = "add bardo_sdk::gamemode!(YourType) to your crate"]
    safe fn new_gamemode() -> Box<dyn Gamemode>;
}

thread_local! {
    pub(crate) static MODE: RefCell<Box<dyn Gamemode>> = {
        panic::set_hook(Box::new(report_panic));
        RefCell::new(new_gamemode())
    };
}

fn report_panic(panic: &PanicHookInfo<'_>) {
    let message = panic.payload_as_str().unwrap_or("panic");
    match panic.location() {
        Some(at) => env::fail(&format!("{}:{}: {message}", at.file(), at.line()), &at.to_string()),
        None => env::fail(message, ""),
    }
}
