//! What a pool should do, with no caches and no threads.
//!
//! Where a pool has a choice, such as which idle objects to remove, the reference checks the choice and follows it.

use std::collections::BTreeSet;
use std::time::Duration;

use pool_core::Stats;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub max_idle: Option<usize>,
    pub max_idle_bytes: Option<usize>,
    pub min_idle: usize,
    pub max_live: Option<usize>,
    pub max_bytes: Option<usize>,
    pub timeout: Option<Duration>,
    pub max_expired: Option<usize>,
    pub auto_trim: bool,
    pub hooked: bool,
    /// Whether `validate` refuses the objects that [`is_invalid`].
    pub validated: bool,
}

pub fn is_invalid(id: usize) -> bool {
    id % 5 == 3
}

/// An object at its release.
pub struct Released {
    pub id: usize,
    pub heap_bytes: usize,
    pub spoiled: bool,
}

struct Idle {
    id: usize,
    bytes: usize,
    was_released: bool,
    /// Ticked since it became idle, while there was a timeout.
    age: Duration,
    ticks: u32,
    /// The same, since the timeout last changed.
    age_under_timeout: Duration,
}

pub struct Reference {
    pub options: Options,
    /// That of the objects' type.
    size: usize,
    /// The newest is last.
    idle: Vec<Idle>,
    in_use: BTreeSet<usize>,
    surplus: BTreeSet<usize>,
    counters: Stats,
    longest_tick: Duration,
}

impl Reference {
    pub fn new(options: Options, size: usize) -> Self {
        Self {
            options,
            size,
            idle: Vec::new(),
            in_use: BTreeSet::new(),
            surplus: BTreeSet::new(),
            counters: Stats::default(),
            longest_tick: Duration::ZERO,
        }
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.counters;
        (stats.idle, stats.in_use) = (self.idle.len() as u64, self.in_use.len() as u64);
        stats.idle_bytes = self.idle_bytes() as u64;
        stats
    }

    pub fn alive_ids(&self) -> Vec<usize> {
        let mut ids: Vec<_> = self
            .idle
            .iter()
            .map(|idle| idle.id)
            .chain(self.in_use.iter().copied())
            .collect();
        ids.sort_unstable();
        ids
    }

    pub fn idle(&self) -> usize {
        self.idle.len()
    }

    pub fn can_acquire(&self) -> bool {
        self.idle() > 0 || self.has_slot()
    }

    /// `sees_all` is false if the pool may overlook what other threads cache.
    pub fn acquire(&mut self, id: usize, sees_all: bool, one_thread: bool) {
        if let Some(at) = self.idle.iter().rposition(|idle| idle.id == id) {
            let is_newest = !self.idle[at + 1..].iter().any(|idle| idle.was_released);
            assert!(
                is_newest || !one_thread || !self.idle[at].was_released,
                "{id} is not the newest"
            );
            assert!(
                !self.options.validated || !is_invalid(id),
                "{id} is invalid"
            );
            self.idle.remove(at);
        } else {
            assert_eq!(id, self.next_id(), "the object was neither idle nor new");
            assert!(
                self.has_slot() && (self.idle.is_empty() || !sees_all),
                "needless creation"
            );
            self.counters.created += 1;
            self.counters.misses += 1;
        }
        self.counters.acquired += 1;
        self.in_use.insert(id);
        self.note_peak();
    }

    /// For the objects that `validate` refused during an acquire.
    pub fn reject(&mut self, ids: &[usize]) {
        for id in ids {
            let at = self.idle.iter().position(|idle| idle.id == *id);
            self.idle.remove(at.expect("only an idle object is asked"));
            self.counters.rejected += 1;
            self.counters.destroyed += 1;
        }
    }

    pub fn attach(&mut self, id: usize) {
        if !self.has_slot() {
            self.surplus.insert(id);
        }
        self.counters.attached += 1;
        self.in_use.insert(id);
        self.note_peak();
    }

    /// The pool says whether it `trimmed` the object.
    pub fn release(
        &mut self,
        Released {
            id,
            heap_bytes,
            spoiled,
        }: Released,
        trimmed: bool,
    ) {
        let refused = spoiled && self.options.hooked
            || self.options.max_bytes.is_some_and(|max| heap_bytes > max);
        if trimmed {
            assert!(self.options.auto_trim && heap_bytes > 16 << 10 && !refused);
            self.counters.trimmed += 1;
            self.discard(id);
        } else if refused || self.surplus.contains(&id) || !self.has_room(heap_bytes) {
            self.counters.rejected += 1;
            self.discard(id);
        } else {
            self.in_use.remove(&id);
            self.counters.released += 1;
            self.stock(id, heap_bytes, true);
        }
    }

