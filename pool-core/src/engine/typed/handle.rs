//! The counted handle that keeps a pool open.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::core::Core;
use crate::engine::central::caller::Caller;
use crate::engine::central::eviction::Evicted;
use crate::engine::central::orders::Order;
use crate::engine::central::state::Central;
use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::engine::policy::wait_queue::WaitKey;
use crate::engine::sys::process;
use crate::engine::sys::unwind::Panics;

/// The way to a pool's objects. When the last one is dropped, the pool closes.
pub struct Handle<T> {
    /// Counted in its `handles`.
    pub(super) core: Arc<Core<T>>,
}

impl<T> Handle<T> {
    /// `None` if the pool has closed.
    pub(super) fn of(core: Arc<Core<T>>) -> Option<Self> {
        let one_more = |handles| (handles > 0).then_some(handles + 1);
        core.handles.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Self { core })
    }

    pub fn name(&self) -> &str {
        &self.core.name
    }

    pub fn id(&self) -> usize {
        self.core.id()
    }

    pub fn stats(&self) -> Stats {
        self.core.central.stats()
    }

    pub fn limits(&self) -> Options {
        self.core.central.limits()
    }

    pub fn can_measure(&self) -> bool {
        self.core.can_measure
    }

    pub fn remove(&self, count: usize) -> usize {
        self.evict(|central, caller| central.remove(caller, count))
    }

    /// Destroys no more than `most`.
    pub fn tick(&self, elapsed: Duration, most: usize) -> usize {
        self.evict(|central, caller| central.tick(caller, elapsed, most))
    }

    /// Ticks with the real time since the last call, for a reaper that has run since `started`.
    pub fn reap(&self, started: Instant, most: usize) -> usize {
        self.evict(|central, caller| central.reap(caller, started, most))
    }

    pub fn set_limits(&self, change: impl FnOnce(&mut Options)) {
        self.evict(|central, caller| central.set_limits(caller, change));
    }

    pub fn obey(&self, order: Order<'_>) -> usize {
        self.evict(|central, caller| central.obey(caller, order))
    }

    pub fn leave_queue(&self, key: WaitKey) {
        self.core.central.leave_queue(key);
    }

    /// Has `callback` called with the pool's id when it closes. Only the first call counts.
    pub fn on_close(&self, callback: fn(usize)) {
        let _ = self.core.on_close.set(callback);
    }

    pub fn downgrade(&self) -> WeakHandle<T> {
        WeakHandle(Arc::downgrade(&self.core))
    }

    #[cfg(feature = "track")]
    pub fn sites(
        &self,
    ) -> impl Iterator<Item = (&'static std::panic::Location<'static>, u64)> + use<T> {
        self.core.sites.counts().into_iter()
    }

    /// Destroys what `choose` evicts, and returns how many objects that was.
    fn evict(&self, choose: impl FnOnce(&Central, Caller<'_>) -> Evicted) -> usize {
        let evicted = self
            .core
            .as_caller(|caller| choose(&self.core.central, caller));
        Panics::finish(|panics| self.core.destroy(evicted, panics))
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        // The `Arc` aborts before its count overflows, and that count is the larger.
        let core = Arc::clone(&self.core);
        core.handles.fetch_add(1, Relaxed);
        Self { core }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        if self.core.handles.fetch_sub(1, AcqRel) != 1 {
            return;
        }
        if process::is_exiting() {
            return std::mem::forget(Arc::clone(&self.core));
        }
        if let Some(callback) = self.core.on_close.get() {
            callback(self.id());
        }
        self.evict(Central::close);
    }
}

/// Does not keep the pool open.
pub struct WeakHandle<T>(Weak<Core<T>>);

impl<T> WeakHandle<T> {
    pub fn upgrade(&self) -> Option<Handle<T>> {
        Handle::of(self.0.upgrade()?)
    }
}
