//! The lock, what is behind it, and the figures that follow from that.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};

use scopeguard::ScopeGuard;

use super::membership::Memberships;
use super::population::Population;
use crate::engine::cache::stack::Cache;
use crate::engine::cache::stock::Stock;
use crate::engine::local::{favourites::LocalCache, table};
use crate::engine::policy::amount::Amount;
use crate::engine::policy::options::{Options, Trimming};
use crate::engine::policy::quota::{LARGEST_CACHE, Loan, PAUSE, Sizing};
use crate::engine::policy::semaphore::Semaphore;
use crate::engine::policy::stats::{Event, Stats};
use crate::engine::sys::sync::{AtomicBool, AtomicU64, Mutex, MutexGuard};
use crate::engine::sys::unwind::Panics;

/// The lock comes last, to keep it off the cache line of what lies before this in a pool.
#[repr(C)]
pub struct Central {
    pub has_max_live: bool,
    /// `size_of::<T>()`.
    pub object_size: usize,
    /// Counts the objects of the group that this pool is in: the pools of one `KeyedPool` or `BufferPool`.
    pub group: Option<Arc<Population>>,
    pub population: Population,
    // Each unlock updates these, so that creating, trimming or refusing an object needs no lock.
    /// A thread whose cache is empty may create an object: the depot is empty too, and there is no `max_live`.
    pub has_nothing_to_offer: AtomicBool,
    /// See [`Options::too_much_heap`].
    pub(super) too_much_heap: AtomicU64,
    /// A [`Trimming`]. A late value is harmless, so loom need not model it.
    trimming: AtomicU8,
    state: Mutex<State>,
}

pub(super) struct State {
    /// What it has committed is within the idle bound, and its caches have no quota while the semaphore watches
    /// releases. Only a cache that a thief could not empty, because the barrier was refused, can break either rule.
    pub stock: Stock,
    /// What was counted under the lock, and by threads that have exited. Its `acquired` is that of the last snapshot.
    pub counters: Stats,
    pub limits: Options,
    /// How long the expiry period has lasted. It stands still while there is no timeout.
    pub period: Duration,
    /// How far real time has been counted. It is unknown after a tick, which reads no clock.
    pub counted_until: Option<Instant>,
    pub semaphore: Semaphore,
    pub memberships: Memberships,
    /// The pool is in the list of those that decay by the clock.
    pub is_decaying: bool,
    /// This pool's share of the idle bytes that the default timeout leaves its group.
    pub spared_bytes: u64,
    /// For how many more objects no cache gets a quota.
    pub paused_for: u32,
}

type Locked<'a> = MutexGuard<'a, State>;

impl Central {
    pub fn new(
        stock: Stock,
        object_size: usize,
        limits: Options,
        memberships: Memberships,
        group: Option<Arc<Population>>,
    ) -> Self {
        let state = State {
            stock,
            counters: Stats::default(),
            limits,
            period: Duration::ZERO,
            counted_until: None,
            semaphore: Semaphore::new(limits.max_live),
            memberships,
            is_decaying: false,
            spared_bytes: 0,
            paused_for: 0,
        };
        Self {
            state: Mutex::new(state),
            population: Population::default(),
            has_max_live: limits.max_live.is_some(),
            object_size,
            group,
            has_nothing_to_offer: AtomicBool::new(limits.max_live.is_none()),
            too_much_heap: AtomicU64::new(u64::MAX),
            trimming: AtomicU8::new(limits.trimming() as u8),
        }
    }

