//! The trait, and each type's process-wide pool.

mod collections;
mod erased;
pub(crate) mod linked;
pub(crate) mod listing;
pub(crate) mod process_wide;
pub(crate) mod slot;
pub(crate) mod stand_in;

use std::borrow::Cow;

pub(crate) use erased::ErasedPool;

use crate::{Fresh, Pool, PoolBuilder, Pooled};
use process_wide::Purpose;

/// A type with a process-wide pool. Usually derived: see the [derive](macro@crate::Poolable) for the attributes.
///
/// Strings, paths and the standard collections are `Poolable` too.
///
/// ```
/// use pool_core::Poolable;
///
/// #[derive(Poolable)]
/// struct Bullet {
///     #[pool(value = 10)]
///     damage: u32,
///     trail: Vec<[f32; 3]>,
/// }
///
/// let mut bullet = Bullet::acquire();
/// bullet.damage = 99;
/// bullet.trail.push([0.0; 3]);
/// drop(bullet);
///
/// let bullet = Bullet::acquire();
/// assert_eq!((bullet.damage, bullet.trail.len()), (10, 0));
/// assert!(bullet.trail.capacity() > 0);
/// ```
///
/// By hand, implement [`Clear`](crate::Clear) and [`Fresh`], and leave this impl empty or give it a
/// [`configure`](Self::configure).
#[doc(alias = "IReference")]
#[diagnostic::on_unimplemented(
    note = "add `#[derive(Poolable)]` to `{Self}`, or build a pool for it with `PoolBuilder::with_reset`"
)]
pub trait Poolable: Fresh + Send + 'static {
    /// Sets the options of this type's pools: the process-wide one, and those of [`Pool::new`] and [`Pool::builder`].
    ///
    /// Threads that race to first use the process-wide pool may each run this; one result is kept.
    ///
    /// # Panics
    ///
    /// Asking from here for the pool that is being configured panics.
    fn configure(builder: PoolBuilder<Self>) -> PoolBuilder<Self> {
        builder
    }

    /// The process-wide pool of this type. It is built at the first call and never dropped.
    ///
    /// Set its options in [`configure`](Self::configure), and leave this method as it is: the registry does not find
    /// a pool that is kept elsewhere.
    #[inline]
    #[must_use]
    fn pool() -> &'static Pool<Self> {
        process_wide::get()
    }

    /// Hands out an object from the process-wide pool. See [`Pool::acquire`].
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    #[doc(alias("Acquire", "Get"))]
    fn acquire() -> Pooled<Self> {
        Self::pool().acquire()
    }

    /// The pool's name, as far as it is known with no pool built. Only the derive overrides this.
    #[doc(hidden)]
    #[must_use]
    fn __name() -> Cow<'static, str> {
        std::any::type_name::<Self>().into()
    }
}

impl<T: Poolable> Pool<T> {
    /// A pool of your own, with the type's attributes. The registry lists it only if you
    /// [`add`](crate::registry::add) it.
    #[must_use]
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// A builder that starts from the type's attributes.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::builder().name("lines").max_idle(64).build();
    /// assert_eq!(pool.name(), "lines");
    /// ```
    pub fn builder() -> PoolBuilder<T> {
        process_wide::configured_builder(Purpose::Own)
    }
}

impl<T: Poolable> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Acquires from the process-wide pool.
impl<T: Poolable> Default for Pooled<T> {
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    fn default() -> Self {
        T::acquire()
    }
}
