//! The `static` that the derive gives each non-generic type.

use std::sync::OnceLock;

use super::{Poolable, process_wide_pool};
use crate::pool::Pool;

/// A derived type's own way to its pool, which saves the look-up by `TypeId`.
pub struct PoolSlot<T>(OnceLock<Pool<T>>);

impl<T> PoolSlot<T> {
    /// An empty slot.
    #[allow(clippy::new_without_default, reason = "only ever a static")]
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Poolable> PoolSlot<T> {
    /// The type's process-wide pool.
    #[inline]
    pub fn get(&'static self) -> &'static Pool<T> {
        self.0.get().unwrap_or_else(|| self.fill())
    }

    #[cold]
    #[inline(never)]
    fn fill(&'static self) -> &'static Pool<T> {
        // Not inside the cell's initialiser, as `configure` is user code.
        let pool = process_wide_pool::<T>();
        self.0.get_or_init(|| pool.clone())
    }
}
