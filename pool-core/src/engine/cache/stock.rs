//! All the idle objects of one pool, and the thief's side of the [protocol](super::stack).

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::depot::Depot;
use super::entry::CacheEntry;
use super::stack::{Cache, PoolOfCache};
use crate::engine::node::header::PoolId;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::{FEW, Loan};
use crate::engine::policy::stats::{Event, Stats};
use crate::engine::sys::barrier;

pub struct Stock {
    /// Safe code could swap in another pool's depot, so each entry checks `depot.pool`.
    pub depot: Depot,
    /// It was made with the pool, so its vtable is not in a dynamic library that only uses the pool and may be unloaded.
    pool: Weak<dyn PoolOfCache>,
    /// Each is at its cache's `position`.
    entries: Vec<CacheEntry>,
    /// The entries from this index on have no quota, so a steal skips the threads that were robbed earlier.
    active: usize,
    /// The pool's objects, idle and in use, as of when its lock was taken.
    pub live: usize,
    /// No cache's array has room for more objects than this, so most evictions need not look for one to shrink.
    most_capacity: usize,
    /// The sum of the caches' quotas.
    quotas: Amount,
    /// How often a cache's gates have been opened.
    openings: u64,
}

/// Shows that all of a pool's gates were closed, so that one barrier can serve the thieves of several pools.
pub struct ClosedGates {
    /// While this is held, no other pool can get the same address.
    pool: Weak<dyn PoolOfCache>,
    openings: u64,
    had_barrier: bool,
}

impl ClosedGates {
    pub fn issue_barrier(all: &mut [Option<Self>]) {
        let worked = barrier::heavy();
        for gates in all.iter_mut().flatten() {
            gates.had_barrier = worked;
        }
    }
}

impl Stock {
    /// # Safety
    ///
    /// The stock is a part of this pool, and so is not dropped while a node of the pool exists.
    pub unsafe fn new(pool: Weak<dyn PoolOfCache>) -> Self {
        Self {
            depot: Depot::new(PoolId(pool.as_ptr().addr())),
            pool,
            entries: Vec::new(),
            active: 0,
            live: 0,
            most_capacity: 0,
            quotas: Amount::ZERO,
            openings: 0,
        }
    }

    pub fn pool(&self) -> PoolId {
        PoolId(self.pool.as_ptr().addr())
    }

    pub fn caches(&self) -> usize {
        self.entries.len()
    }

    pub fn has_quotas(&self) -> bool {
        self.quotas.objects > 0
    }

    fn with_quotas(&self) -> impl Iterator<Item = &CacheEntry> {
        let active = self.entries[..self.active].iter();
        active.filter(|it| it.has_quota())
    }

    /// How much of the idle bound is used or promised.
    pub fn committed(&self) -> Amount {
        self.depot.held() + self.quotas
    }

    /// Exact unless an owner is at work, and never above what is committed.
    pub fn idle(&self) -> Amount {
        let cached = self.with_quotas().map(|it| it.held().min(it.quota()));
        cached.fold(self.depot.held(), |sum, held| sum + held)
    }

    /// False only if there was a moment during the call when every cache was empty.
    pub fn has_cached(&self) -> bool {
        let pushes_to = |it: &CacheEntry| it.shared().events()[Event::Pushed as usize];
        let pushes = || self.with_quotas().map(pushes_to).sum::<u64>();
        let before = pushes();
        let may_hold = |it: &CacheEntry| it.shared().is_busy() || it.held().objects > 0;
        self.with_quotas().any(may_hold) || pushes() != before
    }

    /// Adds what the threads have counted with no lock.
    pub fn add_counts_to(&self, stats: &mut Stats) {
        for entry in &self.entries {
            stats.add_events(entry.shared().events());
        }
    }

