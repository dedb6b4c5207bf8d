//! The pool, its builder, and waiting for an object.

pub mod acquire;
pub mod builder;
pub mod clearing;
pub mod limits;
pub mod misuse;
#[cfg(feature = "track")]
pub mod outstanding;
mod setters;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use crate::engine::policy::stats::Stats;
use crate::engine::typed::handle::Handle;
use crate::engine::typed::obtain::Otherwise;
use crate::exhausted::Exhausted;
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;

/// A supply of reusable objects, for any number of threads.
///
/// Most programs use the process-wide pool of a type, through [`Poolable`](crate::Poolable). A pool of your own has its
/// own limits, factory and lifetime.
///
/// A `Pool` is a handle: clones refer to the same objects. When the last handle is dropped, the idle objects are
/// destroyed, and guards that are still out destroy theirs. A pool of a type that is not `Send` stays on its thread.
///
/// ```
/// use pool_core::Pool;
///
/// let pool = Pool::<Vec<u8>>::new();
/// pool.acquire().extend_from_slice(b"hello");
///
/// let buffer = pool.acquire();
/// assert!(buffer.is_empty());
/// assert!(buffer.capacity() >= 5);
/// ```
///
/// # Panics in your code
///
/// The factory, reset, hooks and destructors run on the calling thread, under no lock, and may use any pool. If one
/// panics, the object that it was working on is destroyed, the operation finishes for all others, and the panic then
/// reaches the caller. The pool stays usable.
#[doc(alias("ObjectPool", "ReferenceCollection"))]
pub struct Pool<T> {
    pub(crate) handle: Handle<T>,
}

impl<T: 'static> Pool<T> {
    /// Hands out an idle object, or else a new one. Either has been reset.
    ///
    /// Blocks only in a pool with [`max_live`](crate::PoolBuilder::max_live), until an object is released. It may create an
    /// object while other threads have up to 256 KiB of idle ones cached; [`acquire_idle`](Self::acquire_idle) finds those too.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// let mut line = pool.acquire();
    /// line.push_str("hello");
    /// drop(line);
    /// assert_eq!(pool.stats().idle, 1);
    /// ```
    #[inline(always)]
    #[cfg_attr(feature = "track", track_caller)]
    #[doc(alias("Acquire", "Get", "Spawn"))]
    pub fn acquire(&self) -> Pooled<T> {
        Origin::caller().guard(self.handle.acquire())
    }

    /// Like [`acquire`](Self::acquire), with `create` in place of the factory, for objects whose creation can fail.
    ///
    /// It is called only if nothing is idle. Its object is reset and counted like any new one, and `max_live` applies.
    ///
    /// # Errors
    ///
    /// Those of `create`. The slot that was reserved for the object is then free again.
    ///
    /// # Examples
    ///
    /// ```
    /// let pool = pool_core::Pool::<Vec<u8>>::new();
    /// let with_room = |bytes| {
    ///     let mut buffer = Vec::new();
    ///     buffer.try_reserve(bytes).map(|()| buffer)
    /// };
    /// assert!(pool.acquire_or_try(|| with_room(usize::MAX)).is_err());
    /// assert!(pool.acquire_or_try(|| with_room(4096))?.capacity() >= 4096);
    /// # Ok::<(), std::collections::TryReserveError>(())
    /// ```
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire_or_try<E>(&self, create: impl FnOnce() -> Result<T, E>) -> Result<Pooled<T>, E> {
        let origin = Origin::caller();
        Ok(origin.guard(self.handle.acquire_or_try(create)?))
    }

    /// Hands out an idle object. Never creates and never waits.
    ///
    /// Returns `None` only if nothing is idle on any thread, apart from what is being handed to a waiter.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// assert!(pool.acquire_idle().is_none());
    /// pool.add(1);
    /// assert!(pool.acquire_idle().is_some());
    /// ```
    #[inline]
    #[must_use = "dropping the guard releases the object at once"]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire_idle(&self) -> Option<Pooled<T>> {
        let origin = Origin::caller();
        let lease = self.handle.acquire_or(Otherwise::StealOrFail);
        lease.map(|lease| origin.guard(lease))
    }

    /// Hands out an idle object, or else a new one. Never waits, and never overtakes a waiter.
    ///
    /// # Errors
    ///
    /// [`Exhausted`] if the pool is at its [`max_live`](crate::PoolBuilder::max_live) with nothing idle.
    ///
    /// # Examples
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::builder().max_live(1).build();
    /// let only = pool.try_acquire()?;
    /// assert!(pool.try_acquire().is_err());
    /// # Ok::<(), pool_core::Exhausted>(())
    /// ```
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn try_acquire(&self) -> Result<Pooled<T>, Exhausted> {
        let origin = Origin::caller();
        let lease = self
            .handle
            .acquire_or(Otherwise::Block(Some(Duration::ZERO)));
        lease
            .map(|lease| origin.guard(lease))
            .ok_or(Exhausted::AT_ONCE)
    }

    /// Like [`acquire`](Self::acquire), but blocks for `timeout` at most.
    ///
    /// # Errors
    ///
    /// [`Exhausted`] if no object came in time. On `wasm32-unknown-unknown`, which cannot block, that is at once.
    ///
    /// # Examples
    ///
    /// ```
    /// # use std::time::Duration;
    /// let pool = pool_core::Pool::<String>::builder().max_live(1).build();
    /// let only = pool.acquire();
    /// assert!(pool.acquire_timeout(Duration::from_millis(1)).is_err());
    /// ```
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire_timeout(&self, timeout: Duration) -> Result<Pooled<T>, Exhausted> {
        let origin = Origin::caller();
        let lease = self.handle.acquire_or(Otherwise::Block(Some(timeout)));
        lease
            .map(|lease| origin.guard(lease))
            .ok_or(Exhausted::after(timeout))
    }

    /// Adopts a value as it is, with no reset and no `on_acquire`. It is released like any other object.
    ///
    /// If the pool is at its [`max_live`](crate::PoolBuilder::max_live), the value is destroyed on release.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// let line = pool.attach(String::from("hello"));
    /// assert_eq!(*line, "hello");
    /// ```
    #[cfg_attr(feature = "track", track_caller)]
    #[doc(alias = "Register")]
    pub fn attach(&self, value: T) -> Pooled<T> {
        Origin::caller().guard(self.handle.attach(value))
    }

    /// Creates `count` more idle objects, as far as the limits allow, and returns how many.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::builder().max_idle(3).build();
    /// assert_eq!(pool.add(2), 2);
    /// assert_eq!(pool.add(2), 1);
    /// ```
    #[doc(alias = "Add")]
    pub fn add(&self, count: usize) -> usize {
        self.handle
            .set_limits(&|it| it.prewarmed = it.prewarmed.saturating_add(count));
        self.handle.add(count)
    }

    /// Creates objects until `idle` are idle, as far as the limits allow, and returns how many it created.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// assert_eq!(pool.prewarm(8), 8);
    /// assert_eq!(pool.prewarm(10), 2);
    /// ```
    pub fn prewarm(&self, idle: usize) -> usize {
        self.handle
            .set_limits(&|it| it.prewarmed = it.prewarmed.max(idle));
        self.handle
            .add(idle.saturating_sub(self.stats().idle as usize))
    }
}