    pub fn discard(&mut self, id: usize) {
        self.in_use.remove(&id);
        self.counters.released += 1;
        self.counters.destroyed += 1;
    }

    pub fn detach(&mut self, id: usize) {
        self.in_use.remove(&id);
        self.counters.detached += 1;
    }

    pub fn add(&mut self, count: usize) -> usize {
        let mut added = 0;
        while added < count && self.has_slot() && self.has_room(0) {
            self.stock(self.next_id(), 0, false);
            self.counters.created += 1;
            self.note_peak();
            added += 1;
        }
        added
    }

    /// Expects `count` idle objects, or all, to be missing from `alive`. Returns how many that is.
    pub fn remove(&mut self, count: usize, alive: &[usize]) -> usize {
        let expected = count.min(self.idle());
        assert_eq!(self.bury(alive).len(), expected);
        expected
    }

    /// Checks that those missing from `alive` were enough to reach the bound, and not one too many.
    pub fn set_max_idle_bytes(&mut self, limit: Option<usize>, alive: &[usize]) {
        self.options.max_idle_bytes = limit;
        let largest_gone = self.bury(alive).iter().map(|idle| idle.bytes).max();
        let (left, limit) = (self.idle_bytes(), limit.unwrap_or(usize::MAX));
        assert!(left <= limit && largest_gone.is_none_or(|bytes| left + bytes > limit));
    }

    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.options.timeout = timeout;
        self.idle
            .iter_mut()
            .for_each(|idle| idle.age_under_timeout = Duration::ZERO);
    }

    /// Checks that those missing from `alive` were due and that none is overdue. Returns how many are missing.
    pub fn tick(&mut self, elapsed: Duration, alive: &[usize]) -> usize {
        let Some(timeout) = self.options.timeout else {
            return self.remove(0, alive);
        };
        self.longest_tick = self.longest_tick.max(elapsed);
        for idle in &mut self.idle {
            idle.age += elapsed;
            idle.age_under_timeout += elapsed;
            idle.ticks += 1;
        }
        let expired = self.bury(alive);
        assert!(
            expired
                .iter()
                .all(|idle| idle.age >= timeout && idle.ticks > 1),
            "expired early"
        );
        assert!(
            expired.is_empty() || self.idle() >= self.options.min_idle,
            "expired below min_idle"
        );
        let deadline = 2 * (timeout + self.longest_tick);
        let overdue = self
            .idle
            .iter()
            .filter(|idle| idle.age_under_timeout > deadline);
        let most = self.options.max_expired.unwrap_or(usize::MAX);
        assert!(expired.len() <= most, "too many in one tick");
        assert!(
            expired.len() == most || overdue.count() <= self.options.min_idle,
            "expired late"
        );
        self.counters.expired += expired.len() as u64;
        expired.len()
    }

    fn bury(&mut self, alive: &[usize]) -> Vec<Idle> {
        let (kept, gone): (_, Vec<_>) = self
            .idle
            .drain(..)
            .partition(|idle| alive.binary_search(&idle.id).is_ok());
        self.idle = kept;
        self.counters.destroyed += gone.len() as u64;
        gone
    }

    fn stock(&mut self, id: usize, heap_bytes: usize, was_released: bool) {
        self.idle.push(Idle {
            id,
            bytes: self.size + heap_bytes,
            was_released,
            age: Duration::ZERO,
            ticks: 0,
            age_under_timeout: Duration::ZERO,
        });
    }

    fn next_id(&self) -> usize {
        (self.counters.created + self.counters.attached) as usize
    }

    fn live(&self) -> usize {
        self.idle.len() + self.in_use.len()
    }

    fn has_slot(&self) -> bool {
        self.options.max_live.is_none_or(|max| self.live() < max)
    }

    fn idle_bytes(&self) -> usize {
        self.idle.iter().map(|idle| idle.bytes).sum()
    }

    fn has_room(&self, heap_bytes: usize) -> bool {
        let bytes = self.idle_bytes() + self.size + heap_bytes;
        self.options.max_idle.is_none_or(|max| self.idle() < max)
            && self.options.max_idle_bytes.is_none_or(|max| bytes <= max)
    }

    fn note_peak(&mut self) {
        self.counters.peak = self.counters.peak.max(self.live() as u64);
    }
}
