//! Handing out objects.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::task::Waker;
use std::time::{Duration, Instant};

use super::core::Core;
use super::handle::Handle;
use super::hooks::Place;
use super::lease::Lease;
use super::object::Object;
use crate::engine::cache::stack::Purpose;
use crate::engine::central::admission::{Admitted, Wait};
use crate::engine::local::{nesting, table};
use crate::engine::node::header::{Node, OwnsNode};
use crate::engine::policy::wait_queue::{WaitKey, Waiter};
use crate::engine::sys::sync;
use crate::engine::sys::unwind::Panics;

/// Leads to a pool that is never dropped, with one load less than a `OnceLock` would take.
pub struct StaticHandle<T> {
    /// Null, or from a `&'static Handle<T>`.
    core: AtomicPtr<Core<T>>,
    threads: PhantomData<Handle<T>>,
}

impl<T> StaticHandle<T> {
    pub const fn new() -> Self {
        Self {
            core: AtomicPtr::new(std::ptr::null_mut()),
            threads: PhantomData,
        }
    }
}

impl<T: 'static> StaticHandle<T> {
    pub fn set(&self, handle: &'static Handle<T>) {
        self.core
            .store(Arc::as_ptr(&handle.core).cast_mut(), Release);
    }

    #[inline(always)]
    pub fn acquire_fast(&self) -> Option<Lease<T>> {
        let pool = self.core.load(Acquire).cast();
        let node = table::pop_favourite(Place::of::<T>(0), pool)?;
        debug_assert!(node.pool().as_ptr() == pool);
        // SAFETY: the node is of the pool that was asked for, which is a `Core<T>`.
        Some(Lease::new(unsafe { Object::from_node(node) }))
    }
}

