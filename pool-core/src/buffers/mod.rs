//! Vectors, pooled by size.

mod classes;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::group::Group;
use crate::guards::pooled::Pooled;
use crate::poolable::erased::ErasedPool;
use classes::Classes;

/// A supply of vectors for callers who know how much room they need.
///
/// In a [`Pool`](crate::Pool) of vectors, each ends up as large as the largest request. This keeps the sizes apart, by
/// powers of two, so a small request never holds a large buffer. It is a handle: clones refer to the same buffers.
///
/// A buffer that comes back with another capacity, because it grew, shrank or was taken, is destroyed and counted as
/// `rejected`. So ask for all the room that you may need.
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
    /// A pool with no limits.
    #[must_use]
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// A builder with no limit set.
    pub fn builder() -> BufferPoolBuilder<T> {
        BufferPoolBuilder {
            name: Cow::Borrowed(std::any::type_name::<Self>()),
            limits: Options::default(),
            elements: PhantomData,
        }
    }

    /// Hands out an empty vector with room for `capacity` elements: above 64 bytes, for at most twice as many.
    ///
    /// # Panics
    ///
    /// If the room would be more than `isize::MAX` bytes.
    #[inline(always)]
    #[track_caller]
    #[doc(alias = "Rent")]
    pub fn acquire(&self, capacity: usize) -> Pooled<Vec<T>> {
        self.group.acquire_with_room(capacity)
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

    /// Lets buffers expire that stay idle this long. Time passes only by [`BufferPool::tick`].
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle_timeout = Some(timeout);
        self
    }

    /// Builds the pool, with no buffers yet.
    #[must_use]
    pub fn build(self) -> BufferPool<T> {
        BufferPool {
            group: Group::new(Classes::new(), self.name, self.limits, true),
        }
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
