use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::slot::Slot;

/// A pool, without its capacity.
pub(super) trait Lender<T> {
    /// # Safety
    ///
    /// The slot is this pool's. The caller has its index, and gives that up.
    unsafe fn release(&self, slot: &Slot<T>);
}

/// An object from a [`FixedPool`](crate::FixedPool), which it borrows. Dropping the guard gives the object back.
///
/// ```
/// use pool_core::{FixedGuard, FixedPool};
///
/// static FRAMES: FixedPool<[u8; 64], 4> = FixedPool::new();
///
/// let mut frame: FixedGuard<'static, _> = FRAMES.try_acquire()?;
/// frame[0] = 7;
/// std::thread::spawn(move || assert_eq!(frame[0], 7)).join().unwrap();
/// # Ok::<(), pool_core::Exhausted>(())
/// ```
#[must_use = "dropping the guard releases the object at once"]
pub struct FixedGuard<'a, T> {
    /// It is of `pool`, and has an object. The guard has its index. The cell in it makes `T` invariant.
    slot: &'a Slot<T>,
    pool: &'a dyn Lender<T>,
}

// SAFETY: the guard owns its `T`, and shares the pool, which is `Sync` if `T` is `Send`.
unsafe impl<T: Send> Send for FixedGuard<'_, T> {}
// SAFETY: a shared guard gives only `&T`.
unsafe impl<T: Sync> Sync for FixedGuard<'_, T> {}

impl<'a, T> FixedGuard<'a, T> {
    /// # Safety
    ///
    /// The pool is a `FixedPool`. The slot is its own, and has an object. The caller has its index, and gives that to the guard.
    #[inline(always)]
    pub(super) unsafe fn new(pool: &'a dyn Lender<T>, slot: &'a Slot<T>) -> Self {
        Self { slot, pool }
    }
}

impl<T> Deref for FixedGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard owns the object.
        unsafe { &*self.slot.value() }
    }
}

impl<T> DerefMut for FixedGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard owns the object, and is borrowed exclusively.
        unsafe { &mut *self.slot.value() }
    }
}

impl<T> Drop for FixedGuard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the slot is the pool's, and the guard has its index.
        unsafe { self.pool.release(self.slot) }
    }
}

impl<T: UnwindSafe> UnwindSafe for FixedGuard<'_, T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for FixedGuard<'_, T> {}