impl<T: 'static> Handle<T> {
    /// The first try, for a caller that goes on with `acquire_warm`. It is small enough to inline.
    #[inline(always)]
    pub fn acquire_fast(&self) -> Option<Lease<T>> {
        let node = table::pop_favourite(Place::of::<T>(0), &self.core.vtable)?;
        Some(Lease::new(Object::of_pool(&self.core, node)))
    }

    /// For a pool whose reset names a place of its own. As a closure, a constant stays one in `acquire_missed`.
    #[inline(always)]
    pub fn acquire_at(&self, place: impl Fn() -> Place) -> Lease<T> {
        match self.pop(place(), Purpose::BarePop) {
            Some(object) => Lease::new(object),
            None => self.acquire_missed(place),
        }
    }

    /// The warm path for any pool.
    #[inline(always)]
    pub fn acquire_warm(&self) -> Option<Lease<T>> {
        // In a lease, a panic destroys it.
        let mut lease = Lease::new(self.pop(Place::of::<T>(0), Purpose::Any)?);
        let hooks = self.core.hooks.at_acquire.as_ref();
        if hooks.is_none_or(|hooks| hooks.run(lease.get_mut())) {
            return Some(lease);
        }
        self.core.reject(lease.into_object(), || None)
    }

    #[inline(always)]
    fn pop(&self, place: Place, purpose: Purpose) -> Option<Object<T>> {
        let core = &*self.core;
        let node = core.directory.lookup().pop(place, &core.vtable, purpose)?;
        debug_assert!(std::ptr::eq(node.pool().as_ptr(), &core.vtable));
        // SAFETY: the node is of the pool that was asked for, which is a `Core<T>`.
        Some(unsafe { Object::from_node(node) })
    }

    /// What `acquire_warm` can miss in this thread's cache, and still needs no lock. For a pool with no hook at acquire.
    #[cold]
    #[inline(never)]
    pub fn acquire_cached(&self) -> Option<Lease<T>> {
        debug_assert!(self.core.hooks.at_acquire.is_none());
        Some(self.hand_out(Object::of_pool(&self.core, self.pop_thoroughly()?)))
    }

    /// Waits at `max_live` for as long as it takes.
    #[inline(always)]
    pub fn acquire(&self) -> Lease<T> {
        self.acquire_at(|| Place::of::<T>(0))
    }

    /// Still the warm path, for a pool that has a hook at acquire, or that finds another in its place.
    #[cold]
    #[inline(never)]
    fn acquire_missed(&self, place: impl Fn() -> Place) -> Lease<T> {
        let Some(object) = self.pop(place(), Purpose::Any) else {
            return self.acquire_slow();
        };
        Lease::new(match &self.core.hooks.at_acquire {
            // SAFETY: the node is an `Object<T>`'s, and so by `AtAcquire`'s promise is the one that comes back.
            Some(hooks) => unsafe { Object::from_node(hooks.finish_acquire(object.into_node())) },
            None => object,
        })
    }

    #[cold]
    #[inline(never)]
    pub(super) fn acquire_slow(&self) -> Lease<T> {
        self.redeem(self.admit_in_time())
    }

    /// The rest of an acquire that has missed the warm path, with `create` in place of the factory.
    #[cold]
    #[inline(never)]
    pub fn acquire_or_try<E>(&self, create: impl FnOnce() -> Result<T, E>) -> Result<Lease<T>, E> {
        self.redeem_with(self.admit_in_time(), true, || {
            create().map(|value| Object::new(&self.core, || value))
        })
    }

    #[inline(never)]
    pub fn acquire_idle(&self) -> Option<Lease<T>> {
        self.acquire_warm().or_else(|| {
            let core = &*self.core;
            let take_idle = || core.as_caller(|caller| core.central.take_idle(caller));
            loop {
                let node = self.pop_or_prepare().or_else(take_idle)?;
                match self.validate(Object::of_pool(core, node)) {
                    Ok(object) => return Some(self.hand_out(object)),
                    Err(invalid) => core.reject(invalid, || None::<()>),
                };
            }
        })
    }

    #[inline(never)]
    pub fn try_acquire(&self) -> Option<Lease<T>> {
        self.acquire_warm()
            .or_else(|| Some(self.redeem(self.try_admit()?)))
    }

    pub fn acquire_timeout(&self, timeout: Duration) -> Option<Lease<T>> {
        self.try_acquire()
            .or_else(|| Some(self.redeem(self.wait(Some(timeout))?)))
    }

    /// Leaves a key in `key` if it has to wait. The caller polls again with it, or gives it to `leave_queue`.
    pub fn poll_acquire(&self, key: &mut Option<WaitKey>, waker: &Waker) -> Option<Lease<T>> {
        if key.is_none() {
            if let Some(lease) = self.acquire_fast().or_else(|| self.try_acquire()) {
                return Some(lease);
            }
            nesting::finish_deferred();
        }
        let waiter = &mut Some(Waiter::Task(waker.clone()));
        let admitted = self.admit(key, waiter)?;
        Some(self.redeem(admitted).after_dropping(waiter.take()))
    }

    pub fn attach(&self, value: T) -> Lease<T> {
        let (core, object) = (&*self.core, Object::new(&self.core, || value));
        core.as_caller(|caller| core.central.count_attached(caller, object.node()));
        nesting::note_new_guard(object.node());
        Lease::new(object)
    }

    fn admit_in_time(&self) -> Admitted {
        let admitted = self.try_admit().or_else(|| self.wait(None));
        admitted.expect("the pool is at its max_live, and this target cannot block; use `try_acquire` or `acquire_async`")
    }

    fn try_admit(&self) -> Option<Admitted> {
        let cached = self
            .pop_or_prepare()
            .and_then(|node| self.vet(Admitted::Idle(node)));
        cached.or_else(|| self.admit(&mut None, &mut None))
    }

    /// What the warm path can miss, and still needs no lock. If there is nothing, the thread is made ready for the lock.
    fn pop_or_prepare(&self) -> Option<Node> {
        let node = self.pop_thoroughly();
        if node.is_none() {
            Panics::finish(|panics| self.core.prepare_cache(panics));
        }
        node
    }

    fn pop_thoroughly(&self) -> Option<Node> {
        let lookup = self.core.directory.lookup();
        lookup.pop_slowly(self.core.hooks.reset.place())
    }

    /// With a `waiter`, it joins the queue if it is not admitted. See [`Wait`].
    fn admit(&self, key: &mut Option<WaitKey>, waiter: &mut Option<Waiter>) -> Option<Admitted> {
        let (core, in_destructor) = (&*self.core, nesting::is_destroying());
        loop {
            let wait = waiter.is_some().then_some(Wait { key, waiter });
            let admitted =
                core.as_caller(|caller| core.central.admit(caller, in_destructor, wait))?;
            if let Some(admitted) = self.vet(admitted) {
                return Some(admitted);
            }
        }
    }

    /// Replaces an idle object until one is valid, and keeps the caller's turn. `None` if a destructor has used that up.
    fn vet(&self, mut admitted: Admitted) -> Option<Admitted> {
        let core = &*self.core;
        while let Admitted::Idle(node) = admitted {
            admitted = match self.validate(Object::of_pool(core, node)) {
                Ok(object) => return Some(Admitted::Idle(object.into_node())),
                Err(invalid) => core.reject(invalid, || {
                    core.as_caller(|caller| core.central.admit(caller, true, None))
                })?,
            };
        }
        Some(admitted)
    }

    fn validate(&self, object: Object<T>) -> Result<Object<T>, Object<T>> {
        let Some(hooks) = &self.core.hooks.at_acquire else {
            return Ok(object);
        };
        // In a lease, a panic destroys it.
        let lease = Lease::new(object);
        if hooks.is_valid(lease.get()) {
            Ok(lease.into_object())
        } else {
            Err(lease.into_object())
        }
    }

    /// Blocks the thread until it is admitted, or the timeout has passed.
    fn wait(&self, timeout: Option<Duration>) -> Option<Admitted> {
        nesting::finish_deferred();
        if !sync::CAN_BLOCK || timeout.is_some_and(|timeout| timeout.is_zero()) {
            return self.admit(&mut None, &mut None);
        }
        // A deadline too far off to represent is no deadline.
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let key = &mut None;
        loop {
            if let Some(admitted) = self.admit(key, &mut Some(Waiter::Thread(sync::current()))) {
                return Some(admitted);
            }
            match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
                None => sync::park(),
                Some(Duration::ZERO) => {
                    self.leave_queue(key.take()?);
                    return None;
                }
                Some(left) => std::thread::park_timeout(left),
            }
        }
    }

    fn redeem(&self, admitted: Admitted) -> Lease<T> {
        let Ok(lease) =
            self.redeem_with(admitted, self.core.has_users_factory, || self.run_factory());
        lease
    }

    fn redeem_with<E>(
        &self,
        admitted: Admitted,
        is_from_user: bool,
        make: impl FnOnce() -> Result<Object<T>, E>,
    ) -> Result<Lease<T>, E> {
        Ok(match admitted {
            Admitted::Idle(node) => self
                .hand_out(Object::of_pool(&self.core, node))
                .after_dropping(make),
            Admitted::Create => {
                let (object, heap_bytes) = self.create(make, is_from_user)?;
                self.core.central.count_miss(heap_bytes);
                self.hand_out(object)
            }
        })
    }

    fn hand_out(&self, object: Object<T>) -> Lease<T> {
        nesting::note_new_guard(object.node());
        let mut lease = Lease::new(object);
        if let Some(hooks) = &self.core.hooks.at_acquire {
            hooks.on_acquire(lease.get_mut());
        }
        lease
    }
}
