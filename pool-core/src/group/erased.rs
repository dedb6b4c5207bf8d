//! A group as the registry sees it: one pool.

use std::any::{TypeId, type_name};
use std::sync::Arc;
use std::time::Duration;

use super::{Group, Kind, sum};
use crate::engine::central::budget::{Budget, Request};
use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::engine::sys::unwind::Panics;
use crate::guards::any::AnyPooled;
use crate::guards::origin::Origin;
use crate::pool::Pool;
#[cfg(feature = "track")]
use crate::pool::outstanding::Outstanding;
use crate::poolable::erased::ErasedPool;

/// Lets `destroy`, over all its calls, destroy no more than `limit` objects. `usize::MAX` is no limit.
fn share_out<M>(limit: usize, destroy: impl Fn(&M, usize) -> usize) -> impl FnMut(M) -> usize {
    let mut left = limit;
    move |member| {
        let most = left;
        if limit != usize::MAX {
            // A call that panics does not say how many it destroyed.
            left = 0;
        }
        let destroyed = destroy(&member, most);
        left = most - destroyed;
        destroyed
    }
}

impl<K: Kind> Group<K> {
    /// `tick` is given each member in turn. Together they destroy no more than one tick may.
    fn pass_time(&self, tick: impl Fn(&Pool<K::Object>, usize) -> usize) -> usize {
        let tick = share_out(
            self.limits().max_expired_per_tick.unwrap_or(usize::MAX),
            tick,
        );
        self.destroy_in_each(tick)
    }

    /// Returns how many objects `destroy` has destroyed in all members together.
    fn destroy_in_each(&self, destroy: impl FnMut(Pool<K::Object>) -> usize) -> usize {
        Panics::finish(|panics| {
            let destroyed = sum(self.members(), panics, destroy);
            K::tidy(self, panics);
            destroyed
        })
    }
}

impl<K: Kind> ErasedPool for Group<K> {
    fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn object_type(&self) -> (TypeId, &'static str) {
        (TypeId::of::<K::Object>(), type_name::<K::Object>())
    }

    fn stats(&self) -> Stats {
        self.stats()
    }

    fn add(&self, count: usize) -> usize {
        K::default_member(self).map_or(0, |member| member.add(count))
    }

    fn prewarm(&self, idle: usize) -> usize {
        self.add(idle.saturating_sub(self.stats().idle as usize))
    }

    fn remove(&self, count: usize) -> usize {
        self.destroy_in_each(share_out(count, Pool::remove))
    }

    fn tick(&self, elapsed: Duration) -> usize {
        self.roster.lock().limits.is_ticked = true;
        self.pass_time(|member, most| member.handle.tick(Some(elapsed), most))
    }

    fn reap(&self) -> usize {
        self.pass_time(|member, most| member.handle.tick(None, most))
    }

    fn limits(&self) -> Options {
        self.roster.lock().limits
    }

    fn set_limits(&self, change: &dyn Fn(&mut Options)) {
        let mut roster = self.roster.lock();
        let bound = roster.limits.idle_bound();
        change(&mut roster.limits);
        // This evicts nothing, as a member has no idle bound of its own.
        for member in roster.members.values() {
            member.handle.set_limits(&|own| {
                *own = Options {
                    prewarmed: own.prewarmed,
                    ..roster.member_limits()
                }
            });
        }
        if roster.limits.idle_bound() != bound {
            self.budget.set_bound(roster.limits.idle_bound());
            for member in roster.members.values() {
                member.handle.follow(&self.budget);
            }
            drop(roster);
            Panics::finish(|panics| {
                if !self.budget.make_room(Request::default(), panics) {
                    // The budget can miss a member whose rank changes meanwhile.
                    sum(self.members(), panics, |it| it.handle.shed(&self.budget));
                }
                K::tidy(self, panics);
            });
        }
    }

    fn follow(&self, budget: &Arc<Budget>) {
        self.roster.lock().outer_budget = Some(Arc::clone(budget));
        self.members()
            .for_each(|member| member.handle.follow(budget));
    }

    fn shed(&self, budget: &Budget) -> usize {
        self.destroy_in_each(|member| member.handle.shed(budget))
    }

    fn acquire(&self, origin: Origin) -> AnyPooled {
        let Some(member) = K::default_member(self) else {
            panic!("pool `{}` hands out objects only by key", self.name);
        };
        ErasedPool::acquire(member, origin)
    }

    #[cfg(feature = "track")]
    fn outstanding(&self) -> Vec<Outstanding> {
        Outstanding::list(
            &self.name,
            self.members().flat_map(|member| member.handle.callers()),
        )
    }
}
