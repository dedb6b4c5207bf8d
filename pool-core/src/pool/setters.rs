//! Reading and changing the limits of a running pool.

use std::time::Duration;

use super::Pool;
use super::limits::Limits;
use super::misuse::{check_change, or_panic};
use crate::engine::policy::options::Options;

impl<T> Pool<T> {
    /// The limits as they are now.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::builder().max_idle(8).build();
    /// assert_eq!((pool.limits().max_idle, pool.limits().max_live), (Some(8), None));
    /// ```
    #[must_use]
    pub fn limits(&self) -> Limits {
        Limits::of(self.handle.central.limits())
    }

    /// Changes or removes [`max_idle`](crate::PoolBuilder::max_idle), and destroys the excess at once, even below `min_idle`.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// pool.add(10);
    /// pool.set_max_idle(Some(4));
    /// assert_eq!(pool.stats().idle, 4);
    /// ```
    pub fn set_max_idle(&self, max_idle: Option<usize>) {
        self.handle.set_limits(&|limits| limits.max_idle = max_idle);
    }

    /// Changes or removes [`max_object_bytes`](crate::PoolBuilder::max_object_bytes), for the releases from now on.
    ///
    /// # Panics
    ///
    /// If a limit is given to a [`with_reset`](crate::PoolBuilder::with_reset) pool that has no
    /// [`measure`](crate::PoolBuilder::measure).
    ///
    /// # Examples
    ///
    /// ```
    /// let pool = pool_core::Pool::<Vec<u8>>::new();
    /// pool.set_max_object_bytes(Some(1024));
    /// pool.acquire().reserve(4096);
    /// assert_eq!(pool.stats().rejected, 1);
    /// ```
    #[track_caller]
    pub fn set_max_object_bytes(&self, limit: Option<usize>) {
        self.set_checked(|limits| limits.max_object_bytes = limit);
    }

    /// Changes [`idle_timeout`](crate::PoolBuilder::idle_timeout). `None` restores the default. The pool's clock stands still
    /// while it has no timeout.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let pool = pool_core::Pool::<String>::new();
    /// pool.add(1);
    /// pool.set_idle_timeout(Some(Duration::ZERO));
    /// assert_eq!(pool.tick(Duration::ZERO) + pool.tick(Duration::ZERO), 1);
    /// ```
    pub fn set_idle_timeout(&self, timeout: Option<Duration>) {
        self.handle
            .set_limits(&|limits| limits.idle_timeout = timeout);
    }

    /// Changes or removes [`max_idle_bytes`](crate::PoolBuilder::max_idle_bytes), and destroys the excess at once, even
    /// below `min_idle`.
    ///
    /// # Panics
    ///
    /// As [`set_max_object_bytes`](Self::set_max_object_bytes) does.
    ///
    /// # Examples
    ///
    /// ```
    /// let pool = pool_core::Pool::<Vec<u8>>::new();
    /// pool.acquire().reserve(4096);
    /// pool.set_max_idle_bytes(Some(1024));
    /// assert_eq!(pool.stats().idle_bytes, 0);
    /// ```
    #[track_caller]
    pub fn set_max_idle_bytes(&self, limit: Option<usize>) {
        self.set_checked(|limits| limits.max_idle_bytes = limit);
    }

    /// Sets [`auto_trim`](crate::PoolBuilder::auto_trim) for the releases from now on: `true` replaces oversized objects,
    /// and `false` ends all trimming. The pool then no longer follows the registry's setting.
    ///
    /// # Panics
    ///
    /// As [`set_max_object_bytes`](Self::set_max_object_bytes) does.
    #[track_caller]
    pub fn set_auto_trim(&self, on: bool) {
        self.set_checked(|limits| limits.auto_trim = Some(on));
    }

    /// Changes or removes [`max_expired_per_tick`](crate::PoolBuilder::max_expired_per_tick).
    ///
    /// # Panics
    ///
    /// If the limit is 0.
    #[track_caller]
    pub fn set_max_expired_per_tick(&self, limit: Option<usize>) {
        self.set_checked(|limits| limits.max_expired_per_tick = limit);
    }

    #[track_caller]
    fn set_checked(&self, change: impl Fn(&mut Options)) {
        or_panic(check_change(
            self.name(),
            &change,
            self.handle.central.limits(),
        ));
        self.handle.set_limits(&change);
    }
}
