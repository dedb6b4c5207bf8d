//! The options that bound what a pool holds.

use std::time::Duration;

use super::amount::Amount;

/// The `idle_timeout` of a plain pool that has none of its own.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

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
    /// The registry's setting.
    pub auto_trim_by_default: Option<bool>,
    /// Nothing tells how much heap an object has.
    pub cannot_measure: bool,
    /// The pool can make its objects again, and dropping one only frees memory.
    pub is_plain: bool,
    /// Ticks are the pool's time, and not the clock.
    pub is_ticked: bool,
    /// How many objects the user has asked for or brought. The default timeout leaves that many.
    pub prewarmed: usize,
}

/// What becomes of an object that holds far more than its uses need.
#[derive(Clone, Copy, PartialEq)]
pub enum Trimming {
    Off,
    Shrink,
    Replace,
}

impl Options {
    /// The most that may be idle.
    pub fn idle_bound(&self) -> Amount {
        Amount::at_most(self.max_idle, self.max_idle_bytes)
    }

    pub fn trimming(&self) -> Trimming {
        match self.auto_trim.or(self.auto_trim_by_default) {
            _ if self.cannot_measure => Trimming::Off,
            Some(false) => Trimming::Off,
            None => Trimming::Shrink,
            Some(true) => Trimming::Replace,
        }
    }

    pub fn timeout(&self) -> Option<Duration> {
        let default = self.is_plain.then_some(DEFAULT_TIMEOUT);
        let timeout = self.idle_timeout.or(default)?;
        (timeout != Duration::MAX).then_some(timeout)
    }

    /// How many idle objects expiry leaves.
    pub(in crate::engine) fn spared_objects(&self) -> usize {
        match self.idle_timeout {
            Some(_) => self.min_idle,
            None => self.min_idle.max(self.prewarmed),
        }
    }

    /// The most heap that an idle object may have.
    pub(in crate::engine) fn most_heap(&self) -> usize {
        self.max_object_bytes.unwrap_or(usize::MAX)
    }

    /// An object of `size` with this much heap or more is refused, whatever the caches hold. A smaller one may be too.
    pub(in crate::engine) fn too_much_heap(&self, in_depot: Amount, size: usize) -> u64 {
        let room = match self.trimming() {
            // An outlier counts as trimmed even if the pool has no room for it, so it must get as far as the trimmer.
            Trimming::Replace => Amount::ANY,
            _ => self.idle_bound().saturating_sub(in_depot),
        };
        match room.bytes.checked_sub(size as u64) {
            Some(heap) if room.objects > 0 => heap.min(self.most_heap() as u64).saturating_add(1),
            _ => 0,
        }
    }

    pub(in crate::engine) fn most_in_one_tick(&self) -> usize {
        self.max_expired_per_tick.unwrap_or(usize::MAX)
    }
}
