//! Where a pool's idle objects are, and all that its lock protects.
//!
//! Nothing here knows the objects' type or runs user code under the lock. Objects that must go are counted as
//! destroyed and handed to the caller.

mod admission;
mod claim;
mod expiry;
mod sizing;
mod tenancy;
mod traffic;

use std::collections::BTreeMap;
use std::time::Duration;

pub(super) use admission::{Admitted, Wait};
pub(super) use traffic::Loss;

use super::counters::{Counters, Stats};
use super::depot::Depot;
use super::directory::Directory;
use super::sync::{Mutex, MutexGuard};
use super::tenant::Tenant;
use admission::Admission;
use expiry::Clock;
use sizing::Sizing;

/// The options that bound what a pool holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) max_idle: Option<usize>,
    pub(crate) min_idle: usize,
    pub(crate) max_live: Option<usize>,
    pub(crate) max_object_bytes: Option<usize>,
    pub(crate) idle_timeout: Option<Duration>,
}

#[repr(C)]
pub(super) struct Store {
    pub(super) directory: Directory,
    /// A pool with `max_live` has no caches: a waiter must see every release.
    pub(super) bounded: bool,
    state: OwnLine<Mutex<State>>,
}

/// Keeps the writes under the lock off the lines that the warm path reads.
#[repr(align(64))]
struct OwnLine<T>(T);

struct State {
    depot: Depot,
    counters: Counters,
    /// By thread index.
    tenants: BTreeMap<usize, Tenant>,
    /// The sum of the tenants' rooms. With the depot's length, it never passes `max_idle`.
    granted: usize,
    max_idle: usize,
    sizing: Sizing,
    clock: Clock,
    admission: Option<Box<Admission>>,
    /// Whether acquire and release have nothing to do but pop, reset and push.
    plain: bool,
    /// The last handle is gone.
    closed: bool,
}

impl Store {
    pub(super) fn new(limits: &Limits, plain: bool) -> Self {
        let state = State {
            depot: Depot::default(),
            counters: Counters::default(),
            tenants: BTreeMap::new(),
            granted: 0,
            max_idle: limits.max_idle.unwrap_or(usize::MAX),
            sizing: Sizing::default(),
            clock: Clock::new(limits),
            admission: limits
                .max_live
                .map(|max_live| Box::new(Admission::new(max_live))),
            plain,
            closed: false,
        };
        Self {
            directory: Directory::default(),
            bounded: limits.max_live.is_some(),
            state: OwnLine(Mutex::new(state)),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.0.lock()
    }

    pub(super) fn stats(&self) -> Stats {
        self.lock().stats()
    }

    /// Takes out up to `count` idle objects.
    pub(super) fn evict(&self, count: usize) -> Depot {
        let mut state = self.lock();
        if state.depot.len() < count {
            state.claim(|tenant| tenant.len() > 0);
        }
        state.condemn(count)
    }

    /// Returns the objects that are over the new limit.
    pub(super) fn set_max_idle(&self, max_idle: Option<usize>) -> Depot {
        let mut state = self.lock();
        state.max_idle = max_idle.unwrap_or(usize::MAX);
        if state.committed() > state.max_idle {
            state.claim(|_| true);
        }
        let excess = state.excess();
        state.condemn(excess)
    }

    /// Refuses all later releases, and returns every idle object.
    pub(super) fn close(&self) -> Depot {
        let mut state = self.lock();
        state.closed = true;
        // An empty cache matters only if there is a guard that could still push to it.
        let all_in_depot = state.depot.len() == state.counters.live();
        state.claim(|_| !all_in_depot);
        state.condemn(usize::MAX)
    }
}

impl State {
    /// How much of `max_idle` is used or promised.
    fn committed(&self) -> usize {
        self.depot.len() + self.granted
    }

    /// By how much that is over the limit, which is zero for a closed pool.
    fn excess(&self) -> usize {
        let limit = if self.closed { 0 } else { self.max_idle };
        self.committed().saturating_sub(limit)
    }

    /// Finishes a `close` or `set_max_idle` for which the system refused the barrier, as far as the caches have come
    /// back in reach. `None` if there is nothing to finish.
    fn condemn_overdue(&mut self) -> Option<Depot> {
        (self.excess() > 0).then(|| {
            self.claim(|tenant| tenant.cache.is_fenced());
            self.condemn(self.excess())
        })
    }

    fn stats(&self) -> Stats {
        let tenants = || self.tenants.values();
        // Pushes are read first, so that a racing snapshot does not show a release without its acquire.
        let pushes: u64 = tenants().map(Tenant::new_pushes).sum();
        let pops: u64 = tenants().map(Tenant::new_pops).sum();
        let edited: u64 = tenants().map(Tenant::edited_len).sum();
        let live = self.counters.live() as u64;
        let cached = (edited + pushes)
            .saturating_sub(pops)
            .min(self.granted as u64);
        let idle = live.min(self.depot.len() as u64 + cached);
        Stats {
            idle,
            in_use: live - idle,
            acquired: self.counters.acquired + pops,
            released: self.counters.released + pushes,
            ..self.counters
        }
    }

    /// Takes up to `count` objects from the depot, and counts them as destroyed.
    fn condemn(&mut self, count: usize) -> Depot {
        let condemned = self.depot.split_off(count);
        self.counters.destroyed += condemned.len() as u64;
        if let Some(admission) = &mut self.admission {
            admission.dying += condemned.len();
            admission.shrink();
        }
        // Even if none is condemned: objects also go by discard or detach, which leave the caches as they are.
        self.shrink_caches();
        condemned
    }
}
