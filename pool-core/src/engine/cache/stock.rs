//! All the idle objects of one pool, and the thief's side of the [protocol](super::stack).

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::depot::Depot;
use super::entry::CacheEntry;
use super::stack::{Cache, ExitHook};
use super::visit::CacheMut;
use crate::engine::node::header::PoolId;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::FEW;
use crate::engine::policy::stats::{Event, Stats};
use crate::engine::sys::barrier;

pub struct Stock {
    /// The depot is public and so could be exchanged. This tells if it was.
    pool: PoolId,
    pub depot: Depot,
    /// Each is at its cache's `position`.
    entries: Vec<CacheEntry>,
    /// The entries from here on are frozen and have no quota. So threads that have been robbed once cost nothing more.
    active: usize,
    /// The pool's objects, idle and in use, as of when its lock was taken.
    pub live: usize,
    /// The sum of the caches' quotas.
    quotas: Amount,
    /// No object with more heap may be pushed.
    largest: usize,
    /// How often an owner has visited its cache, and so may have opened its gates.
    visits: u64,
}

/// Shows that all of a pool's gates were closed, so that one barrier can serve the thieves of several pools.
pub struct ClosedGates {
    pool: PoolId,
    visits: u64,
    needs_barrier: bool,
    had_barrier: bool,
}

impl ClosedGates {
    /// Issues one barrier for all, if any needs it. Returns whether one did.
    pub fn issue_barrier(all: &mut [Self]) -> bool {
        let is_needed = all.iter().any(|gates| gates.needs_barrier);
        let worked = is_needed && barrier::heavy();
        all.iter_mut().for_each(|gates| gates.had_barrier = worked);
        is_needed
    }
}

impl Stock {
    /// # Safety
    ///
    /// The stock is a part of the pool with this id, and so is not dropped while a node of that pool exists.
    pub unsafe fn new(pool: PoolId) -> Self {
        Self {
            pool,
            depot: Depot::new(pool),
            entries: Vec::new(),
            active: 0,
            live: 0,
            quotas: Amount::ZERO,
            largest: usize::MAX,
            visits: 0,
        }
    }

    pub fn pool(&self) -> PoolId {
        self.pool
    }

    pub fn caches(&self) -> usize {
        self.entries.len()
    }

    pub fn quotas(&self) -> Amount {
        self.quotas
    }

    /// How much of the idle bound is used or promised.
    pub fn committed(&self) -> Amount {
        self.depot.held() + self.quotas
    }

    /// Exact unless an owner is at work, and never above what is committed.
    pub fn idle(&self) -> Amount {
        let each = self.entries[..self.active].iter();
        each.fold(self.depot.held(), |sum, it| sum + it.held().min(it.quota))
    }

    /// False only if there was a moment during the call when every cache was empty.
    pub fn has_cached(&self) -> bool {
        let active = || self.entries[..self.active].iter();
        let pushes = || active().map(|it| it.shared().pushes()).sum::<u64>();
        let before = pushes();
        active().any(|it| it.read_len() != (0, false)) || pushes() != before
    }

    /// Adds what the threads have counted with no lock, and returns how many pushes that includes.
    pub fn add_counts_to(&self, stats: &mut Stats) -> u64 {
        self.entries.iter().map(|it| add_counts(it, stats)).sum()
    }

