//! Bardo's C ABI. `tools/generate` makes `include/bardo.h` from this crate, comments and all.

mod driver;
mod handles;
mod options;
mod queues;
mod status;

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    ptr, slice,
    time::Duration,
};

use bardo::MAX_LINE_BYTES;
pub use status::Status;
use status::{Failure, guard};

/// The version of this interface. It rises only when a program must be changed or built again.
pub const BARDO_ABI_VERSION: u32 = 1;

/// An open world. It is a number that is never 0 and never reused, so a stale one is refused.
pub type World = u64;

thread_local! {
    static POLLED: RefCell<CString> = RefCell::default();
}

/// The `BARDO_ABI_VERSION` of the library, to compare with that of the header.
#[allow(unsafe_code, reason = "the prefix keeps the symbol from clashing with another")]
#[unsafe(no_mangle)]
pub extern "C" fn bardo_abi_version() -> u32 {
    BARDO_ABI_VERSION
}

/// Bardo's version, such as "0.2.0". The text lasts as long as the program.
#[allow(unsafe_code, reason = "the prefix keeps the symbol from clashing with another")]
#[unsafe(no_mangle)]
pub extern "C" fn bardo_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why the calling thread's latest failure happened, and how to mend it: UTF-8, and never NULL.
/// The text is Bardo's, and lasts until that thread's next failure or its end.
#[allow(unsafe_code, reason = "the prefix keeps the symbol from clashing with another")]
#[unsafe(no_mangle)]
pub extern "C" fn bardo_last_error() -> *const c_char {
    status::last_error()
}

/// Compiles the mods, loads the database, and starts the world on a thread of its own. It waits for
/// all that, which can take seconds. On a failure, `*world` is 0.
///
/// `options` is a JSON object, in which every key may be left out: `config`, `mods`, `db`, `clock`,
/// `compiler`, `compile_seconds` and `cache_dir`.
///
/// # Safety
///
/// `options` points to `length` bytes, and `world` to a place for the result. Neither is kept.
#[allow(unsafe_code, reason = "C passes pointers, and the prefix keeps the symbol from clashing")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bardo_open(
    options: *const c_char,
    length: usize,
    world: *mut World,
) -> Status {
    guard(|| {
        if world.is_null() {
            return Err(Failure::null("world"));
        }
        // SAFETY: it is not NULL, and the caller promises that it can be written.
        unsafe { world.write(0) };
        // SAFETY: the caller promises that many bytes.
        let opened = handles::open(unsafe { copy("options", options, length) }?)?;
        // SAFETY: as for the first write.
        unsafe { world.write(opened) };
        Ok(Status::Ok)
    })
}

/// Queues one command of the protocol, and never waits. After `BARDO_OK`, the command gets exactly
/// one reply from `bardo_poll`, even if it is no JSON. After any other status it gets none.
///
/// # Safety
///
/// `command` points to `length` bytes, without a closing NUL. They are copied.
#[allow(unsafe_code, reason = "C passes pointers, and the prefix keeps the symbol from clashing")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bardo_submit(
    world: World,
    command: *const c_char,
    length: usize,
) -> Status {
    guard(|| {
        // SAFETY: the caller promises that many bytes.
        let command = unsafe { copy("command", command, length) }?;
        handles::queues(world)?.submit(command).map(|()| Status::Ok)
    })
}

/// Takes the next event or reply, and waits up to `wait_ms` for one. With a database, it is on the
/// disk already. The status is `BARDO_EMPTY` if there is none yet, and `BARDO_ENDED` if there will
/// be no more.
///
/// `*line` is one JSON object in UTF-8, with a closing NUL, or NULL unless the status is `BARDO_OK`.
/// The text is Bardo's, and lasts until the calling thread's next `bardo_poll` or its end.
///
/// # Safety
///
/// `line` points to a place for the result. So does `length`, or it is NULL.
#[allow(unsafe_code, reason = "C passes pointers, and the prefix keeps the symbol from clashing")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bardo_poll(
    world: World,
    wait_ms: u32,
    line: *mut *const c_char,
    length: *mut usize,
) -> Status {
    let give = |text: *const c_char, bytes: usize| {
        // SAFETY: `line` was found not to be NULL, and the caller promises that it can be written.
        unsafe { line.write(text) };
        if !length.is_null() {
            // SAFETY: the same.
            unsafe { length.write(bytes) };
        }
    };
    guard(|| {
        if line.is_null() {
            return Err(Failure::null("line"));
        }
        give(ptr::null(), 0);
        let queues = handles::queues(world)?;
        let polled = POLLED.try_with(|kept| {
            queues.poll(Duration::from_millis(wait_ms.into()), |text| {
                let mut kept = kept.borrow_mut();
                *kept = text;
                give(kept.as_ptr(), kept.count_bytes());
            })
        });
        polled.unwrap_or_else(|_| {
            Err(Failure::new(Status::InvalidArgument, "this thread is ending; poll before it does"))
        })
    })
}

/// Takes no more commands, and never waits. Those that are queued still run: poll until
/// `BARDO_ENDED` to get all that is left, then close the world.
#[allow(unsafe_code, reason = "the prefix keeps the symbol from clashing with another")]
#[unsafe(no_mangle)]
pub extern "C" fn bardo_stop(world: World) -> Status {
    guard(|| {
        handles::queues(world)?.stop();
        Ok(Status::Ok)
    })
}

/// Runs the queued commands, stores everything, and frees the world, whatever the status. It waits
/// for all that. Lines that were not polled are thrown away; `bardo_stop` is the way to get them.
#[allow(unsafe_code, reason = "the prefix keeps the symbol from clashing with another")]
#[unsafe(no_mangle)]
pub extern "C" fn bardo_close(world: World) -> Status {
    guard(|| handles::close(world).map(|()| Status::Ok))
}

/// # Safety
///
/// Unless `text` is NULL or `length` is past the limit, that many bytes can be read there.
#[allow(unsafe_code, reason = "C passes text as a pointer and a length")]
unsafe fn copy(name: &str, text: *const c_char, length: usize) -> Result<Vec<u8>, Failure> {
    if text.is_null() {
        return Err(Failure::null(name));
    }
    if length > MAX_LINE_BYTES {
        let message = format!("`{name}` has {length} bytes, over {MAX_LINE_BYTES}; send less");
        return Err(Failure::new(Status::TooLarge, message));
    }
    // SAFETY: the caller's promise holds, as both exceptions have been ruled out.
    Ok(unsafe { slice::from_raw_parts(text.cast(), length) }.to_vec())
}
