use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::guard::{FixedGuard, Lender};
use super::ring::Ring;
use super::slot::{NewShapes, Slot};
use crate::clear::Fresh;
use crate::exhausted::Exhausted;

/// A pool of `N` objects for audio callbacks, interrupt handlers and firmware. It needs neither `std` nor a heap.
///
/// Once it is [prewarmed](Self::prewarm), an acquire or a release never locks, waits for another thread, allocates, frees
/// or calls the system. A handler may use the pool while the code that it interrupted is inside it. The reset is your
/// type's own code, and does free if it drops a `String` or the last `Arc`: for such a type, see
/// [`with_deferred_reset`](Self::with_deferred_reset).
///
/// The objects are stored inline, on a 64-bit target each in whole cache lines. They are handed out in the order in which they came back. They may borrow, and need not
/// be `Send`. The pool does not trim, expire or join the registry.
///
/// ```
/// use pool_core::{Clear, FixedPool};
///
/// #[derive(Clear)]
/// struct Voice {
///     #[pool(value = 1.0)]
///     gain: f32,
///     delay_line: [f32; 64],
/// }
///
/// static VOICES: FixedPool<Voice, 1> = FixedPool::new();
///
/// VOICES.prewarm();
/// let mut voice = VOICES.try_acquire()?;
/// voice.gain = 0.5;
/// assert!(VOICES.try_acquire().is_err());
/// drop(voice);
/// assert_eq!(VOICES.try_acquire()?.gain, 1.0);
/// # Ok::<(), pool_core::Exhausted>(())
/// ```
// All zeros are a new pool.
pub struct FixedPool<T, const N: usize> {
    idle: Ring<N, true>,
    /// The slots whose objects wait for `collect`.
    used: Ring<N, false>,
    pub(super) defers_reset: bool,
    shapes: NewShapes,
    pub(super) slots: [Slot<T>; N],
}

// SAFETY: only the holder of a slot's index touches the slot, and the rings pass an index on with release and acquire
// ordering. So objects move between threads, and are never shared.
unsafe impl<T: Send, const N: usize> Sync for FixedPool<T, N> {}

impl<T: Fresh, const N: usize> FixedPool<T, N> {
    /// A pool with no objects yet, whose guards reset their object as they are dropped.
    #[must_use]
    pub const fn new() -> Self {
        Self::deferring(false)
    }

    /// A pool whose guards run none of your code as they are dropped. The object then waits for
    /// [`collect`](Self::collect), which a thread that may free memory should call.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// let voices = pool_core::FixedPool::<Option<Arc<[f32]>>, 8>::with_deferred_reset();
    /// let sample = Arc::from([0.0; 512]);
    /// *voices.try_acquire()? = Some(Arc::clone(&sample));
    /// assert_eq!(Arc::strong_count(&sample), 2);
    /// assert_eq!((voices.collect(), Arc::strong_count(&sample)), (1, 1));
    /// # Ok::<(), pool_core::Exhausted>(())
    /// ```
    #[must_use]
    pub const fn with_deferred_reset() -> Self {
        Self::deferring(true)
    }

    const fn deferring(defers_reset: bool) -> Self {
        Self {
            idle: Ring::new(),
            used: Ring::new(),
            defers_reset,
            shapes: NewShapes::new(),
            slots: [const { Slot::vacant() }; N],
        }
    }

    /// Creates every object now, and not at its first acquire.
    pub fn prewarm(&self) {
        for index in (0..N).map_while(|_| self.take_filled()) {
            self.idle.put(index);
        }
    }

    /// Hands out an object in its reset state.
    ///
    /// # Errors
    ///
    /// If all `N` are in use, or wait for [`collect`](Self::collect).
    ///
    /// # Panics
    ///
    /// If creating the object does. That costs no slot.
    #[inline]
    pub fn try_acquire(&self) -> Result<FixedGuard<'_, T>, Exhausted> {
        let index = self.take_filled().ok_or(Exhausted::FIXED)?;
        // SAFETY: the slot is ours and has an object, and we have taken its index.
        Ok(unsafe { FixedGuard::new(self, &self.slots[index]) })
    }

    /// Resets the objects whose reset was deferred, on the calling thread. Returns how many there were.
    ///
    /// # Panics
    ///
    /// If a reset does. That object is dropped, and made again at its next acquire. The others wait for the next call.
    pub fn collect(&self) -> usize {
        // The count is bounded, as other threads may go on releasing.
        let used = (0..N).map_while(|_| self.used.take());
        // SAFETY: we have taken the index.
        used.fold(0, |count, index| unsafe {
            self.reset(index);
            count + 1
        })
    }

    /// Takes the index of an idle slot, which then has an object.
    #[inline(always)]
    pub(super) fn take_filled(&self) -> Option<usize> {
        let index = self.idle.take()?;
        let unwinding = PutBack(&self.idle, index);
        // SAFETY: we have taken the index, so nobody else touches the slot.
        unsafe { &mut *self.slots[index].0.get() }.fill(&self.shapes);
        core::mem::forget(unwinding);
        Some(index)
    }

    /// # Safety
    ///
    /// The caller has the index, and gives it up.
    #[inline(always)]
    unsafe fn reset(&self, index: usize) {
        let _afterwards = PutBack(&self.idle, index);
        // SAFETY: we have the index until the line above puts it back, so nobody else touches the slot.
        unsafe { &mut *self.slots[index].0.get() }.reset(&self.shapes);
    }
}

impl<T, const N: usize> FixedPool<T, N> {
    /// How many objects have a guard or wait for [`collect`](Self::collect). It is exact unless another thread is in the
    /// middle of a call.
    #[must_use]
    pub fn in_use(&self) -> usize {
        N - self.idle.len()
    }

    /// `N`.
    #[must_use]
    pub const fn capacity(&self) -> usize {
        N
    }
}

/// Makes a slot idle when dropped, so that no panic costs one.
struct PutBack<'a, const N: usize>(&'a Ring<N, true>, usize);

impl<const N: usize> Drop for PutBack<'_, N> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.put(self.1);
    }
}

impl<T: Fresh, const N: usize> Lender<T> for FixedPool<T, N> {
    #[inline]
    unsafe fn release(&self, slot: &Slot<T>) {
        let index =
            (core::ptr::from_ref(slot).addr() - self.slots.as_ptr().addr()) / size_of::<Slot<T>>();
        match self.defers_reset {
            true => self.used.put(index),
            // SAFETY: the caller gives up the index.
            false => unsafe { self.reset(index) },
        }
    }
}

impl<T: Fresh, const N: usize> Default for FixedPool<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> fmt::Debug for FixedPool<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FixedPool")
            .field("capacity", &N)
            .field("in_use", &self.in_use())
            .finish_non_exhaustive()
    }
}

// No object that a panic has touched is handed out without a reset.
impl<T, const N: usize> UnwindSafe for FixedPool<T, N> {}
impl<T, const N: usize> RefUnwindSafe for FixedPool<T, N> {}
