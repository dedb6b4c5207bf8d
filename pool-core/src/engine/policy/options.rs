//! The options that bound what a pool holds.

use std::time::Duration;

use super::amount::Amount;
use super::trim;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub max_idle: Option<usize>,
    pub max_idle_bytes: Option<usize>,
    pub min_idle: usize,
    pub max_live: Option<usize>,
    pub max_object_bytes: Option<usize>,
    pub idle_timeout: Option<Duration>,
    pub max_expired_per_tick: Option<usize>,
    /// `None` while the pool has no setting of its own.
    pub auto_trim: Option<bool>,
    pub auto_trim_by_default: bool,
}

impl Options {
    /// The most that may be idle.
    pub fn idle_bound(&self) -> Amount {
        Amount::at_most(self.max_idle, self.max_idle_bytes)
    }

    pub fn trims(&self) -> bool {
        self.auto_trim.unwrap_or(self.auto_trim_by_default)
    }

    /// The most heap that an object can have and be kept with no further check, if new ones have up to `newborn`.
    pub(in crate::engine) fn largest_cached(&self, newborn: usize) -> usize {
        let small = self.trims().then(|| trim::small_limit(newborn));
        let limits = self.max_object_bytes.into_iter().chain(small);
        limits.min().unwrap_or(usize::MAX)
    }

    /// The most heap that an idle object may have.
    pub(in crate::engine) fn most_heap(&self) -> usize {
        self.max_object_bytes.unwrap_or(usize::MAX)
    }

    pub(in crate::engine) fn most_in_one_tick(&self) -> usize {
        self.max_expired_per_tick.unwrap_or(usize::MAX)
    }
}
