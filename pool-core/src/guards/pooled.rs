use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::engine::typed::lease::Lease;

/// An object from a pool. Dropping the guard resets the object and makes it idle again, on whichever thread.
///
/// Like a `Box`, it is one pointer wide, as is `Option<Pooled<T>>`, and it has no lifetime. Its own operations are
/// associated functions, such as `Pooled::detach(guard)`, so they hide no method of `T`. `clone` copies the object
/// into another guard; for several owners of one object, see [`share`](Self::share).
///
/// A guard that is dropped while its thread is panicking destroys the object, which may be half-updated, unless the guard
/// was acquired after the panic began.
///
/// ```
/// use pool_core::{Poolable, Pooled};
///
/// let mut line: Pooled<String> = String::acquire();
/// line.push_str("hello");
/// std::thread::spawn(move || assert_eq!(line.len(), 5)).join().unwrap();
/// ```
#[must_use = "dropping the guard releases the object at once"]
#[doc(alias("Release", "Unspawn", "PooledObject"))]
pub struct Pooled<T> {
    pub(crate) lease: Lease<T>,
}

impl<T> Pooled<T> {
    /// Takes the value out of its pool for good. No hook runs.
    ///
    /// ```
    /// # use pool_core::{Poolable, Pooled};
    /// let mut line = String::acquire();
    /// line.push_str("mine");
    /// let owned: String = Pooled::detach(line);
    /// assert_eq!(owned, "mine");
    /// ```
    #[must_use = "to destroy the object, use `Pooled::discard`"]
    pub fn detach(guard: Self) -> T {
        guard.lease.detach()
    }

    /// Releases the object and destroys it: `on_release` and `on_destroy` run, the reset does not.
    ///
    /// ```
    /// # use pool_core::{Pool, Pooled};
    /// let pool = Pool::<String>::new();
    /// Pooled::discard(pool.acquire());
    /// assert_eq!((pool.stats().destroyed, pool.stats().idle), (1, 0));
    /// ```
    pub fn discard(guard: Self) {
        guard.lease.discard();
    }
}

impl<T> Deref for Pooled<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.lease.get()
    }
}

impl<T> DerefMut for Pooled<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.lease.get_mut()
    }
}

impl<T: UnwindSafe> UnwindSafe for Pooled<T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for Pooled<T> {}
