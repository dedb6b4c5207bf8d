use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use super::Pool;
use super::clearing::Clearing;
use super::misuse::{BuildError, check_new, or_panic};
use crate::clear::room::Asking;
use crate::clear::{Clear, Fresh};
use crate::engine::policy::options::Options;
use crate::engine::typed::blueprint::Blueprint;

/// The options of a [`Pool`].
///
/// Start from [`Pool::builder`] for a [`Poolable`](crate::Poolable) type, from [`new`](Self::new) for one that needs a
/// factory, or from [`with_reset`](Self::with_reset) for any type at all. Hooks add up, and run in the order in which
/// they were given. Other options replace their earlier value. No limit is set by default, but a pool
/// [trims](Self::auto_trim), and a plain one [decays](Self::idle_timeout).
///
/// A release runs [`on_release`](Self::on_release), [`keep_if`](Self::keep_if), the reset, and then the limits.
///
/// ```
/// use pool_core::PoolBuilder;
/// use std::time::Duration;
///
/// let buffers = PoolBuilder::new(|| Vec::<u8>::with_capacity(4096))
///     .name("buffers")
///     .max_idle(256)
///     .max_object_bytes(1 << 20)
///     .idle_timeout(Duration::from_secs(30))
///     .build();
/// assert!(buffers.acquire().capacity() >= 4096);
/// ```
#[must_use = "call `build` to get the pool"]
pub struct PoolBuilder<T> {
    name: Cow<'static, str>,
    blueprint: Blueprint<T>,
    limits: Options,
}

