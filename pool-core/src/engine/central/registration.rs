//! Threads' caches, and budgets, coming and going.

use std::sync::Arc;

use super::budget::{Budget, Member};
use super::eviction::Evicted;
use super::state::Central;
use crate::engine::cache::stack::Cache;
use crate::engine::cache::stock::ClosedGates;
use crate::engine::sys::barrier;

impl Central {
    pub fn add_cache(&self) -> Arc<Cache> {
        barrier::prepare();
        self.lock().stock.add_cache()
    }

    /// Renews the loan of a thread that was asked to visit, or ends it if that `is_exiting`. If a thief could not reach
    /// the cache, this finishes its work: it wakes waiters, and returns the objects that the pool may not keep.
    pub fn visit(&self, own: &Cache, is_exiting: bool) -> Evicted {
        let state = &mut **self.lock();
        own.note_visit(state.stock.pool());
        let loan = state.stock.recall(own);
        match is_exiting {
            true => state.stock.remove_cache(own, &mut state.counters),
            false => state.lend(own, loan),
        }
        state.evict_excess()
    }

    /// Joins the budget if that has a bound, and leaves it if not. What is idle already is charged to it.
    pub fn follow(&self, budget: &Arc<Budget>, member: Arc<dyn Member>) {
        self.lock().memberships.follow(budget, member);
    }

    /// Gives all quotas back to a budget, and destroys nothing. If that needs a barrier, it only closes the gates, and
    /// the caller comes again with what it returns, after one barrier for all its pools.
    pub fn return_quotas(&self, closed: Option<&ClosedGates>) -> Option<ClosedGates> {
        let mut state = self.lock();
        state.memberships.needs_true_rank = true;
        state.recall_own();
        if closed.is_some() {
            state.stock.steal(closed);
        }
        state.stock.has_quotas().then(|| state.stock.close_gates())
    }
}
