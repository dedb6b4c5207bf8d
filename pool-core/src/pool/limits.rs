use std::time::Duration;

use crate::engine::policy::options::{Options, Trimming};

/// A snapshot of a pool's limits, from [`Pool::limits`](crate::Pool::limits). `None` means that there is no such limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// See [`max_idle`](crate::PoolBuilder::max_idle).
    pub max_idle: Option<usize>,
    /// See [`max_idle_bytes`](crate::PoolBuilder::max_idle_bytes). The registry's bound is not shown here.
    pub max_idle_bytes: Option<usize>,
    /// See [`min_idle`](crate::PoolBuilder::min_idle).
    pub min_idle: usize,
    /// See [`max_live`](crate::PoolBuilder::max_live).
    pub max_live: Option<usize>,
    /// See [`max_object_bytes`](crate::PoolBuilder::max_object_bytes).
    pub max_object_bytes: Option<usize>,
    /// See [`idle_timeout`](crate::PoolBuilder::idle_timeout).
    pub idle_timeout: Option<Duration>,
    /// See [`max_expired_per_tick`](crate::PoolBuilder::max_expired_per_tick).
    pub max_expired_per_tick: Option<usize>,
    /// Whether the pool [trims](crate::PoolBuilder::auto_trim) in either way, by the pool's own setting, the registry's or the default.
    pub auto_trim: bool,
}

impl Limits {
    pub(crate) fn of(options: Options) -> Self {
        Self {
            max_idle: options.max_idle,
            max_idle_bytes: options.max_idle_bytes,
            min_idle: options.min_idle,
            max_live: options.max_live,
            max_object_bytes: options.max_object_bytes,
            idle_timeout: options.timeout(),
            max_expired_per_tick: options.max_expired_per_tick,
            auto_trim: options.trimming() != Trimming::Off,
        }
    }
}
