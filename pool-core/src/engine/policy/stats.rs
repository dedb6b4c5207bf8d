//! What a pool counts.

/// A snapshot of a pool's counters.
///
/// They are exact whenever no operation on the pool is under way, and then they balance:
///
/// ```
/// use pool_core::Pool;
///
/// let pool = Pool::<String>::new();
/// pool.prewarm(3);
/// let _held = pool.acquire();
///
/// let s = pool.stats();
/// assert_eq!((s.idle, s.in_use), (2, 1));
/// assert_eq!(s.created + s.attached - s.destroyed - s.detached, s.idle + s.in_use);
/// assert_eq!(s.acquired + s.attached - s.released - s.detached, s.in_use);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde-impls", derive(serde_derive::Serialize))]
#[non_exhaustive]
#[doc(alias = "ReferencePoolInfo")]
pub struct Stats {
    /// Objects that wait in the pool, on any thread.
    #[doc(alias("UnusedReferenceCount", "CountInactive"))]
    pub idle: u64,
    /// The bytes of the idle objects: `size_of::<T>()` and the heap that each kept through its reset.
    pub idle_bytes: u64,
    /// Objects held by guards.
    #[doc(alias("UsingReferenceCount", "CountActive"))]
    pub in_use: u64,
    /// Objects handed out, recycled or new.
    pub acquired: u64,
    /// Objects given back, whether they were then kept or destroyed.
    pub released: u64,
    /// Objects made by the factory, or by a closure in its place.
    pub created: u64,
    /// Objects dropped by the pool, for any reason.
    pub destroyed: u64,
    /// Values adopted by [`Pool::attach`](crate::Pool::attach).
    pub attached: u64,
    /// Values taken away by [`Pooled::detach`](crate::Pooled::detach).
    pub detached: u64,
    /// Acquires that had to create.
    pub misses: u64,
    /// The part of `destroyed` that is due to `idle_timeout`.
    pub expired: u64,
    /// The part of `destroyed` that a limit, `keep_if` or the reset refused at release, or `validate` at acquire.
    pub rejected: u64,
    /// The part of `destroyed` that [`auto_trim`](crate::PoolBuilder::auto_trim) found too large. Freeing room inside
    /// an object does not count.
    pub trimmed: u64,
    /// The most objects alive at once, idle and in use together.
    pub peak: u64,
}

impl Stats {
    /// The share of acquires that reused an object, from 0 to 1, or `None` before the first acquire.
    #[must_use]
    pub fn hit_rate(&self) -> Option<f64> {
        let hits = self.acquired.saturating_sub(self.misses);
        (self.acquired > 0).then(|| hits as f64 / self.acquired as f64)
    }

    /// The figures of both. The peaks may have been at different times, so their sum is only an upper bound.
    pub(crate) fn plus(self, other: Self) -> Self {
        macro_rules! add {
            ($($field:ident),*) => {
                Self { $($field: self.$field + other.$field),* }
            };
        }
        add!(
            idle, idle_bytes, in_use, acquired, released, created, destroyed, attached, detached,
            misses, expired, rejected, trimmed, peak
        )
    }

    pub(in crate::engine) fn add_events(&mut self, counts: Counts) {
        let count = |event| counts[event as usize];
        let refused = count(Event::Discarded) + count(Event::Rejected) + count(Event::Trimmed);
        self.released += count(Event::Pushed) + refused;
        self.created += count(Event::Missed) + count(Event::Unwanted);
        self.destroyed += refused + count(Event::Unwanted);
        self.misses += count(Event::Missed);
        self.detached += count(Event::Detached);
        self.rejected += count(Event::Rejected);
        self.trimmed += count(Event::Trimmed);
    }
}

/// What a thread can count with no lock. The last three are releases that destroy their object.
#[derive(Clone, Copy)]
pub enum Event {
    /// A release put its object into the cache.
    Pushed,
    /// An acquire created an object.
    Missed,
    Detached,
    /// An object was made, and destroyed before it was ever idle or in use.
    Unwanted,
    /// By request, or by a panic.
    Discarded,
    /// By a limit, `keep_if` or the reset.
    Rejected,
    Trimmed,
}

/// How often each [`Event`] has happened.
pub type Counts<Count = u64> = [Count; Event::Trimmed as usize + 1];