    /// Dropping the guard [unlocks](Self::unlock).
    pub(super) fn lock<'a>(&'a self) -> ScopeGuard<Locked<'a>, impl FnOnce(Locked<'a>)> {
        let mut state = self.state.lock();
        state.stock.live = self.population.live();
        scopeguard::guard(state, |state| self.unlock(state))
    }

    /// Tells the budgets and the lock-free paths what has changed, and then wakes the waiters whose turn has come.
    fn unlock(&self, mut locked: Locked<'_>) {
        let state = &mut *locked;
        state.memberships.settle(&state.stock);
        state.stock.depot.shrink_to(state.stock.live);
        let in_depot = state.stock.depot.held();
        let too_much_heap = state.limits.too_much_heap(in_depot, self.object_size);
        self.too_much_heap.store(too_much_heap, Relaxed);
        let may_create = in_depot.objects == 0 && !self.has_max_live;
        self.has_nothing_to_offer.store(may_create, Relaxed);
        self.trimming.store(state.limits.trimming() as u8, Relaxed);
        let waiters = state.semaphore.take_waiters(in_depot.objects);
        drop(locked);
        for waiter in waiters {
            // The panic of another task's waker is not the caller's.
            Panics::default().catch(|| waiter.wake());
        }
    }

    pub fn trims_by(&self, trimming: Trimming) -> bool {
        self.trimming.load(Relaxed) == trimming as u8
    }

    pub fn limits(&self) -> Options {
        self.lock().limits
    }

    /// For a thread that has no cache to count in.
    pub fn count(&self, event: Event) {
        let once = std::array::from_fn(|at| u64::from(at == event as usize));
        self.lock().counters.add_events(once);
    }

    pub fn stats(&self) -> Stats {
        let mut state = self.lock();
        let mut stats = state.counters;
        state.stock.add_counts_to(&mut stats);
        let idle = state.stock.idle();
        // A pop counts nothing: what has become idle and is no longer there was acquired. The pushes were read first,
        // so a snapshot that races with the owners can only be too low. It then keeps the last figure, or the misses.
        let not_acquired = stats.destroyed + idle.objects as u64;
        let acquired = (stats.created + stats.released).saturating_sub(not_acquired);
        stats.acquired = stats.acquired.max(acquired).max(stats.misses);
        state.counters.acquired = stats.acquired;
        let live =
            (stats.created + stats.attached).saturating_sub(stats.destroyed + stats.detached);
        Stats {
            idle: live.min(idle.objects as u64),
            idle_bytes: idle.bytes,
            in_use: live.saturating_sub(idle.objects as u64),
            peak: self.population.peak(),
            ..stats
        }
    }
}

impl State {
    pub fn expirable(&self) -> usize {
        let idle = self.stock.idle().objects;
        idle.saturating_sub(self.limits.spared_objects())
    }

    pub fn sizing(&self) -> Sizing {
        Sizing {
            caches: self.stock.caches(),
            live: self.stock.live,
            idle_bound: self.limits.idle_bound(),
            has_max_live: self.limits.max_live.is_some(),
        }
    }

    /// For each object that is taken or stored under the lock.
    pub fn note_use(&mut self) {
        self.paused_for = self.paused_for.saturating_sub(1);
        self.memberships.note_use();
    }

    /// Empties the calling thread's cache into the depot, if it has one. That needs no barrier.
    pub fn recall_own(&mut self) -> Option<(Rc<LocalCache>, Loan)> {
        let own = table::find(self.stock.pool())?;
        let loan = self.stock.recall(&own);
        Some((own, loan))
    }

    /// Gives the calling thread's cache, which has been recalled, as much of what is `wanted` as the limits allow.
    pub fn lend(&mut self, own: &Cache, mut wanted: Loan) {
        if self.paused_for > 0 || self.semaphore.watches_releases() || self.memberships.is_paused()
        {
            // It still gets its array, or the end of a pause would allocate in a pool that is warm.
            wanted.held = Amount::ZERO;
            wanted.quota = Amount::ZERO;
        }
        let capacity = self.sizing().slots();
        let most = Amount::new(capacity, LARGEST_CACHE.bytes);
        let held = self.stock.depot.newest_within(wanted.held.min(most));
        // Objects that move from the depot to a cache commit nothing more. Only the room above them does.
        let room = wanted.quota.min(most).saturating_sub(held);
        let committed = self.stock.committed();
        let allowed = self.limits.idle_bound().min(committed + room);
        let allowed = self.memberships.draw_spare(allowed);
        wanted.held = held;
        wanted.quota = held + allowed.saturating_sub(committed);
        own.clamp_routine_heap(0, self.limits.most_heap());
        self.stock.lend(own, wanted, capacity);
    }

    /// Moves all idle objects to the depot. Returns whether that needed a barrier.
    pub fn steal(&mut self) -> bool {
        self.recall_own();
        let needs_barrier = self.stock.has_quotas();
        self.stock.steal(None);
        needs_barrier
    }

    /// Steals, and pauses caching if that took a barrier, so that acquires and releases do not keep repeating it.
    pub fn steal_and_pause(&mut self) {
        if self.steal() {
            self.paused_for = PAUSE;
        }
    }
}
