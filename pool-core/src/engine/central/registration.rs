//! Threads' caches, and budgets, coming and going.

use std::sync::Arc;

use super::budget::{Budget, Member};
use super::eviction::Evicted;
use super::state::Central;
use crate::engine::cache::stack::Cache;
use crate::engine::cache::stock::ClosedGates;
use crate::engine::sys::barrier;
use crate::engine::sys::unwind::Panics;

impl Central {
    pub fn add_cache(&self) -> Arc<Cache> {
        barrier::prepare();
        self.lock().stock.add_cache()
    }

    /// Renews the loan of a thread that was asked to visit, or ends it if that `is_exiting`. If a thief could not reach
    /// the cache, this finishes its work: it wakes waiters, and returns the objects that the pool may not keep.
    pub fn visit(&self, own: &Cache, is_exiting: bool, panics: &mut Panics) -> Evicted {
        let mut guard = self.lock();
        let state = &mut *guard;
        let loan = state.stock.recall(own);
        match is_exiting {
            true => state.stock.remove_cache(own, &mut state.counters),
            false => state.lend(own, loan),
        }
        let evicted = state.evict_excess();
        self.unlock_and_wake(guard, panics);
        evicted
    }

    /// Joins the budget if that has a bound, and leaves it if not. What is idle already is charged to it.
    pub fn follow(&self, budget: &Arc<Budget>, member: Box<dyn Member>) {
        self.lock().memberships.follow(budget, member);
    }

    /// For a pool that will never have an object again.
    pub fn leave_budgets(&self) {
        self.lock().memberships.leave_all();
    }

    /// The first half of giving all quotas back to a budget. `None` if no other thread has one, and so that is all.
    pub fn close_gates(&self) -> Option<ClosedGates> {
        let mut state = self.lock();
        state.recall_own();
        state.stock.has_quotas().then(|| state.stock.close_gates())
    }

    /// The second half. It destroys nothing: the caches' objects go to the depot.
    pub fn return_quotas(&self, closed: &ClosedGates) {
        self.lock().stock.steal(Some(closed));
    }
}
