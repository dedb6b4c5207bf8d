//! Vectors, pooled by size.

mod classes;
mod sizes;

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::convert::Infallible;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::engine::typed::lease::Lease;
use crate::group::Group;
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;
use crate::poolable::erased::ErasedPool;
use classes::Classes;

/// A supply of vectors for callers who know how much room they need.
///
/// A [`Pool`](crate::Pool) of vectors frees the room that a use has not needed, and allocates for the next large one. This
/// keeps the sizes apart instead, so small and large requests both reuse a buffer. It is a handle: clones refer to the same buffers.
///
/// A buffer that has grown is kept under its new size, unless enough of that size are idle. It then counts as `detached`
/// from one size and `attached` to the other. One that has shrunk or was taken is destroyed, and counted as `rejected`.
///
/// ```
/// use pool_core::BufferPool;
///
/// let buffers = BufferPool::<u8>::builder().max_idle_bytes(64 << 20).build();
/// let mut body = buffers.acquire(1500);
/// body.extend_from_slice(b"hello");
/// assert_eq!(body.capacity(), 2048);
/// drop(body);
///
/// assert!(buffers.acquire(2000).is_empty());
/// assert_eq!(buffers.stats().created, 1);
/// ```
#[doc(alias = "ArrayPool")]
pub struct BufferPool<T: Send + 'static> {
    pub(crate) group: Arc<Group<Classes<T>>>,
}

impl<T: Send + 'static> BufferPool<T> {
    /// A pool with the default options.
    #[must_use]
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// A builder with no limit set.
    pub fn builder() -> BufferPoolBuilder<T> {
        BufferPoolBuilder {
            name: Cow::Borrowed(std::any::type_name::<Self>()),
            limits: Options {
                is_plain: true,
                ..Options::default()
            },
            elements: PhantomData,
        }
    }

    /// Hands out an empty vector with room for `capacity` elements: above 64 bytes, for at most twice as many. From
    /// 4 KiB, a new buffer has at most a quarter more than was asked.
    ///
    /// # Panics
    ///
    /// If the room would be more than `isize::MAX` bytes.
    #[inline(always)]
    #[track_caller]
    #[doc(alias = "Rent")]
    pub fn acquire(&self, capacity: usize) -> Pooled<Vec<T>> {
        Origin::caller().guard(match self.group.acquire_warm(capacity) {
            Some(lease) => lease,
            None => self.acquire_slowly(capacity),
        })
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn acquire_slowly(&self, capacity: usize) -> Lease<Vec<T>> {
        let create = |room| Ok::<_, Infallible>(Vec::with_capacity(room));
        let Some(Ok(lease)) = self.group.acquire_slowly(capacity, create) else {
            let element = std::any::type_name::<T>();
            panic!("no buffer can have room for {capacity} elements of `{element}`");
        };
        lease
    }

    /// Like [`acquire`](Self::acquire), for a size that comes from outside the program.
    ///
    /// # Errors
    ///
    /// If no buffer can be that large, or the allocator has no memory for it.
    ///
    /// # Examples
    ///
    /// ```
    /// let buffers = pool_core::BufferPool::<u8>::new();
    /// assert!(buffers.try_acquire(1500).is_ok());
    /// assert!(buffers.try_acquire(usize::MAX).is_err());
    /// ```
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn try_acquire(&self, capacity: usize) -> Result<Pooled<Vec<T>>, TryReserveError> {
        let create = |room| {
            let mut buffer = Vec::new();
            buffer.try_reserve_exact(room).map(|()| buffer)
        };
        let lease = match self.group.acquire_warm(capacity) {
            Some(lease) => lease,
            // The error has no constructor.
            None => (self.group.acquire_slowly(capacity, create))
                .unwrap_or_else(|| Err(Vec::<u8>::new().try_reserve(usize::MAX).unwrap_err()))?,
        };
        Ok(Origin::caller().guard(lease))
    }

    /// The counters of all sizes together.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.group.stats()
    }

    /// Does a [`Pool::tick`](crate::Pool::tick) for every size, and returns how many buffers that destroyed.
    pub fn tick(&self, elapsed: Duration) -> usize {
        self.group.tick(elapsed)
    }

    /// Destroys every idle buffer, and returns how many.
    pub fn clear(&self) -> usize {
        self.group.remove(usize::MAX)
    }
}

impl<T: Send + 'static> Default for BufferPool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Send + 'static> Clone for BufferPool<T> {
    fn clone(&self) -> Self {
        Self {
            group: Arc::clone(&self.group),
        }
    }
}

impl<T: Send + 'static> fmt::Debug for BufferPool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.group.describe("BufferPool", f)
    }
}

// As for `Pool`.
impl<T: Send + 'static> UnwindSafe for BufferPool<T> {}
impl<T: Send + 'static> RefUnwindSafe for BufferPool<T> {}

/// The options of a [`BufferPool`].
#[must_use = "call `build` to get the pool"]
pub struct BufferPoolBuilder<T> {
    name: Cow<'static, str>,
    limits: Options,
    elements: PhantomData<fn() -> T>,
}

impl<T: Send + 'static> BufferPoolBuilder<T> {
    /// The name in reports and look-ups. The default is the full name of the pool's type.
    pub fn name(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.name = name.into();
        self
    }

    /// Never keeps more than `limit` bytes idle, over all sizes. At the limit, the buffers of the size that was used
    /// longest ago make way.
    pub fn max_idle_bytes(mut self, limit: usize) -> Self {
        self.limits.max_idle_bytes = Some(limit);
        self
    }

    /// Lets buffers expire that stay idle this long. The default is 10 s, and leaves 1 MiB over all sizes. See
    /// [`PoolBuilder::idle_timeout`](crate::PoolBuilder::idle_timeout).
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle_timeout = Some(timeout);
        self
    }

    /// Builds the pool, with no buffers yet.
    #[must_use]
    pub fn build(self) -> BufferPool<T> {
        let group = Group::new(Classes::new(), self.name, self.limits);
        group.kind.group.get_or_init(|| Arc::downgrade(&group));
        BufferPool { group }
    }
}

impl<T> fmt::Debug for BufferPoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BufferPoolBuilder")
            .field("name", &self.name)
            .field("limits", &self.limits)
            .finish()
    }
}
