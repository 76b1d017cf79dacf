//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A misuse panics while a lock is held, and leaves the value as it was.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
