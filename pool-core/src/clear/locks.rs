//! Locks. A reset has exclusive access, so it never waits for one.

use core::ops::Deref;
use std::sync::{LockResult, Mutex, OnceLock, PoisonError, RwLock, TryLockError, TryLockResult};

use super::container::{ask_content, starts_clear_if, wrapper};
use super::{Clear, Fresh};

#[inline]
fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

/// With exclusive access to a lock, this means that its guard was forgotten.
#[inline]
fn is_held<Guard>(attempt: TryLockResult<Guard>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

/// Measures a lock's content, unless that would mean waiting.
#[inline]
fn content_bytes(attempt: TryLockResult<impl Deref<Target: Clear>>) -> usize {
    match attempt {
        Ok(content) => Clear::heap_bytes(&*content),
        Err(TryLockError::Poisoned(poisoned)) => Clear::heap_bytes(&*poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => 0,
    }
}

impl<T: Clear + ?Sized> Clear for Mutex<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(unpoisoned(self.get_mut()));
        self.clear_poison();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        content_bytes(self.try_lock())
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        T::__measure(unpoisoned(self.get_mut()))
    }

    ask_content!(|lock| unpoisoned(lock.get_mut()), locked if is_held(lock.try_lock()));
}

wrapper!(Mutex, |lock| unpoisoned(lock.get_mut()));

impl<T: Clear + ?Sized> Clear for RwLock<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(unpoisoned(self.get_mut()));
        self.clear_poison();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        content_bytes(self.try_read())
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        T::__measure(unpoisoned(self.get_mut()))
    }

    ask_content!(|lock| unpoisoned(lock.get_mut()), locked if is_held(lock.try_write()));
}

wrapper!(RwLock, |lock| unpoisoned(lock.get_mut()));

impl<T> Clear for OnceLock<T> {
    #[inline]
    fn clear(&mut self) {
        self.take();
    }

    starts_clear_if!(|cell| cell.get().is_none());
}

impl<T> Fresh for OnceLock<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}