impl<T: 'static> PoolBuilder<T> {
    /// A pool whose objects come from `create` and are reset by [`Clear::clear`], new ones too.
    ///
    /// So creating an object panics if `create` gives a derived type's field a value that this reset would wipe. Mark
    /// such a field `#[pool(skip)]` to keep it.
    #[doc(alias = "createFunc")]
    pub fn new(create: impl Fn() -> T + Send + Sync + 'static) -> Self
    where
        T: Clear,
    {
        Self::of(Blueprint::new(create, Clearing::new(true)))
    }

    pub(crate) fn of_fresh() -> Self
    where
        T: Fresh + Send,
    {
        let mut blueprint = Blueprint::new(T::fresh, Clearing::new(false));
        if T::__is_plain(&Asking::NONE) {
            blueprint.plain();
        }
        Self::of(blueprint)
    }

    /// A pool of any type, whose objects come from `create` and are reset by `reset`, new ones too.
    ///
    /// ```
    /// use pool_core::PoolBuilder;
    /// use std::io::Cursor;
    ///
    /// let pool = PoolBuilder::with_reset(
    ///     || Cursor::new(vec![0u8; 512]),
    ///     |cursor| cursor.set_position(0),
    /// )
    /// .build();
    /// assert_eq!(pool.acquire().get_ref().len(), 512);
    /// ```
    pub fn with_reset(
        create: impl Fn() -> T + Send + Sync + 'static,
        reset: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        let mut builder = Self::of(Blueprint::new(create, reset));
        builder.limits.cannot_measure = true;
        builder
    }

    fn of(blueprint: Blueprint<T>) -> Self {
        Self {
            name: Cow::Borrowed(std::any::type_name::<T>()),
            blueprint,
            limits: Options::default(),
        }
    }

    /// The name in reports and look-ups. The default is the full name of `T`.
    pub fn name(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.name = name.into();
        self
    }

    /// Is asked of an idle object before it is handed out, ahead of [`on_acquire`](Self::on_acquire). If any such test
    /// fails, the object is destroyed and counted as `rejected`, and the next is tried.
    ///
    /// Use it for what can die while idle, such as a connection or a texture of a lost device.
    ///
    /// If the test or a destructor acquires from this pool, the next idle object is tested inside that call. So that this
    /// ends, a new object must pass.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    ///
    /// static DEVICE: AtomicU32 = AtomicU32::new(1);
    /// let textures = pool_core::PoolBuilder::with_reset(|| DEVICE.load(Relaxed), |_| ())
    ///     .validate(|&device| device == DEVICE.load(Relaxed))
    ///     .build();
    /// textures.prewarm(3);
    /// DEVICE.store(2, Relaxed);
    /// assert_eq!((*textures.acquire(), textures.stats().rejected), (2, 3));
    /// ```
    pub fn validate(mut self, test: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.blueprint.hooks.validate.push(Box::new(test));
        self
    }

    /// Runs before each acquire returns, on new and recycled objects alike.
    #[doc(alias("actionOnGet", "OnSpawn"))]
    pub fn on_acquire(mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.blueprint.hooks.on_acquire.push(Box::new(hook));
        self
    }

    /// Runs as the first step of a release, while the object still has its contents. Skipped for a guard that is
    /// dropped by a panic.
    #[doc(alias("actionOnRelease", "OnUnspawn"))]
    pub fn on_release(mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.blueprint.hooks.on_release.push(Box::new(hook));
        self
    }

    /// Runs as the second step of a release, before the reset. If any such test fails, the object is destroyed and
    /// counted as `rejected`.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::builder().keep_if(|line| line != "secret").build();
    /// pool.acquire().push_str("secret");
    /// assert_eq!(pool.stats().rejected, 1);
    /// ```
    pub fn keep_if(mut self, test: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.blueprint.hooks.keep_if.push(Box::new(test));
        self
    }

    /// Runs before the pool drops an object, for whatever reason. Not run for a detached one.
    #[doc(alias = "actionOnDestroy")]
    pub fn on_destroy(mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.blueprint.hooks.on_destroy.push(Box::new(hook));
        self
    }

    /// Destroys a released object that, after its reset, keeps more than `limit` bytes of heap.
    ///
    /// The size is that of [`Clear::heap_bytes`], or of [`measure`](Self::measure).
    pub fn max_object_bytes(mut self, limit: usize) -> Self {
        self.limits.max_object_bytes = Some(limit);
        self
    }

    /// How to find the heap bytes of an object, in place of [`Clear::heap_bytes`].
    ///
    /// It serves `idle_bytes` and every option about bytes, and keeps threads from caching many large objects.
    ///
    /// ```
    /// use pool_core::PoolBuilder;
    ///
    /// let pool = PoolBuilder::with_reset(Vec::<u8>::new, Vec::clear)
    ///     .measure(Vec::capacity)
    ///     .max_object_bytes(1024)
    ///     .build();
    /// pool.acquire().reserve(4096);
    /// assert_eq!(pool.stats().idle, 0);
    /// ```
    pub fn measure(mut self, heap_bytes: impl Fn(&T) -> usize + Send + Sync + 'static) -> Self {
        self.limits.cannot_measure = false;
        self.blueprint.hooks.measure = Some(Box::new(heap_bytes));
        self
    }

    /// Never keeps more than `limit` objects idle, over all threads. A release beyond it destroys the object.
    #[doc(alias("maxSize", "Capacity"))]
    pub fn max_idle(mut self, limit: usize) -> Self {
        self.limits.max_idle = Some(limit);
        self
    }

    /// Never keeps more than `limit` bytes idle, over all threads. An object that does not fit is destroyed, and counted
    /// as `rejected`.
    ///
    /// An object's bytes are `size_of::<T>()` and the heap that it keeps through its reset.
    ///
    /// ```
    /// let pool = pool_core::Pool::<Vec<u8>>::builder().max_idle_bytes(1 << 20).build();
    /// let mut buffers = [pool.acquire(), pool.acquire()];
    /// buffers.iter_mut().for_each(|buffer| buffer.reserve(600_000));
    /// drop(buffers);
    /// assert_eq!((pool.stats().idle, pool.stats().rejected), (1, 1));
    /// ```
    pub fn max_idle_bytes(mut self, limit: usize) -> Self {
        self.limits.max_idle_bytes = Some(limit);
        self
    }

    /// Changes how the pool takes away room that its uses do not need. Untrimmed, every object would grow to the largest
    /// size that was ever asked of it.
    ///
    /// | Setting | A released object that holds over four times what recent uses need |
    /// |---|---|
    /// | none | loses its unused buffers and spares, at any depth. A `skip` field stays as it is |
    /// | `true` | is destroyed, and counted as `trimmed`. That also serves a type that has only a [`measure`](Self::measure) |
    /// | `false` | keeps its room |
    ///
    /// The room that a new object has is kept, and up to 16 KiB more. Trimming needs no `tick`, and takes no lock. A pool
    /// with no setting follows [`registry::set_auto_trim`](crate::registry::set_auto_trim).
    ///
    /// ```
    /// let pool = pool_core::Pool::<Vec<u8>>::builder().auto_trim(true).build();
    /// pool.acquire().reserve(16 << 20);
    /// assert_eq!((pool.stats().trimmed, pool.stats().idle_bytes), (1, 0));
    /// ```
    pub fn auto_trim(mut self, on: bool) -> Self {
        self.limits.auto_trim = Some(on);
        self
    }

    /// Lets one tick destroy at most `limit` objects, so that a great many expiring together cause no hitch. The rest go
    /// in the following ticks, unless they are used meanwhile.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let builder = pool_core::Pool::<String>::builder().idle_timeout(Duration::ZERO);
    /// let pool = builder.max_expired_per_tick(2).build();
    /// pool.add(3);
    /// assert_eq!([(); 3].map(|()| pool.tick(Duration::ZERO)), [0, 2, 1]);
    /// ```
    pub fn max_expired_per_tick(mut self, limit: usize) -> Self {
        self.limits.max_expired_per_tick = Some(limit);
        self
    }

    /// Lets objects expire that stay idle this long. `Duration::MAX` means never.
    ///
    /// A *plain* pool's objects are only memory: standard containers, or derived types with no `Drop`, `skip`, `with`
    /// or hand-written `Clear` in any part, in a pool with no hooks and no factory of yours. Its default is 10 s, and that default leaves 1 MiB
    /// and whatever `prewarm`, `add` or `attach` gave the pool. It reads the clock until its first [`Pool::tick`].
    ///
    /// Any other pool has no default, and its time passes only by ticks.
    #[doc(alias = "ExpireTime")]
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle_timeout = Some(timeout);
        self
    }

    /// How many idle objects expiry leaves. It creates none: see [`Pool::prewarm`].
    pub fn min_idle(mut self, count: usize) -> Self {
        self.limits.min_idle = count;
        self
    }

    /// Creates nothing while `limit` objects are idle or in use, so that acquiring waits or fails instead.
    ///
    /// The slot of a destroyed object is free once its destructor has returned. Waiters are served in order; while
    /// there are any, every acquire and release takes the pool's lock.
    pub fn max_live(mut self, limit: usize) -> Self {
        self.limits.max_live = Some(limit);
        self
    }

    /// Builds the pool, with no objects yet.
    ///
    /// # Panics
    ///
    /// Where [`try_build`](Self::try_build) fails.
    #[must_use]
    #[track_caller]
    pub fn build(self) -> Pool<T> {
        or_panic(self.try_build())
    }

    /// Like [`build`](Self::build), for limits that come from outside the program.
    ///
    /// # Errors
    ///
    /// If `max_live` or `max_expired_per_tick` is 0, if `min_idle` is above `max_idle`, or if `max_object_bytes`,
    /// `max_idle_bytes` or `auto_trim` is set on a [`with_reset`](Self::with_reset) pool with no [`measure`](Self::measure).
    pub fn try_build(self) -> Result<Pool<T>, BuildError> {
        check_new(&self.name, &self.limits)?;
        let handle = self.blueprint.build(self.name, self.limits);
        Ok(Pool { handle })
    }
}

impl<T> fmt::Debug for PoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder")
            .field("name", &self.name)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
