//! The `static` that the derive gives each non-generic type.

use std::sync::OnceLock;

use super::process_wide;
use crate::engine::{Lease, Shortcut};
use crate::guards::Origin;
use crate::{Pool, Poolable, Pooled};

/// A derived type's own way to its pool, which saves the look-up by `TypeId`.
pub struct PoolSlot<T> {
    pool: OnceLock<Pool<T>>,
    shortcut: Shortcut<T>,
}

impl<T> PoolSlot<T> {
    /// An empty slot.
    #[allow(clippy::new_without_default, reason = "only ever a static")]
    pub const fn new() -> Self {
        Self {
            pool: OnceLock::new(),
            shortcut: Shortcut::new(),
        }
    }
}

impl<T: Poolable> PoolSlot<T> {
    /// The type's process-wide pool.
    #[inline]
    pub fn get(&'static self) -> &'static Pool<T> {
        self.pool.get().unwrap_or_else(|| self.fill())
    }

    /// Acquires from that pool.
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire(&'static self) -> Pooled<T> {
        Origin::caller().guard(match self.shortcut.acquire_express() {
            Some(lease) => lease,
            None => self.acquire_by_handle(),
        })
    }

    #[cold]
    #[inline(never)]
    fn acquire_by_handle(&'static self) -> Lease<T> {
        let handle = &self.get().handle;
        self.shortcut.lead_to(handle);
        handle.acquire_express().unwrap_or_else(|| handle.acquire())
    }

    #[cold]
    #[inline(never)]
    fn fill(&'static self) -> &'static Pool<T> {
        let pool = process_wide::get::<T>();
        self.pool.get_or_init(|| pool.clone())
    }
}
