//! The trait, and each type's process-wide pool.

pub mod catalog;
mod collections;
mod configuring;
pub mod erased;
pub mod linked;
pub mod listing;
pub mod process_wide;
pub mod prototype;
pub mod slot;
pub mod stand_in;

use std::any::{TypeId, type_name};
use std::borrow::Cow;

use crate::clear::Fresh;
use crate::guards::pooled::Pooled;
use crate::pool::Pool;
use crate::pool::builder::PoolBuilder;
use configuring::{Configuring, Purpose};
use listing::Listing;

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
        process_wide_pool()
    }

    /// Hands out an object from the process-wide pool. See [`Pool::acquire`].
    #[inline(always)]
    #[cfg_attr(feature = "track", track_caller)]
    #[doc(alias("Acquire", "Get"))]
    fn acquire() -> Pooled<Self> {
        Self::pool().acquire()
    }

    /// The pool's name, as far as it is known with no pool built. Only the derive overrides this.
    #[doc(hidden)]
    #[must_use]
    fn __name() -> Cow<'static, str> {
        type_name::<Self>().into()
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
        configured_builder(Purpose::Own)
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

/// Copies the object into one from the process-wide pool, whichever pool it came from itself. So it never waits.
///
/// The copy is made by `clone_from`. With `#[pool(clone)]` on a derived type, that keeps the recycled object's buffers.
///
/// ```
/// use pool_core::Pooled;
///
/// let name = Pooled::from("Ada");
/// let guard: Pooled<String> = name.clone();
/// let plain: String = String::clone(&name);
/// assert_eq!(*guard, plain);
/// ```
impl<T: Poolable + Clone> Clone for Pooled<T> {
    #[inline]
    #[cfg_attr(feature = "track", track_caller)]
    fn clone(&self) -> Self {
        let mut copy = T::acquire();
        T::clone_from(&mut copy, self);
        copy
    }

    /// Copies into this guard's object, which stays in its pool.
    #[inline]
    fn clone_from(&mut self, model: &Self) {
        T::clone_from(self, model);
    }
}

#[inline]
fn process_wide_pool<T: Poolable>() -> &'static Pool<T> {
    process_wide::built().unwrap_or_else(build_process_wide)
}

/// `configure` is user code, so it runs under no lock, and racing threads may each get here.
#[cold]
#[inline(never)]
fn build_process_wide<T: Poolable>() -> &'static Pool<T> {
    let pool = configured_builder(Purpose::ProcessWide).build();
    process_wide::publish(pool, Listing::of::<T>())
}

fn configured_builder<T: Poolable>(purpose: Purpose) -> PoolBuilder<T> {
    let _configuring = Configuring::begin(TypeId::of::<T>(), type_name::<T>(), purpose);
    T::configure(PoolBuilder::of_fresh())
}

impl Listing {
    /// Describes `T`.
    pub const fn of<T: Poolable>() -> Self {
        Self {
            type_id: TypeId::of::<T>,
            type_name: type_name::<T>,
            name: T::__name,
            built: || process_wide::built::<T>().map(|pool| pool as _),
            build: || {
                // A hand-written `pool` may return one that was never published.
                let pool = T::pool();
                process_wide::built::<T>()
                    .unwrap_or_else(|| process_wide::publish(pool.clone(), Self::of::<T>()))
            },
        }
    }
}
