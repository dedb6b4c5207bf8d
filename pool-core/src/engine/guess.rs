//! Each thread's guess at its cache in the next pool of a type: the one that it used last.
//!
//! Finding a cache takes a chain of loads, through the object or the handle, the pool and the lane. A guess takes one.
//! The chain is still followed, but only to confirm the guess, so the processor need not wait for it.

use std::cell::Cell;
use std::ptr::NonNull;

use super::cache::Cache;
use super::type_map::type_hash;

/// Types that share a place spoil each other's guesses. Each place costs every thread 8 bytes.
const PLACES: usize = 128;

/// Never null, so that a guess cannot agree with an empty lane.
pub(super) struct Guesses([Cell<NonNull<Cache>>; PLACES]);

impl Guesses {
    pub(super) const fn new() -> Self {
        Self([const { Cell::new(NonNull::dangling()) }; PLACES])
    }

    /// Returns `actual`, unless it is null.
    #[inline(always)]
    pub(super) fn confirm<T: 'static>(&self, actual: *mut Cache) -> Option<NonNull<Cache>> {
        let place = &self.0[type_hash::<T>() % PLACES];
        let guess = place.get();
        if guess.as_ptr() == actual {
            return Some(guess);
        }
        cold();
        let actual = NonNull::new(actual)?;
        place.set(actual);
        Some(actual)
    }

    /// For a thread that has made a cache. It may lie where a freed one did, and a pointer to that must not be used for
    /// it.
    pub(super) fn forget_all(&self) {
        for place in &self.0 {
            place.set(NonNull::dangling());
        }
    }
}

#[cold]
#[inline]
fn cold() {}
