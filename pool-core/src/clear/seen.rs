//! A small set of hashes that needs no heap, no lock and no `std`. Not public API.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Remembers up to `N` hashes. Beyond that, each new one replaces an old one. All zeros are an empty set.
pub struct Seen<const N: usize>([AtomicUsize; N]);

const VACANT: usize = 0;

impl<const N: usize> Seen<N> {
    pub const fn new() -> Self {
        Self([const { AtomicUsize::new(VACANT) }; N])
    }

    #[inline]
    pub fn contains(&self, hash: usize) -> bool {
        let entry = entry_for(hash);
        self.0.iter().any(|slot| slot.load(Relaxed) == entry)
    }

    #[cfg(feature = "std")]
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0[0].load(Relaxed) == VACANT
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.0[N - 1].load(Relaxed) != VACANT
    }

    pub fn insert(&self, hash: usize) {
        let entry = entry_for(hash);
        if !self.0.iter().any(|slot| claim(slot, entry)) {
            self.0[entry % N].store(entry, Relaxed);
        }
    }
}

#[inline]
fn entry_for(hash: usize) -> usize {
    hash.max(VACANT + 1)
}

/// Fills the slot if it is vacant. Returns whether it now holds `entry`.
fn claim(slot: &AtomicUsize, entry: usize) -> bool {
    if slot.load(Relaxed) == VACANT {
        #[cfg(target_has_atomic = "ptr")]
        let _ = slot.compare_exchange(VACANT, entry, Relaxed, Relaxed);
        #[cfg(not(target_has_atomic = "ptr"))]
        slot.store(entry, Relaxed);
    }
    slot.load(Relaxed) == entry
}

/// Tells apart the instantiations of a generic type, which all share the statics of its derive. A `TypeId` would not
/// serve a type that borrows. Out of line, so that each crate sees one address for one type.
#[inline(never)]
pub fn type_key<T: ?Sized>() -> usize {
    core::any::type_name::<T>().as_ptr().addr()
}
