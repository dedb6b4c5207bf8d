use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::pooled::Pooled;
use crate::engine::typed::shared::SharedLease;

/// A read-only, cloneable guard, from [`Pooled::share`]. The last clone to be dropped releases the object.
///
/// It is an `Arc` whose count lives in the pooled object, so neither sharing nor cloning allocates.
///
/// ```
/// use pool_core::{Pool, Pooled};
///
/// let pool = Pool::<String>::new();
/// let first = Pooled::share(pool.acquire());
/// let second = first.clone();
/// drop(first);
/// assert_eq!(pool.stats().in_use, 1);
/// drop(second);
/// assert_eq!(pool.stats().idle, 1);
/// ```
#[must_use = "dropping the last clone releases the object"]
pub struct Shared<T> {
    lease: SharedLease<T>,
}

impl<T> Pooled<T> {
    /// Makes the object read-only and its guard cloneable, with no allocation. The last clone releases it.
    ///
    /// ```
    /// # use pool_core::{Poolable, Pooled};
    /// let mut event = String::acquire();
    /// event.push_str("started");
    /// let event = Pooled::share(event);
    /// let listeners = [event.clone(), event];
    /// assert!(listeners.iter().all(|event| **event == "started"));
    /// ```
    #[inline]
    pub fn share(guard: Self) -> Shared<T> {
        Shared {
            lease: SharedLease::new(guard.lease),
        }
    }
}

impl<T> Shared<T> {
    /// Makes the object writable again.
    ///
    /// # Errors
    ///
    /// Gives the guard back if it has other clones.
    ///
    /// # Examples
    ///
    /// ```
    /// # use pool_core::{Poolable, Pooled, Shared};
    /// let shared = Pooled::share(String::acquire());
    /// let clone = shared.clone();
    /// let shared = Shared::try_unique(shared).unwrap_err();
    /// drop(clone);
    /// Shared::try_unique(shared).unwrap().push('!');
    /// ```
    #[inline]
    pub fn try_unique(shared: Self) -> Result<Pooled<T>, Self> {
        shared
            .lease
            .try_unique()
            .map(|lease| Pooled { lease })
            .map_err(|lease| Self { lease })
    }

    /// Whether the two are clones of one guard. `==` compares the objects' contents.
    ///
    /// ```
    /// # use pool_core::{Poolable, Pooled, Shared};
    /// let [one, other] = [(); 2].map(|()| Pooled::share(String::acquire()));
    /// assert!(Shared::ptr_eq(&one, &one.clone()) && !Shared::ptr_eq(&one, &other));
    /// ```
    #[inline]
    #[must_use]
    pub fn ptr_eq(one: &Self, other: &Self) -> bool {
        std::ptr::eq::<T>(&**one, &**other)
    }
}

impl<T> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            lease: self.lease.clone(),
        }
    }
}

impl<T> From<Pooled<T>> for Shared<T> {
    #[inline]
    fn from(guard: Pooled<T>) -> Self {
        Pooled::share(guard)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.lease.get()
    }
}

impl<T: RefUnwindSafe> UnwindSafe for Shared<T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for Shared<T> {}