impl<T> Pool<T> {
    /// Destroys up to `count` idle objects, from any thread's cache, and returns how many.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// pool.add(3);
    /// assert_eq!(pool.remove(2), 2);
    /// assert_eq!(pool.remove(2), 1);
    /// ```
    #[doc(alias = "Remove")]
    pub fn remove(&self, count: usize) -> usize {
        self.handle.remove(count)
    }

    /// Destroys every idle object, and returns how many. Objects in use and the counters stay.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// pool.add(3);
    /// assert_eq!(pool.clear(), 3);
    /// assert_eq!(pool.stats().created, 3);
    /// ```
    #[doc(alias("RemoveAll", "ReleaseAllUnused"))]
    pub fn clear(&self) -> usize {
        self.remove(usize::MAX)
    }

    /// Advances the pool's clock, destroys what has expired, and returns how many objects that was.
    ///
    /// An object that has been idle for less than [`idle_timeout`](crate::PoolBuilder::idle_timeout) of ticked time never
    /// expires, nor does one at the first tick after its release. One left idle for twice the timeout, plus two ticks,
    /// is gone, down to [`min_idle`](crate::PoolBuilder::min_idle), as far as
    /// [`max_expired_per_tick`](crate::PoolBuilder::max_expired_per_tick) allows.
    ///
    /// [`registry::tick`](crate::registry::tick) does this for every listed pool. From its first tick, a pool reads no clock.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let second = Duration::from_secs(1);
    /// let pool = pool_core::Pool::<String>::builder().idle_timeout(second).build();
    /// pool.add(3);
    /// assert_eq!(pool.tick(second), 0);
    /// assert_eq!(pool.tick(second), 3);
    /// ```
    pub fn tick(&self, elapsed: Duration) -> usize {
        self.handle.tick(Some(elapsed), usize::MAX)
    }

    /// A snapshot of the counters, summed over all threads. It does not disturb them.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.handle.central.stats()
    }

    /// The name given to the builder, or else the full name of `T`.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.handle.name
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self {
            handle: self.handle.clone(),
        }
    }
}

impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("name", &self.name())
            .field("stats", &self.stats())
            .finish()
    }
}

// An object that a panic may have left half-updated never comes back out of a pool.
impl<T> UnwindSafe for Pool<T> {}
impl<T> RefUnwindSafe for Pool<T> {}
