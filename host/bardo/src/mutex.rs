//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here is held across a change that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
