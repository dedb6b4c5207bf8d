//! The pool's side of one cache: the array, and moving objects between that and the depot.

use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::depot::{Depot, Idle};
use super::stack::{Cache, SharedPart, Slot};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::sys::sync::{AtomicUsize, Cell, wait_until};

pub struct CacheEntry {
    /// Only its `shared` part is used from here, as this may not be the owner's thread.
    cache: Arc<Cache>,
    /// Empty, or one more than the capacity.
    slots: Vec<Slot>,
    /// The cache's share of the pool's idle bound. While that is zero the cache is empty, its gates are closed, and its
    /// owner does not touch the array.
    quota: Amount,
    /// The owner has not used the cache since the expiry period began.
    pub is_old: bool,
    /// How many objects the thread has created or fetched, and not sent back to the depot.
    pub demand: usize,
    /// The owner's count of misses, when that was last added to `demand`.
    pub misses_seen: u64,
}

impl CacheEntry {
    /// # Safety
    ///
    /// The entry is dropped only while it has no quota, or when no node of the cache's pool exists.
    pub unsafe fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            slots: Vec::new(),
            quota: Amount::ZERO,
            is_old: false,
            demand: 0,
            misses_seen: 0,
        }
    }

    pub fn shared(&self) -> &SharedPart {
        &self.cache.shared
    }

    pub fn quota(&self) -> Amount {
        self.quota
    }

    pub fn has_quota(&self) -> bool {
        self.quota.objects > 0
    }

    pub fn capacity(&self) -> usize {
        self.slots.len().saturating_sub(1)
    }

    /// Exact unless the owner is at work.
    pub fn held(&self) -> Amount {
        if !self.has_quota() {
            return Amount::ZERO;
        }
        let len = (self.shared().top() - self.slots.as_ptr().addr()) / size_of::<Slot>();
        Amount::new(len, self.slots[len].total.load(Relaxed) as u64)
    }

    /// Moves to an array for `capacity` objects.
    pub fn resize(&mut self, capacity: usize) {
        assert!(!self.has_quota());
        let new_slot = |_| Slot {
            node: Cell::new(NonNull::dangling()),
            total: AtomicUsize::new(0),
        };
        let len = if capacity == 0 { 0 } else { capacity + 1 };
        self.slots = Vec::from_iter((0..len).map(new_slot));
    }

    /// Moves the depot's newest objects, which come to `held`, into the calling thread's empty cache, and opens its gates.
    pub fn lend(&mut self, own: &Cache, depot: &mut Depot, held: Amount, quota: Amount) {
        assert!(ptr::eq(&*self.cache, own) && own.is_of(depot.pool) && !self.has_quota());
        assert!(held.fits_in(quota) && (1..=self.capacity()).contains(&quota.objects));
        let slots = &self.slots[..=quota.objects];
        let mut total = 0;
        for (slot, idle) in slots[1..].iter().zip(depot.take_newest(held)) {
            total += idle.bytes as usize;
            slot.node.set(idle.node.as_ptr());
            slot.total.store(total, Relaxed);
        }
        self.quota = quota;
        self.demand += held.objects;
        // SAFETY: those slots now own nodes of the cache's pool. While the entry has a quota, only `empty_into` reads its
        // nodes and nothing changes the array. If the entry is dropped meanwhile, then by `new`'s contract no node exists.
        unsafe { own.open(slots, held.objects, quota.bytes) };
    }

    /// Empties the calling thread's cache into the depot, and ends its quota.
    pub fn recall(&mut self, own: &Cache, depot: &mut Depot) {
        assert!(ptr::eq(&*self.cache, own), "the cache is of another pool");
        own.shared.close_gates();
        // SAFETY: the owner is this thread, so it is not in a push or a pop, and will see that the gates are closed.
        unsafe { self.empty_into(depot) };
    }

    /// The same for another thread's cache. Without a barrier it does nothing, unless the owner issues fences of its own.
    ///
    /// # Safety
    ///
    /// Since the cache got its quota, its gates were closed, and then `barrier::heavy` returned `barrier_worked`.
    pub unsafe fn steal(&mut self, depot: &mut Depot, barrier_worked: bool) {
        if barrier_worked || self.shared().is_fenced() {
            wait_until(|| !self.shared().is_busy());
            // SAFETY: the owner has finished what it began before the barrier. Whatever it begins later sees closed gates.
            unsafe { self.empty_into(depot) };
        }
    }

    /// # Safety
    ///
    /// The owner has finished its last push or pop, and the next will find the gates closed.
    unsafe fn empty_into(&mut self, depot: &mut Depot) {
        assert!(self.cache.is_of(depot.pool));
        let held = self.held();
        let slots = self.slots.get(..=held.objects).unwrap_or_default();
        let objects = slots.windows(2).map(|pair| Idle {
            // SAFETY: the slot owned its node. It is read once, as the cache is about to have no quota.
            node: unsafe { Node::from_raw(pair[1].node.get()) },
            bytes: (pair[1].total.load(Relaxed) - pair[0].total.load(Relaxed)) as u64,
        });
        depot.extend(objects, held.bytes);
        self.quota = Amount::ZERO;
        self.demand = self.demand.saturating_sub(held.objects);
        if std::mem::take(&mut self.is_old) {
            depot.mark_newest_old(held.objects);
        }
    }
}

impl Drop for CacheEntry {
    fn drop(&mut self) {
        self.shared().disown();
    }
}
