//! Threads' caches, and budgets, coming and going.

use std::sync::{Arc, Weak};

use super::budget::{Budget, Member};
use super::eviction::Evicted;
use super::state::Central;
use crate::engine::cache::stack::{Cache, ExitHook};
use crate::engine::cache::stock::ClosedGates;
use crate::engine::sys::barrier;
use crate::engine::sys::unwind::Panics;

impl Central {
    pub fn add_cache(&self, exit_hook: Weak<dyn ExitHook>) -> Arc<Cache> {
        barrier::prepare();
        self.lock().stock.add_cache(exit_hook)
    }

    /// Removes the cache of a thread that exits, or one that a thief could not reach, and finishes what that thief wanted.
    /// Returns the objects that the pool may not keep.
    pub fn remove_cache(&self, own: &Cache, panics: &mut Panics) -> Evicted {
        let mut guard = self.lock();
        let state = &mut *guard;
        let pushes = state.stock.remove_cache(own, &mut state.counters);
        state.net_stored = state.net_stored.wrapping_add(pushes);
        let evicted = own.is_unreachable().then(|| guard.evict_excess());
        self.unlock_and_wake(guard, panics);
        evicted.unwrap_or_default()
    }

    pub fn end_caches(&self) {
        self.lock().stock.end_caches();
    }

    /// Joins the budget if that has a bound, and leaves it if not. What is idle already is charged to it.
    pub fn follow(&self, budget: &Arc<Budget>, member: Box<dyn Member>) {
        let mut state = self.lock();
        if !state.is_closed {
            state.memberships.follow(budget, member);
        }
    }

    pub fn leave_budgets(&self) {
        self.lock().memberships.leave_all();
    }

    /// The first half of giving all quotas back to a budget.
    pub fn close_gates(&self) -> ClosedGates {
        let mut state = self.lock();
        let own = state.own_cache();
        state.stock.close_gates(own.as_deref().map(|it| &**it))
    }

    /// The second half. It destroys nothing: the caches' objects go to the depot.
    pub fn return_quotas(&self, closed: &ClosedGates) {
        self.lock().steal(Some(closed));
    }
}
