//! Counting the objects that exist, with no lock.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::engine::sys::seldom;
use crate::engine::sys::sync::{AtomicIsize, AtomicU64};

/// The objects of one pool, or of a group of pools.
#[derive(Default)]
pub struct Population {
    /// The number of objects. Closing the pool subtracts one more. Below zero, nothing needs the pool any more.
    count: AtomicIsize,
    peak: AtomicIsize,
    /// For a group, the sum of its pools' `spared_bytes`.
    pub(super) spared_bytes: AtomicU64,
}

impl Population {
    /// How many objects there are, while the pool is open.
    pub fn live(&self) -> usize {
        self.count.load(Relaxed).max(0) as usize
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed) as u64
    }

    #[inline]
    pub(in crate::engine) fn add_one(&self) {
        let live = self.count.fetch_add(1, Relaxed) + 1;
        assert!(live > 0, "a pool that has ended makes no objects");
        if seldom(live > self.peak.load(Relaxed)) {
            self.peak.fetch_max(live, Relaxed);
        }
    }

    /// For an object, or for the closing. Returns whether nothing needs the pool any more.
    #[inline]
    pub(in crate::engine) fn remove_one(&self) -> bool {
        seldom(self.count.fetch_sub(1, AcqRel) == 0)
    }
}
