//! Counting the objects that exist, with no lock.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::engine::sys::sync::{AtomicU64, AtomicUsize};

/// The objects of one pool, or of a group of pools.
pub struct Population {
    /// One for each object, and one more until the pool is closed. At zero, nothing needs the pool any more.
    holds: AtomicUsize,
    peak: AtomicUsize,
    /// For a group, the sum of its pools' `spared_bytes`.
    pub(super) spared_bytes: AtomicU64,
}

impl Population {
    pub fn new() -> Self {
        Self {
            holds: AtomicUsize::new(1),
            peak: AtomicUsize::new(0),
            spared_bytes: AtomicU64::new(0),
        }
    }

    /// How many objects there are, while the pool is open.
    pub fn live(&self) -> usize {
        self.holds.load(Relaxed).saturating_sub(1)
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed) as u64
    }

    #[inline]
    pub(in crate::engine) fn add_one(&self) {
        let live = self.holds.fetch_add(1, Relaxed);
        assert!(live > 0, "a pool that has ended makes no objects");
        if live > self.peak.load(Relaxed) {
            self.peak.fetch_max(live, Relaxed);
        }
    }

    /// Returns whether that was the last hold.
    #[inline]
    pub(in crate::engine) fn remove_one(&self) -> bool {
        self.holds.fetch_sub(1, AcqRel) == 1
    }
}
