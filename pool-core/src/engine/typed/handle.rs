//! The counted handle that keeps a pool open.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::core::Core;
use super::decay;
use super::destroy::destroy_evicted;
use super::member::SendCore;
use crate::engine::central::budget::{Budget, Charge, Victims};
use crate::engine::central::eviction::Evicted;
use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::engine::policy::wait_queue::Ticket;
use crate::engine::sys::process;
use crate::engine::sys::unwind::Panics;

/// The way to a pool whose objects are of type `T`. When the last one is dropped, the pool closes.
pub struct Handle<T> {
    raw: RawHandle,
    /// Invariant, as objects go both into the pool and out of it.
    objects: PhantomData<*mut T>,
}

// SAFETY: what is not `Send` and `Sync` in a pool is its nodes, its caches and its references to itself. A node owns a
// `T`, which is moved between threads and never shared. The pool uses only the shared part of another thread's cache.
// Its closures are `Send` and `Sync`.
unsafe impl<T: Send> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send> Sync for Handle<T> {}

impl<T> Handle<T> {
    /// # Safety
    ///
    /// The pool's objects are of type `T`, and its `handles` count this one.
    pub(super) unsafe fn from_core(core: Arc<Core>) -> Self {
        Self {
            raw: RawHandle(core),
            objects: PhantomData,
        }
    }

    pub fn downgrade(&self) -> WeakHandle<T> {
        WeakHandle(self.core().this.clone(), PhantomData)
    }

    /// Joins the budget if that has a bound, and leaves it if not. What is idle already is charged to it.
    pub fn follow(&self, budget: &Arc<Budget>)
    where
        T: Send,
    {
        // SAFETY: the objects are `Send`.
        let member = unsafe { SendCore::new(self.core()) };
        self.core().central.follow(budget, Box::new(member));
    }
}

impl<T> Deref for Handle<T> {
    type Target = RawHandle;

    #[inline(always)]
    fn deref(&self) -> &RawHandle {
        &self.raw
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        // The `Arc` aborts before its count overflows, and that count is the larger.
        let core = Arc::clone(&self.raw.0);
        core.handles.fetch_add(1, Relaxed);
        // SAFETY: it is the same pool, and has counted the new handle.
        unsafe { Self::from_core(core) }
    }
}

/// Does not keep the pool open.
pub struct WeakHandle<T>(Weak<Core>, PhantomData<Handle<T>>);

// SAFETY: as for `Handle`, which is all that this can become.
unsafe impl<T: Send> Send for WeakHandle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send> Sync for WeakHandle<T> {}

impl<T> WeakHandle<T> {
    /// `None` if the pool has closed.
    pub fn upgrade(&self) -> Option<Handle<T>> {
        let core = self.0.upgrade()?;
        let one_more = |handles| (handles > 0).then_some(handles + 1);
        core.handles.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        // SAFETY: this came from a `Handle<T>`, and the pool has counted the new one.
        Some(unsafe { Handle::from_core(core) })
    }
}

/// The part of a handle that does not depend on the objects' type.
pub struct RawHandle(Arc<Core>);

impl RawHandle {
    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        &self.0
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Unique among the pools that have a handle, weak or not.
    pub fn id(&self) -> usize {
        self.0.id().0
    }

    pub fn stats(&self) -> Stats {
        self.0.central.stats()
    }

    pub fn limits(&self) -> Options {
        self.0.central.limits()
    }

    pub fn can_measure(&self) -> bool {
        self.0.can_measure
    }

    pub fn add(&self, count: usize) -> usize {
        self.0.add(count)
    }

    pub fn remove(&self, count: usize) -> usize {
        destroy(self.0.central.remove(count))
    }

    /// Destroys no more than `most`.
    pub fn tick(&self, elapsed: Duration, most: usize) -> usize {
        destroy(self.0.central.tick(elapsed, most))
    }

    /// Ticks with the real time since the last call.
    pub fn reap(&self, most: usize) -> usize {
        destroy(self.0.central.reap(most))
    }

    /// `change` runs under the pool's lock.
    pub fn set_limits(&self, change: &dyn Fn(&mut Options)) {
        let (evicted, begins_decay) = self.0.central.set_limits(change);
        begins_decay.then(|| decay::join(&self.0));
        destroy(evicted);
    }

    /// Destroys idle objects for as long as the budget is over its bound.
    pub fn shed(&self, budget: &Budget) -> usize {
        destroy(self.0.central.shed(budget, Charge::default(), Victims::Any))
    }

    /// For a pool that will never have an object again.
    pub fn leave_budgets(&self) {
        self.0.central.leave_budgets();
    }

    pub fn leave_queue(&self, ticket: Ticket) {
        self.0.central.leave_queue(ticket);
    }

    /// Has `callback` called with the pool's id when it closes. Only the first call counts.
    pub fn on_close(&self, callback: fn(usize)) {
        let _ = self.0.on_close.set(callback);
    }

    #[cfg(feature = "track")]
    pub fn sites(&self) -> std::collections::BTreeMap<crate::engine::node::site::Caller, u64> {
        self.0.sites.counts()
    }
}

fn destroy(evicted: Evicted) -> usize {
    Panics::finish(|panics| destroy_evicted(evicted, panics))
}

impl Drop for RawHandle {
    fn drop(&mut self) {
        let core = self.core();
        if core.handles.fetch_sub(1, AcqRel) != 1 || process::is_exiting() {
            return;
        }
        if let Some(callback) = core.on_close.get() {
            callback(self.id());
        }
        let evicted = core.central.close();
        decay::leave(core);
        Panics::finish(|panics| {
            destroy_evicted(evicted, panics);
            if core.central.population.remove_one() {
                // This handle still has a reference, so the pool ends only after this function.
                *core.keep_alive.lock() = None;
            }
        });
    }
}
