//! How a call tells C that it failed, even by a panic.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

/// How a call went. A negative one is a failure, which `bardo_last_error` explains. Later versions
/// may add failures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
pub enum Status {
    /// It is done.
    Ok = 0,
    /// There is no line yet.
    Empty = 1,
    /// The world has stopped, and every line has been polled.
    Ended = 2,
    /// A pointer is NULL, or the options cannot be read.
    InvalidArgument = -1,
    /// The world was never opened, or has been closed.
    UnknownWorld = -2,
    /// The text is over 1 MiB.
    TooLarge = -3,
    /// The queue of commands is full. Poll, then submit the command again.
    Busy = -4,
    /// The world takes no more commands.
    Stopped = -5,
    /// The config, a mod or the database cannot be used.
    OpenFailed = -6,
    /// The world closed while its database took no writes. Nothing that was polled is lost.
    StorageFailed = -7,
    /// Bardo itself failed. Close the world, and open it again.
    Internal = -8,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn null(name: &str) -> Self {
        Self::new(Status::InvalidArgument, format!("`{name}` is NULL; pass a pointer"))
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn last_error() -> *const c_char {
    // A thread's variables are gone by the time of its `atexit` handlers.
    let gone = c"this thread is ending, so the reason was not kept".as_ptr();
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(gone)
}

pub(crate) fn catch<T>(act: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(act)).unwrap_or_else(|panic| {
        let written = panic.downcast_ref::<String>().map(String::as_str);
        let why = written.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Err(Failure::new(Status::Internal, format!("Bardo failed: {why}; please report it")))
    })
}

/// The body of every function that can fail.
pub(crate) fn guard(act: impl FnOnce() -> Result<Status, Failure>) -> Status {
    catch(act).unwrap_or_else(|Failure { status, message }| {
        let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
        let _ = LAST_ERROR.try_with(|error| error.replace(message));
        status
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_whole_message() {
        let cause = String::from("before\0after");
        assert_eq!(guard(|| panic!("{cause}")), Status::Internal);
        let error = LAST_ERROR.take();
        assert_eq!(error.as_c_str(), c"Bardo failed: before\\0after; please report it");
    }
}
