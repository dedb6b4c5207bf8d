//! Reading and changing the limits of a pool that is known by its name.

use std::time::Duration;

use super::any_pool::AnyPool;
use crate::engine::policy::options::Options;
use crate::pool::limits::Limits;
use crate::pool::misuse::{BuildError, check_change};

/// Where the setters of [`Pool`](crate::Pool) panic, these return an error and change nothing.
///
/// ```
/// # use pool_core::registry;
/// # registry::register::<String>();
/// fn apply(name: &str, per_tick: usize) -> Result<(), Box<dyn std::error::Error>> {
///     Ok(registry::find_by_name(name)?.set_max_expired_per_tick(Some(per_tick))?)
/// }
///
/// assert!(apply("String", 256).is_ok());
/// assert!(apply("String", 0).is_err() && apply("Strnig", 256).is_err());
/// ```
impl AnyPool {
    /// See [`Pool::limits`](crate::Pool::limits).
    #[must_use]
    pub fn limits(&self) -> Limits {
        Limits::of(self.once_built(|pool| pool.limits()))
    }

    /// See [`Pool::set_max_idle`](crate::Pool::set_max_idle).
    ///
    /// # Errors
    ///
    /// None: every value is possible. It has the form of the other setters.
    pub fn set_max_idle(&self, limit: Option<usize>) -> Result<(), BuildError> {
        self.set(&|limits| limits.max_idle = limit)
    }

    /// See [`Pool::set_max_idle_bytes`](crate::Pool::set_max_idle_bytes).
    ///
    /// # Errors
    ///
    /// If the pool has nothing to [measure](crate::PoolBuilder::measure) by.
    pub fn set_max_idle_bytes(&self, limit: Option<usize>) -> Result<(), BuildError> {
        self.set(&|limits| limits.max_idle_bytes = limit)
    }

    /// See [`Pool::set_max_object_bytes`](crate::Pool::set_max_object_bytes).
    ///
    /// # Errors
    ///
    /// If the pool has nothing to [measure](crate::PoolBuilder::measure) by.
    pub fn set_max_object_bytes(&self, limit: Option<usize>) -> Result<(), BuildError> {
        self.set(&|limits| limits.max_object_bytes = limit)
    }

    /// See [`Pool::set_auto_trim`](crate::Pool::set_auto_trim).
    ///
    /// # Errors
    ///
    /// If the pool has nothing to [measure](crate::PoolBuilder::measure) by.
    pub fn set_auto_trim(&self, on: bool) -> Result<(), BuildError> {
        self.set(&|limits| limits.auto_trim = Some(on))
    }

    /// See [`Pool::set_idle_timeout`](crate::Pool::set_idle_timeout).
    ///
    /// # Errors
    ///
    /// None: every value is possible. It has the form of the other setters.
    pub fn set_idle_timeout(&self, timeout: Option<Duration>) -> Result<(), BuildError> {
        self.set(&|limits| limits.idle_timeout = timeout)
    }

    /// See [`Pool::set_max_expired_per_tick`](crate::Pool::set_max_expired_per_tick).
    ///
    /// # Errors
    ///
    /// If the limit is 0.
    pub fn set_max_expired_per_tick(&self, limit: Option<usize>) -> Result<(), BuildError> {
        self.set(&|limits| limits.max_expired_per_tick = limit)
    }

    fn set(&self, change: &dyn Fn(&mut Options)) -> Result<(), BuildError> {
        self.once_built(|pool| {
            check_change(pool.name(), change, pool.limits())?;
            pool.set_limits(change);
            Ok(())
        })
    }
}
