//! The `static` that the derive gives each non-generic type.

use std::sync::OnceLock;

use super::{Poolable, process_wide_pool};
use crate::engine::typed::acquire::StaticHandle;
use crate::engine::typed::lease::Lease;
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;
use crate::pool::Pool;

/// A derived type's own way to its pool, which saves the look-up by `TypeId`.
pub struct PoolSlot<T> {
    pool: OnceLock<Pool<T>>,
    handle: StaticHandle<T>,
}

impl<T> PoolSlot<T> {
    /// An empty slot.
    #[allow(clippy::new_without_default, reason = "only ever a static")]
    pub const fn new() -> Self {
        Self {
            pool: OnceLock::new(),
            handle: StaticHandle::new(),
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
        Origin::caller().guard(match self.handle.acquire_warm() {
            Some(lease) => lease,
            None => self.acquire_slow(),
        })
    }

    #[cold]
    #[inline(never)]
    fn acquire_slow(&'static self) -> Lease<T> {
        self.get().handle.acquire()
    }

    #[cold]
    #[inline(never)]
    fn fill(&'static self) -> &'static Pool<T> {
        let pool = process_wide_pool::<T>();
        self.handle.set(&pool.handle);
        self.pool.get_or_init(|| pool.clone())
    }
}