    /// A new cache, with no quota yet.
    #[allow(
        clippy::arc_with_non_send_sync,
        reason = "the owner and the pool each let go in their own time"
    )]
    pub fn add_cache(&mut self, exit_hook: Weak<dyn ExitHook>) -> Arc<Cache> {
        let cache = Arc::new(Cache::new(self.pool, exit_hook));
        // SAFETY: `remove_cache` drops a frozen entry, and otherwise it goes with this stock, for which see `new`. This
        // layer checks the pool of each node that it is given, and moves nodes only within one stock.
        let entry = unsafe { CacheEntry::new(Arc::clone(&cache)) };
        entry.shared().position.store(self.caches(), Relaxed);
        // A `Vec` would start with room for four, and many pools have one thread.
        self.entries.reserve_exact(usize::from(self.caches() == 0));
        self.entries.push(entry);
        cache
    }

    /// Flushes and forgets the calling thread's cache. Adds its counts as [`add_counts_to`](Self::add_counts_to) does.
    pub fn remove_cache(&mut self, own: &Cache, stats: &mut Stats) -> u64 {
        self.visit(own).flush();
        self.deactivate(own.shared.position.load(Relaxed));
        self.swap(self.active, self.caches() - 1);
        let pushes = self.entries.pop().map_or(0, |it| add_counts(&it, stats));
        if self.caches() <= self.entries.capacity() / 4 {
            self.entries.shrink_to(2 * self.caches());
        }
        pushes
    }

    /// Ends every cache, as the pool is being dropped.
    pub fn end_caches(&self) {
        self.entries.iter().for_each(|entry| entry.shared().end());
    }

    fn swap(&mut self, one: usize, other: usize) {
        self.entries.swap(one, other);
        for at in [one, other] {
            self.entries[at].shared().position.store(at, Relaxed);
        }
    }

    fn deactivate(&mut self, at: usize) {
        self.active -= 1;
        self.swap(at, self.active);
    }

    fn edit<'a>(&'a mut self, at: usize, own: Option<&'a Cache>) -> CacheMut<'a> {
        assert!(self.depot.pool == self.pool);
        CacheMut {
            entry: &mut self.entries[at],
            depot: &mut self.depot,
            all_quotas: &mut self.quotas,
            own: own.map(|own| (own, self.largest)),
        }
    }

    /// Lends a cache to its owner.
    pub fn visit<'a>(&'a mut self, own: &'a Cache) -> CacheMut<'a> {
        let mut at = own.shared.position.load(Relaxed);
        let entry = &mut self.entries[at];
        assert!(entry.freeze_if_own(own), "the cache is of another pool");
        let misses = entry.shared().events(Event::Missed);
        let new_misses = misses - std::mem::replace(&mut entry.misses_seen, misses);
        // The thread can get back only the objects that neither the depot nor another quota covers.
        let elsewhere = self.depot.len() + self.quotas.objects - entry.quota.objects;
        let most = self.live.saturating_sub(elsewhere).max(FEW.min(self.live));
        entry.demand = entry.demand.saturating_add(new_misses as usize).min(most);
        if at >= self.active {
            self.swap(at, self.active);
            (at, self.active) = (self.active, self.active + 1);
        }
        self.visits += 1;
        let mut cache = self.edit(at, Some(own));
        if cache.entry.is_old {
            // The depot can tell which of them are then used.
            cache.flush();
        }
        cache
    }

    /// The first half of a steal. The calling thread's `own` cache needs no barrier, and is frozen at once.
    pub fn close_gates(&mut self, own: Option<&Cache>) -> ClosedGates {
        let active = &mut self.entries[..self.active];
        for entry in &mut *active {
            entry.shared().close_gates();
            own.map(|own| entry.freeze_if_own(own));
        }
        ClosedGates {
            needs_barrier: active.iter().any(|entry| !entry.is_frozen()),
            pool: self.pool,
            visits: self.visits,
            had_barrier: false,
        }
    }

    /// Moves every cache's objects to the depot, and takes back its quota. Returns whether that needed a barrier, which
    /// may be that of an `earlier` first half. A cache is marked as unreachable instead if the system refuses it.
    pub fn steal(&mut self, own: Option<&Cache>, earlier: Option<&ClosedGates>) -> bool {
        let needs_barrier = self.close_gates(own).needs_barrier;
        let still_counts = |it: &ClosedGates| (it.pool, it.visits) == (self.pool, self.visits);
        let had_barrier = earlier.is_some_and(|it| it.had_barrier && still_counts(it));
        let barrier_worked = needs_barrier && (had_barrier || barrier::heavy());
        for at in (0..self.active).rev() {
            if !self.entries[at].is_frozen() {
                // SAFETY: a cache that is not frozen makes the barrier needed. Either that was asked for just now, or
                // all gates were closed before an earlier one, and there has been no visit that could open them.
                unsafe { self.entries[at].freeze_after_barrier(barrier_worked) };
            }
            if self.entries[at].is_frozen() {
                self.edit(at, None).flush();
                self.deactivate(at);
            }
        }
        needs_barrier
    }

    /// Marks every cache as old until its owner next uses it. That needs no barrier.
    pub fn mark_caches_old(&mut self) {
        self.close_gates(None);
        (self.entries[..self.active].iter_mut()).for_each(|entry| entry.is_old = true);
    }

    pub fn has_old_in_caches(&self) -> bool {
        (self.entries[..self.active].iter()).any(|it| it.is_old && it.held().objects > 0)
    }

    /// Keeps objects with more heap than this out of the caches. Every owner then takes the slow path once.
    pub fn set_largest(&mut self, heap_bytes: usize) {
        self.largest = heap_bytes;
        self.close_gates(None);
    }

    /// Frees the arrays that are for far more than `capacity` objects. An owner that may be using its own does that at
    /// its next visit.
    pub fn shrink_caches(&mut self, capacity: usize) {
        let is_large = |entry: &&mut CacheEntry| entry.capacity() > 2 * capacity;
        for entry in self.entries.iter_mut().filter(is_large) {
            match entry.is_frozen() && entry.quota == Amount::ZERO {
                true => entry.resize(0),
                false => entry.shared().close_gates(),
            }
        }
    }
}

fn add_counts(entry: &CacheEntry, stats: &mut Stats) -> u64 {
    for event in Event::ALL {
        stats.count(event, entry.shared().events(event));
    }
    let pushes = entry.shared().pushes();
    stats.released += pushes;
    pushes
}
