//! The counted handle that keeps a pool open.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::time::Duration;

use super::core::Core;
use super::decay;
use super::member::SendCore;
use super::object::destroy_evicted;
use crate::engine::central::budget::{Budget, Request};
use crate::engine::central::eviction::Evicted;
use crate::engine::policy::options::Options;
use crate::engine::sys::is_process_exiting;
use crate::engine::sys::unwind::Panics;

/// The way to a pool whose objects are of type `T`. When the last one is dropped, the pool closes.
pub struct Handle<T> {
    core: ManuallyDrop<Arc<Core>>,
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
            core: ManuallyDrop::new(core),
            objects: PhantomData,
        }
    }
}

impl<T: Send> Handle<T> {
    pub fn downgrade(&self) -> WeakHandle<T> {
        // SAFETY: the objects are `Send`.
        WeakHandle(unsafe { SendCore::new(self) }, PhantomData)
    }

    /// Joins the budget if that has a bound, and leaves it if not. What is idle already is charged to it.
    pub fn follow(&self, budget: &Arc<Budget>) {
        self.central.follow(budget, Arc::new(self.downgrade().0));
    }
}

impl<T> Deref for Handle<T> {
    type Target = Core;

    #[inline(always)]
    fn deref(&self) -> &Core {
        &self.core
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        // The `Arc` aborts before its count overflows, and that count is the larger.
        let core = self.core.clone();
        core.handles.fetch_add(1, Relaxed);
        Self { core, ..*self }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        let core = unsafe { ManuallyDrop::take(&mut self.core) };
        Panics::finish(|panics| {
            if core.handles.fetch_sub(1, AcqRel) == 1 && !is_process_exiting() {
                core.close(panics);
            }
            // The pool's closures may panic too, which would abort the process if it were unwinding.
            panics.catch(|| drop(core));
        });
    }
}

/// Does not keep the pool open.
pub struct WeakHandle<T>(SendCore, PhantomData<Handle<T>>);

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

/// What a handle can do whatever the objects' type. A method that destroys objects returns how many.
impl Core {
    pub fn remove(&self, count: usize) -> usize {
        destroy(self.central.remove(count))
    }

    /// Destroys no more than `most`. With no time given, it counts the real time since the last call.
    pub fn tick(&self, elapsed: Option<Duration>, most: usize) -> usize {
        destroy(self.central.tick(elapsed, most))
    }

    /// `change` runs under the pool's lock.
    pub fn set_limits(&self, change: &dyn Fn(&mut Options)) {
        destroy(self.central.set_limits(change, || decay::join(self)));
    }

    /// Destroys idle objects for as long as the budget is over its bound.
    pub fn shed(&self, budget: &Budget) -> usize {
        destroy(self.central.shed(budget, Request::default()))
    }

    fn close(&self, panics: &mut Panics) {
        if let Some(tell) = self.on_close.get() {
            tell(self.id().0);
        }
        let evicted = self.central.close();
        decay::leave(self);
        destroy_evicted(evicted, panics);
        if self.central.population.remove_one() {
            // The last handle still has a reference, so the pool ends only after this function.
            *self.keep_alive.lock() = None;
        }
    }
}

fn destroy(evicted: Evicted) -> usize {
    Panics::finish(|panics| destroy_evicted(evicted, panics))
}
