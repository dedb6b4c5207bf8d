//! The idle objects that no thread has cached.

use super::chunk::{CHUNK, Packed};
use super::deque::Deque;
use crate::engine::cache::entry::CacheMut;
use crate::engine::cache::magazine::{Idle, Magazine};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;

/// A stack with room for all of the pool's objects, so that a release never allocates. It holds each object's bytes
/// beside its pointer, so that moving a batch touches no object.
pub struct Depot {
    idle: Deque<Cell, Magazine>,
    bytes: u64,
    /// How many at the bottom have been idle without a break since the expiry period began.
    old: usize,
    /// How many of those were old when a period ended, and have yet to be evicted.
    due: usize,
    /// Whether there has been a `fetch` since a cache last gave up its objects.
    is_draining: bool,
}

/// An `Option<Idle>` whose bytes can be added up with no branch.
#[derive(Default)]
struct Cell {
    node: Option<Node>,
    /// Two words in all, as a cache's slot is.
    bytes: usize,
}

impl From<Idle> for Cell {
    fn from(idle: Idle) -> Self {
        Self {
            node: Some(idle.node),
            bytes: idle.bytes as usize,
        }
    }
}

impl Packed<Cell> for Magazine {
    fn in_place_of(cells: Vec<Cell>) -> Self {
        Self::in_place_of(cells)
    }

    fn into_cells(self) -> Vec<Cell> {
        self.into_cells()
    }
}

impl Cell {
    fn take(&mut self) -> Idle {
        let node = self.node.take().expect("the cell is below the length");
        Idle {
            node,
            bytes: self.bytes as u64,
        }
    }
}

impl Depot {
    pub const fn new() -> Self {
        Self {
            idle: Deque::new(),
            bytes: 0,
            old: 0,
            due: 0,
            is_draining: false,
        }
    }

    pub fn len(&self) -> usize {
        self.idle.len()
    }

    pub fn held(&self) -> Amount {
        Amount::new(self.len(), self.bytes)
    }

    pub fn old(&self) -> usize {
        self.old
    }

    pub fn due(&self) -> usize {
        self.due
    }

    /// Ends an expiry period, and begins the next.
    pub fn age(&mut self) {
        (self.due, self.old) = (self.old, self.len());
    }

    /// Lets the objects that are due stay until the period ends.
    pub fn reprieve(&mut self) {
        self.due = 0;
    }

    fn lower_marks(&mut self) {
        self.old = self.old.min(self.len());
        self.due = self.due.min(self.old);
    }

    pub fn reserve(&mut self, live: usize) {
        self.idle.reserve(live);
    }

    pub fn shrink_to(&mut self, live: usize) {
        self.idle.shrink_to(live);
    }

    pub fn push(&mut self, idle: Idle) {
        self.bytes += idle.bytes;
        self.idle.extend([idle.into()].into_iter());
    }

    pub fn pop_newest(&mut self) -> Option<Idle> {
        let idle = self.idle.pop_back()?.take();
        self.bytes -= idle.bytes;
        self.lower_marks();
        Some(idle)
    }

    pub fn pop_oldest(&mut self) -> Option<Idle> {
        let idle = self.idle.pop_front()?.take();
        self.bytes -= idle.bytes;
        self.old = self.old.saturating_sub(1);
        self.due = self.due.saturating_sub(1);
        Some(idle)
    }

    /// Takes all that a cache holds, and its quota. The objects keep their age.
    pub fn flush(&mut self, cache: &mut CacheMut<'_>) {
        let first = self.len();
        self.bytes += cache.held().bytes;
        let (old, objects) = cache.drain();
        self.idle.extend(objects.map(Cell::from));
        if first > self.old {
            (0..old).for_each(|at| self.idle.swap(self.old + at, first + at));
        }
        self.old += old;
        self.is_draining = false;
    }

    /// Makes room in a cache that has outgrown its quota, and is to have `quota`. The objects keep their order.
    pub fn relieve(&mut self, cache: &mut CacheMut<'_>, quota: Amount) {
        let held = cache.held();
        let is_one_chunk = [held, cache.capacity(), quota].map(|it| it.objects) == [CHUNK; 3];
        if !is_one_chunk || cache.has_old() {
            return self.flush(cache);
        }
        if self.idle.overhang() == 0 {
            self.idle.push_packed(|empty| cache.trade(empty));
            self.bytes += held.bytes;
            self.is_draining = false;
        } else {
            self.flush(cache);
            // Takes back those beyond a boundary, so that the next full cache can be traded.
            self.refill(cache, Amount::new(self.idle.overhang(), quota.bytes));
        }
    }

    /// Takes the newest object, and fills an empty cache with the next: at most `batch`, or twice that by a trade.
    pub fn fetch(&mut self, cache: &mut CacheMut<'_>, mut batch: Amount) -> Option<Node> {
        // Straight after a flush, a trade would leave the cache two releases from the next, and so on for ever.
        if std::mem::replace(&mut self.is_draining, true) && self.can_trade(cache, batch + batch) {
            self.idle.pop_packed(|full| cache.trade(full));
            self.note_refill(cache);
            return cache.pop();
        }
        let newest = self.pop_newest()?;
        if self.idle.last_packed().is_some() {
            // Stops short of the magazine, so that the next fetch can trade it.
            batch.objects = batch.objects.min(self.idle.overhang());
        }
        self.refill(cache, batch);
        Some(newest.node)
    }

    /// Whether the newest objects are a magazine of at most `most` that the cache can take.
    fn can_trade(&self, cache: &CacheMut<'_>, most: Amount) -> bool {
        let fits = |full: &Magazine| full.held().fits_in(most);
        self.idle.overhang() == 0
            && self.idle.last_packed().is_some_and(fits)
            && cache.capacity().objects == CHUNK
            && self.due + CHUNK <= self.len()
    }

    fn newest(&mut self, count: usize) -> Amount {
        let mut bytes = 0;
        self.idle.visit_back(count, |run| {
            bytes += run.iter().map(|cell| cell.bytes as u64).sum::<u64>();
        });
        Amount::new(count, bytes)
    }

    /// Fills an empty cache with the newest objects, at most `batch`.
    fn refill(&mut self, cache: &mut CacheMut<'_>, batch: Amount) {
        debug_assert_eq!(cache.held(), Amount::ZERO);
        let batch = batch.min(cache.capacity());
        // Those that are due stay where the next tick finds them.
        let mut moved = self.newest(batch.objects.min(self.len() - self.due));
        while !moved.fits_in(batch) {
            moved = self.newest(moved.objects / 2);
        }
        self.idle.drain_back(moved.objects, |run| {
            cache.extend(run.iter_mut().map(Cell::take));
        });
        self.note_refill(cache);
    }

    fn note_refill(&mut self, cache: &mut CacheMut<'_>) {
        self.bytes -= cache.held().bytes;
        cache.set_old(self.old.saturating_sub(self.len()));
        self.lower_marks();
    }
}
