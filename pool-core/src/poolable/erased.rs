//! A pool without its type.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::central::budget::Budget;
use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::guards::any::AnyPooled;
use crate::guards::origin::Origin;
use crate::pool::Pool;
#[cfg(feature = "track")]
use crate::pool::outstanding::Outstanding;

pub(crate) trait ErasedPool: Send + Sync {
    /// Unique among the pools that are open.
    fn id(&self) -> usize;
    fn name(&self) -> &str;
    fn object_type(&self) -> (TypeId, &'static str);
    fn stats(&self) -> Stats;
    fn add(&self, count: usize) -> usize;
    fn prewarm(&self, idle: usize) -> usize;
    fn remove(&self, count: usize) -> usize;
    fn tick(&self, elapsed: Duration) -> usize;
    /// Ticks with the real time since the last call.
    fn reap(&self) -> usize;
    fn limits(&self) -> Options;
    /// `change` runs under the pool's lock.
    fn set_limits(&self, change: &dyn Fn(&mut Options));
    /// Joins the budget if that has a bound, and leaves it if not.
    fn follow(&self, budget: &Arc<Budget>);
    /// Destroys idle objects for as long as the budget is over its bound.
    fn shed(&self, budget: &Budget) -> usize;
    fn acquire(&self, origin: Origin) -> AnyPooled;
    #[cfg(feature = "track")]
    fn outstanding(&self) -> Vec<Outstanding>;

    /// The `Debug` of the handle that is called `kind`. The bound keeps it out of the vtable, and so out of most programs.
    fn describe(&self, kind: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result
    where
        Self: Sized,
    {
        f.debug_struct(kind)
            .field("name", &self.name())
            .field("stats", &self.stats())
            .finish()
    }
}

impl<T: Send + 'static> ErasedPool for Pool<T> {
    fn id(&self) -> usize {
        self.handle.id().0
    }

    fn name(&self) -> &str {
        self.name()
    }

    fn object_type(&self) -> (TypeId, &'static str) {
        (TypeId::of::<T>(), std::any::type_name::<T>())
    }

    fn stats(&self) -> Stats {
        self.stats()
    }

    fn add(&self, count: usize) -> usize {
        self.add(count)
    }

    fn prewarm(&self, idle: usize) -> usize {
        self.prewarm(idle)
    }

    fn remove(&self, count: usize) -> usize {
        self.remove(count)
    }

    fn tick(&self, elapsed: Duration) -> usize {
        self.tick(elapsed)
    }

    fn reap(&self) -> usize {
        self.handle.tick(None, usize::MAX)
    }

    fn limits(&self) -> Options {
        self.handle.central.limits()
    }

    fn set_limits(&self, change: &dyn Fn(&mut Options)) {
        self.handle.set_limits(change);
    }

    fn follow(&self, budget: &Arc<Budget>) {
        self.handle.follow(budget);
    }

    fn shed(&self, budget: &Budget) -> usize {
        self.handle.shed(budget)
    }

    fn acquire(&self, origin: Origin) -> AnyPooled {
        origin.guard(self.handle.acquire()).into()
    }

    #[cfg(feature = "track")]
    fn outstanding(&self) -> Vec<Outstanding> {
        self.outstanding()
    }
}
