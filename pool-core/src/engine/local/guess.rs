//! A cache that may be the one wanted. The processor goes ahead with it while its label confirms it.

use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::engine::cache::stack::{Cache, Label, NO_LABEL, Purpose};
use crate::engine::node::header::Vtable;

/// Points to a cache, which starts with its label, or to [`NO_LABEL`]. It keeps nothing allocated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess(NonNull<Label>);

impl Guess {
    pub const NONE: Self = Self(NonNull::new(ptr::from_ref(&NO_LABEL).cast_mut()).unwrap());

    #[inline(always)]
    pub fn of(cache: &Cache) -> Self {
        Self(NonNull::from(cache).cast())
    }

    #[cfg(all(test, not(pool_core_loom)))]
    pub const fn never_followed(address: usize) -> Self {
        Self(NonNull::new(ptr::without_provenance_mut(address)).unwrap())
    }

    /// The cache, if its label [says](Label::is_of) that it is of `pool`.
    ///
    /// # Safety
    ///
    /// Unless this is `NONE`, the cache is the calling thread's, and stays allocated for `'a`.
    #[inline(always)]
    pub unsafe fn confirm<'a>(self, pool: *const Vtable, purpose: Purpose) -> Option<&'a Cache> {
        // SAFETY: both kinds start with a label, and `NO_LABEL` matches nothing.
        unsafe {
            let is_right = self.0.as_ref().is_of(pool, purpose);
            is_right.then(|| self.0.cast().as_ref())
        }
    }
}

/// A guess that another thread may withdraw.
pub struct AtomicGuess(AtomicPtr<Label>);

impl AtomicGuess {
    pub const fn none() -> Self {
        Self(AtomicPtr::new(Guess::NONE.0.as_ptr()))
    }

    #[inline(always)]
    pub fn get(&self) -> Guess {
        // SAFETY: only guesses are stored, and they are not null.
        Guess(unsafe { NonNull::new_unchecked(self.0.load(Relaxed)) })
    }

    pub fn set(&self, guess: Guess) {
        self.0.store(guess.0.as_ptr(), Relaxed);
    }
}
