//! A fixed pool in an `Arc`, and its guard with no lifetime.

use alloc::sync::Arc;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::guard::Lender;
use super::pool::FixedPool;
use crate::clear::Fresh;
use crate::exhausted::Exhausted;

impl<T: Fresh, const N: usize> FixedPool<T, N> {
    /// Like [`new`](Self::new), on the heap. The pool is built in place, so it may be larger than the stack.
    #[must_use]
    pub fn shared() -> Arc<Self> {
        Self::shared_deferring(false)
    }

    /// The same for [`with_deferred_reset`](Self::with_deferred_reset).
    #[must_use]
    pub fn shared_with_deferred_reset() -> Arc<Self> {
        Self::shared_deferring(true)
    }

    fn shared_deferring(defers_reset: bool) -> Arc<Self> {
        let mut shared = Arc::<Self>::new_uninit();
        let pool = Arc::get_mut(&mut shared).expect("it is new").as_mut_ptr();
        // SAFETY: the pointer is to room for one pool, and all zeros are a new pool.
        unsafe {
            pool.write_bytes(0, 1);
            (*pool).defers_reset = defers_reset;
            shared.assume_init()
        }
    }

    /// Like [`try_acquire`](Self::try_acquire), with a guard that keeps the pool alive and so has no lifetime.
    ///
    /// # Errors
    ///
    /// If all `N` objects are in use, or wait for [`collect`](Self::collect).
    ///
    /// # Examples
    ///
    /// ```
    /// let frames = pool_core::FixedPool::<[u8; 1500], 4096>::shared();
    /// let frame = frames.try_acquire_owned()?;
    /// std::thread::spawn(move || drop(frame)).join().unwrap();
    /// assert_eq!(frames.in_use(), 0);
    /// # Ok::<(), pool_core::Exhausted>(())
    /// ```
    #[inline]
    pub fn try_acquire_owned(self: &Arc<Self>) -> Result<OwnedFixedGuard<T, N>, Exhausted> {
        Ok(OwnedFixedGuard {
            index: self.take_filled().ok_or(Exhausted::FIXED)?,
            pool: Arc::clone(self),
            object: PhantomData,
        })
    }
}

/// An object from a [`FixedPool`] in an `Arc`. Dropping the guard gives the object back.
///
/// The last reference to the pool frees it, and that may be a guard's. So keep another on a thread that may free memory.
#[must_use = "dropping the guard releases the object at once"]
pub struct OwnedFixedGuard<T: Fresh, const N: usize> {
    pool: Arc<FixedPool<T, N>>,
    /// The guard has it, and that slot has an object.
    index: usize,
    /// A shared guard gives `&T`, so it is `Sync` only if `T` is.
    object: PhantomData<T>,
}

impl<T: Fresh, const N: usize> Deref for OwnedFixedGuard<T, N> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard owns the object.
        unsafe { &*self.pool.slots[self.index].value() }
    }
}

impl<T: Fresh, const N: usize> DerefMut for OwnedFixedGuard<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard owns the object, and is borrowed exclusively.
        unsafe { &mut *self.pool.slots[self.index].value() }
    }
}

impl<T: Fresh, const N: usize> Drop for OwnedFixedGuard<T, N> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the slot is the pool's, and the guard has its index.
        unsafe { self.pool.release(&self.pool.slots[self.index]) }
    }
}

// The object stays in its slot when the guard moves.
impl<T: Fresh, const N: usize> Unpin for OwnedFixedGuard<T, N> {}
