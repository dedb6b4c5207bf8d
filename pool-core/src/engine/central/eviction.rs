//! Taking objects out of the pool, for the caller to destroy.

use super::budget::{Budget, Request};
use super::state::{Central, State};
use crate::engine::cache::depot::Mark;
use crate::engine::node::list::NodeList;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::options::Options;

/// Objects that are already counted as destroyed.
pub type Evicted = NodeList;

impl Central {
    /// Takes out up to `count` idle objects.
    pub fn remove(&self, count: usize) -> Evicted {
        let mut state = self.lock();
        // This may save the barrier.
        state.recall_own();
        if state.stock.depot.len() < count && state.stock.has_cached() {
            state.steal();
        }
        state.limits.prewarmed = state.limits.prewarmed.saturating_sub(count);
        state.evict_while(|gone| gone.objects < count)
    }

    /// Returns the objects that are over the new limits. If the pool must now decay, calls `join` under the lock.
    pub fn set_limits(&self, change: &dyn Fn(&mut Options), join: impl FnOnce()) -> Evicted {
        let mut state = self.lock();
        let timeout = state.limits.idle_timeout;
        change(&mut state.limits);
        if state.limits.idle_timeout != timeout {
            // What was due to expire under the old timeout may not be under the new.
            state.stock.depot.unmark(Mark::Expired);
        }
        // A cache learns of the limits only on the slow path.
        state.stock.close_gates();
        self.begin_decay_if_needed(&mut state, join);
        state.evict_excess()
    }

    /// Refuses all later releases, and returns every idle object.
    pub fn close(&self) -> Evicted {
        let mut state = self.lock();
        state.limits.max_idle = Some(0);
        state.memberships = Default::default();
        if state.stock.depot.len() == state.stock.live {
            // The caches are empty and no guard is left to fill them, so their quotas are not worth a barrier.
            return state.evict_while(|_| true);
        }
        state.evict_excess()
    }

    /// Evicts, the oldest first, until `budget` has room for the request.
    pub fn shed(&self, budget: &Budget, request: Request) -> Evicted {
        let mut state = self.lock();
        state.memberships.needs_true_rank = true;
        let before = state.stock.committed();
        let excess = budget.excess_with(request.room);
        let mut most = usize::MAX;
        if request.only_unused {
            let unused = state.stock.depot.count(Mark::Unused).min(state.expirable());
            most = unused.min(state.limits.most_in_one_tick());
        } else if excess != Amount::ZERO {
            state.steal();
        }
        let freed_quotas = before - state.stock.committed();
        state.evict_while(|gone| gone.objects < most && !excess.fits_in(freed_quotas + gone))
    }

    /// Counts as destroyed and rejected an object that was taken for an acquire, and that `validate` has refused.
    pub fn count_invalid(&self) {
        let mut state = self.lock();
        state.counters.destroyed += 1;
        state.counters.rejected += 1;
        // A snapshot since the pop has counted it as acquired. If there was none, the next one undoes this.
        state.counters.acquired = state.counters.acquired.saturating_sub(1);
    }
}

impl State {
    /// Brings the pool within its idle bound, as far as its caches are in reach.
    pub(super) fn evict_excess(&mut self) -> Evicted {
        let bound = self.limits.idle_bound();
        if self.stock.committed().fits_in(bound) {
            return Evicted::default();
        }
        self.steal();
        let excess = self.stock.committed().saturating_sub(bound);
        self.evict_while(|gone| !excess.fits_in(gone))
    }

    /// Evicts from the depot, the oldest first. `wants_more` is told how much has gone.
    pub(super) fn evict_while(&mut self, wants_more: impl Fn(Amount) -> bool) -> Evicted {
        let before = self.stock.depot.held();
        let mut evicted = Evicted::default();
        while wants_more(before - self.stock.depot.held()) {
            let Some(node) = self.stock.depot.pop_oldest() else {
                break;
            };
            evicted.push(node);
            self.counters.destroyed += 1;
            self.stock.live = self.stock.live.saturating_sub(1);
        }
        self.stock.shrink_caches(self.sizing().slots());
        evicted
    }
}