    /// A new cache, with no quota yet.
    #[allow(
        clippy::arc_with_non_send_sync,
        reason = "the owner and the pool each let go in their own time"
    )]
    pub fn add_cache(&mut self) -> Arc<Cache> {
        let cache = Arc::new(Cache::new(self.pool.clone(), self.caches()));
        // SAFETY: `remove_cache` drops an entry with no quota, and otherwise it goes with this stock, for which see `new`.
        let entry = unsafe { CacheEntry::new(Arc::clone(&cache)) };
        // A `Vec` would start with room for four, and many pools have one thread.
        if self.entries.is_empty() {
            self.entries.reserve_exact(1);
        }
        self.entries.push(entry);
        cache
    }

    /// Recalls and forgets the calling thread's cache, and adds what it has counted to `stats`.
    pub fn remove_cache(&mut self, own: &Cache, stats: &mut Stats) {
        self.recall(own);
        stats.add_events(own.shared.events());
        self.deactivate(own.position());
        self.swap(own.position(), self.caches() - 1);
        self.entries.pop();
        self.entries.shrink_to(2 * self.caches());
    }

    fn swap(&mut self, one: usize, other: usize) {
        self.entries.swap(one, other);
        for at in [one, other] {
            let cache = self.entries[at].shared();
            cache.position.store(at as u32, Relaxed);
        }
    }

    fn deactivate(&mut self, at: usize) {
        if at < self.active {
            self.active -= 1;
            self.swap(at, self.active);
        }
    }

    /// Moves the objects in the calling thread's cache to the depot, and takes back its quota. Returns what it had.
    pub fn recall(&mut self, own: &Cache) -> Loan {
        let entry = &mut self.entries[own.position()];
        let held = entry.held();
        let quota = entry.quota();
        entry.recall(own, &mut self.depot);
        self.quotas = self.quotas - quota;
        let misses = own.shared.events()[Event::Missed as usize];
        let new_misses = misses - std::mem::replace(&mut entry.misses_seen, misses);
        // Only objects that neither the depot nor another quota covers can still come back to this thread. Allow a few.
        let covered = self.depot.len() + self.quotas.objects;
        let uncovered = self.live.saturating_sub(covered);
        let most = uncovered.max(FEW.min(self.live).saturating_sub(held.objects));
        entry.demand = entry.demand.saturating_add(new_misses as usize).min(most);
        let demand = entry.demand;
        Loan {
            held,
            quota,
            demand,
        }
    }

    /// Fills the calling thread's cache, which has been recalled, with the depot's newest objects. It gets an array for
    /// about `capacity` objects, even with no quota.
    pub fn lend(&mut self, own: &Cache, loan: Loan, capacity: usize) {
        if own.position() >= self.active {
            self.swap(own.position(), self.active);
            self.active += 1;
        }
        let entry = &mut self.entries[own.position()];
        if !(capacity..=2 * capacity).contains(&entry.capacity()) {
            entry.resize(capacity);
        }
        entry.demand = loan.demand;
        self.most_capacity = self.most_capacity.max(entry.capacity());
        if loan.quota.objects > 0 {
            self.openings += 1;
            entry.lend(own, &mut self.depot, loan.held, loan.quota);
            self.quotas = self.quotas + loan.quota;
        }
    }

    /// The first half of a steal. By itself, it only sends each owner to the slow path once.
    pub fn close_gates(&self) -> ClosedGates {
        self.with_quotas()
            .for_each(|it| it.shared().ask_for_visit());
        ClosedGates {
            pool: self.pool.clone(),
            openings: self.openings,
            had_barrier: false,
        }
    }

    /// Recalls every cache. If any has a quota, that takes a barrier, unless `earlier` had one and no gate opened.
    /// If the system has begun to refuse the barrier, a cache that has no fences keeps its quota until its owner comes.
    pub fn steal(&mut self, earlier: Option<&ClosedGates>) {
        let now = self.close_gates();
        let is_same = |it: &ClosedGates| it.pool.ptr_eq(&now.pool) && it.openings == now.openings;
        let had_barrier = earlier.is_some_and(|it| it.had_barrier && is_same(it));
        let barrier_worked = self.has_quotas() && (had_barrier || barrier::heavy());
        for at in (0..self.active).rev() {
            let entry = &mut self.entries[at];
            let quota = entry.quota();
            if entry.has_quota() {
                // SAFETY: a cache has a quota, so the barrier was asked for just now. Or else all gates were closed
                // before an earlier one, and none has been opened since.
                unsafe { entry.steal(&mut self.depot, barrier_worked) };
            }
            if !entry.has_quota() {
                self.quotas = self.quotas - quota;
                self.deactivate(at);
            }
        }
    }

    /// Marks every cache as old until its owner next uses it. That needs no barrier.
    pub fn mark_caches_old(&mut self) {
        self.close_gates();
        for entry in &mut self.entries[..self.active] {
            entry.is_old = entry.has_quota();
        }
    }

    pub fn has_old_in_caches(&self) -> bool {
        self.with_quotas()
            .any(|it| it.is_old && it.held().objects > 0)
    }

    /// Frees the arrays that are for far more than `capacity` objects. An owner that may be using its own does that at
    /// its next visit.
    pub fn shrink_caches(&mut self, capacity: usize) {
        let most = 2 * capacity;
        if self.most_capacity <= most {
            return;
        }
        self.most_capacity = most;
        for entry in self.entries.iter_mut().filter(|it| it.capacity() > most) {
            match entry.has_quota() {
                true => entry.shared().ask_for_visit(),
                false => entry.resize(0),
            }
            self.most_capacity = self.most_capacity.max(entry.capacity());
        }
    }
}
