//! All the caches of one pool.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::entry::{self, CacheEntry, CacheMut, Common, Owner};
use super::stack::{Cache, Label};
use crate::engine::policy::amount::Amount;
use crate::engine::sys::sync::fence;

/// It drops an entry only once that is drained, or with the pool. A pop needs a handle and a push an object, and those
/// keep the pool alive, so none is under way then.
#[derive(Default)]
pub struct CacheSet {
    /// Each at its cache's `position`.
    entries: Vec<CacheEntry>,
    common: Common,
    /// Those of the caches that have been removed.
    past_pushes: u64,
    /// Every cache has, or has been offered, at least this capacity.
    least_capacity: usize,
}

impl CacheSet {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The sum of the quotas.
    pub fn quota(&self) -> Amount {
        self.common.quota
    }

    /// Exact unless an owner is at work, and never above the quota.
    pub fn held(&self) -> Amount {
        let each = self.entries.iter().map(CacheEntry::held);
        each.fold(Amount::ZERO, |sum, held| sum + held)
    }

    /// False only if there was a moment during the call when every cache was empty.
    pub fn holds_any(&self) -> bool {
        let pushes = || -> u64 { self.entries.iter().map(|it| it.stack().pushes()).sum() };
        let before = pushes();
        self.entries.iter().any(|it| it.read_len() != (0, false)) || pushes() != before
    }

    /// How many objects the owners have pushed with no lock, and how many the caches hold. While owners are at work,
    /// the pushes are too few rather than too many, and so are the pops that follow from both.
    pub fn pushes_and_len(&self) -> (u64, usize) {
        let add = |(all_pushes, all_len), entry: &CacheEntry| {
            let pushes = entry.stack().pushes();
            let (len, is_busy) = entry.read_len();
            (
                all_pushes + pushes.saturating_sub(is_busy.into()),
                all_len + len,
            )
        };
        self.entries.iter().fold((self.past_pushes, 0), add)
    }

    /// See [`CacheEntry::take_pushes`].
    pub fn take_pushes(&mut self, own: &Cache) -> u64 {
        self.entries[own.stack().position.load(Relaxed)].take_pushes()
    }

    pub fn add(&mut self, label: Label, capacity: usize) -> Owner {
        let (entry, owner) = CacheEntry::new(label, capacity);
        entry.stack().position.store(self.len(), Relaxed);
        // A pool of one thread should not pay for four.
        self.entries.reserve_exact(usize::from(self.len() == 0));
        self.entries.push(entry);
        self.least_capacity = self.least_capacity.min(capacity);
        owner
    }

    /// Forgets a cache that has been drained.
    pub fn remove(&mut self, owner: Owner) {
        let at = owner.stack().position.load(Relaxed);
        let removed = self.entries.swap_remove(at);
        debug_assert_eq!(removed.quota(), Amount::ZERO);
        self.past_pushes += removed.stack().pushes();
        if let Some(moved) = self.entries.get(at) {
            moved.stack().position.store(at, Relaxed);
        }
        if self.len() <= self.entries.capacity() / 4 {
            self.entries.shrink_to(2 * self.len());
        }
    }

    /// Lends a cache to its owner.
    pub fn visit<'a>(&'a mut self, own: &'a Cache) -> CacheMut<'a> {
        self.entries[own.stack().position.load(Relaxed)].visit(own, &mut self.common)
    }

    /// Lets a stranded cache be used again. Its owner fences from now on.
    pub fn rescue(&mut self, own: &Cache) {
        drop(self.visit(own));
        own.stack().stranded.store(false, Relaxed);
    }

    /// See [`entry::steal`].
    pub fn steal(
        &mut self,
        own: Option<&Cache>,
        wanted: impl Fn(&CacheEntry) -> bool,
        rob: impl FnMut(CacheMut<'_>),
    ) -> bool {
        entry::steal(&mut self.entries, &mut self.common, own, wanted, rob)
    }

    /// Sends the release of any object with more heap than this to the lock.
    pub fn set_largest(&mut self, heap_bytes: usize) {
        if std::mem::replace(&mut self.common.largest, heap_bytes) != heap_bytes {
            self.entries.iter().for_each(CacheEntry::shut);
        }
    }

    /// Marks all that is cached as old. It only reads other threads' caches, so it needs no barrier.
    pub fn age(&mut self) {
        self.entries.iter().for_each(CacheEntry::shut);
        fence(SeqCst);
        self.entries.iter_mut().for_each(CacheEntry::age);
    }

    /// Offers every cache at least this capacity. A thread that is allocating anyway does this for all, so that a warm
    /// thread never allocates, even one that lives on others' objects.
    pub fn grow_to(&mut self, capacity: usize) {
        if capacity > self.least_capacity {
            self.least_capacity = capacity;
            for entry in &mut self.entries {
                if entry.planned_capacity() < capacity {
                    entry.offer(capacity);
                }
            }
        }
    }

    /// Gives back the slots beyond this capacity: at once where a cache is still, and elsewhere when its owner next
    /// comes.
    pub fn shrink_to(&mut self, capacity: usize) {
        self.least_capacity = self.least_capacity.min(capacity);
        for entry in &mut self.entries {
            if entry.planned_capacity() > capacity {
                entry.offer(capacity);
                entry.shut();
            }
            drop(entry.edit(&mut self.common));
        }
    }
}
