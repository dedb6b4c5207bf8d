//! Moving objects between the caller, its cache and the depot, when the cache alone cannot serve.

use std::sync::Arc;

use super::budget::Budget;
use super::caller::Caller;
use super::state::State;
use crate::engine::cache::magazine::Idle;
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota;

/// How far an acquire looks for an idle object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Into the caches that hold more than a few.
    Surplus,
    Everywhere,
}

impl State {
    pub(super) fn take(&mut self, caller: Caller<'_>, reach: Reach) -> Option<Node> {
        let node = self.take_near(caller).or_else(|| {
            match reach {
                Reach::Surplus => self.steal_surplus(caller),
                Reach::Everywhere if self.caches.holds_any() => self.steal_all(caller),
                Reach::Everywhere => {}
            }
            (self.depot.len() > 0).then(|| self.take_near(caller))?
        })?;
        self.paused_for = self.paused_for.saturating_sub(1);
        Some(node)
    }

    fn take_near(&mut self, caller: Caller<'_>) -> Option<Node> {
        let Some(own) = caller.cache.filter(|_| self.may_cache()) else {
            return self.depot.pop_newest().map(|idle| idle.node);
        };
        let sizing = self.sizing();
        let mut cache = self.caches.visit(own);
        cache.pop().or_else(|| {
            let demand = *cache.demand();
            // Each object fetched frees as much of the idle bound in the depot as it needs in the cache.
            let batch = sizing.batch(demand, self.depot.len().saturating_sub(1));
            let node = self.depot.fetch(&mut cache, batch);
            *cache.demand() = demand.saturating_add(1 + cache.held().objects);
            node
        })
    }

    /// Makes an object idle, for which there is [space](Self::has_space) and [credit](Self::find_credit).
    pub(super) fn put(&mut self, caller: Caller<'_>, idle: Idle) {
        let own = caller.cache.filter(|_| self.may_cache());
        self.paused_for = self.paused_for.saturating_sub(1);
        let Some(own) = own else {
            return self.depot.push(idle);
        };
        let (sizing, bound) = (self.sizing(), self.idle_bound());
        let mut cache = self.caches.visit(own);
        let wanted = sizing.quota(*cache.demand(), idle.bytes);
        let needed = cache.held() + Amount::new(1, idle.bytes);
        if !needed.fits_in(wanted.min(cache.capacity())) {
            self.depot.relieve(&mut cache, wanted);
        }
        let wanted = quota::fitted(wanted, cache.held() + Amount::new(1, idle.bytes));
        let elsewhere = self.depot.held() + cache.others_quota();
        cache.set_quota(self.loans.draw_spare(bound.min(elsewhere + wanted)) - elsewhere);
        if let Err(idle) = cache.push(idle) {
            // Too large for the quota.
            self.depot.flush(&mut cache);
            self.depot.push(idle);
        }
    }

    /// If not, every cache is empty and has no quota.
    fn may_cache(&self) -> bool {
        self.paused_for == 0 && !self.watches_releases()
    }

    /// Whether one more object of `bytes` may be idle. It takes back unused quotas if that is the only way.
    pub(super) fn has_space(&mut self, caller: Caller<'_>, bytes: u64) -> bool {
        let Some(rest) = self.idle_bound().checked_sub(Amount::new(1, bytes)) else {
            return false;
        };
        if !self.committed().fits_in(rest) {
            self.return_own_quota(caller);
        }
        if !self.committed().fits_in(rest) && self.idle().fits_in(rest) {
            self.steal_all(caller);
        }
        self.committed().fits_in(rest)
    }

    /// Secures credit for one more object of `bytes`. Fails with the budget that has none.
    pub(super) fn find_credit(
        &mut self,
        caller: Caller<'_>,
        bytes: u64,
    ) -> Result<(), Arc<Budget>> {
        let object = Amount::new(1, bytes);
        self.loans.draw(self.committed() + object).or_else(|_| {
            self.return_own_quota(caller);
            self.loans.draw(self.committed() + object)
        })
    }

    fn return_own_quota(&mut self, caller: Caller<'_>) {
        if let Some(own) = caller.cache {
            self.caches.visit(own).set_quota(Amount::ZERO);
        }
    }
}
