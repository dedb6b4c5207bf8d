//! What a pool records, under its lock, about one thread's cache.

use std::sync::Arc;

use super::cache::{Cache, Reading};
use super::counters::Counters;
use super::depot::Depot;
use super::node::Node;
use super::slots::Slots;
use super::thread::Lodging;

pub(super) struct Tenant {
    pub(super) cache: Arc<Cache>,
    pub(super) books: Books,
    /// Set by a claimer between its two passes.
    pub(super) claimed: bool,
    /// The length when a thread that had run out last looked.
    pub(super) watched_len: usize,
    _lodging: Lodging,
}

#[derive(Default)]
pub(super) struct Books {
    /// The most that the cache may hold: its share of `max_idle`. At least its length, at most its slots.
    room: usize,
    /// The number of the cache's slots.
    capacity: usize,
    /// Slots of another number, which the next edit moves to. Whoever offers them pays for the allocation.
    offered: Option<Slots>,
    /// How many at the bottom have been idle since the expiry period began. It is the floor, so popping one of them
    /// takes the slow path, which lowers it.
    old: usize,
    /// The length at the last edit.
    len: usize,
    /// The cache's counters at the last edit. What they have gained since is not in the pool's counters.
    reading: Reading,
    /// How many objects the thread has wanted and not found in its cache.
    pub(super) demand: usize,
    /// How often other threads have taken its hoard since it was last narrowed.
    pub(super) losses: u32,
    /// For how many more releases through the lock it gets no wide room.
    pub(super) narrowed_for: u32,
}

impl Tenant {
    pub(super) fn new(lodging: Lodging) -> Self {
        Self {
            cache: Arc::new(Cache::new()),
            books: Books::default(),
            claimed: false,
            watched_len: 0,
            _lodging: lodging,
        }
    }

    pub(super) fn room(&self) -> usize {
        self.books.room
    }

    /// The number of slots, once any offer has been taken up.
    pub(super) fn planned_slots(&self) -> usize {
        let books = &self.books;
        books.offered.as_deref().map_or(books.capacity, <[_]>::len)
    }

    pub(super) fn offer_slots(&mut self, count: usize) {
        self.books.offered = (count != self.books.capacity).then(|| Slots::with_places(count));
    }

    pub(super) fn has_old(&self) -> bool {
        self.books.old > 0
    }

    pub(super) fn edited_len(&self) -> u64 {
        self.books.len as u64
    }

    pub(super) fn new_pushes(&self) -> u64 {
        self.cache.pushes_since(self.books.reading)
    }

    pub(super) fn new_pops(&self) -> u64 {
        self.cache.pops_since(self.books.reading)
    }

    /// Exact unless the owner is at work.
    pub(super) fn len(&self) -> usize {
        let pops = self.new_pops();
        let len = self.edited_len() + self.new_pushes() - pops;
        len.min(self.books.room as u64) as usize
    }

    /// Marks all that the cache holds as old. The gates must be shut: if a pop is still under way, the mark is then
    /// corrected by `edit` before the owner can push again.
    pub(super) fn age(&mut self) {
        self.books.old = self.len();
    }

    /// Adds the cache's traffic to `counters`, lends its contents to `edit`, and keeps `granted`, the sum of all
    /// rooms, up to date.
    ///
    /// # Safety
    ///
    /// The calling thread has claimed the cache, or owns it and calls `reopen` or drops the tenant before it unlocks.
    /// A cache with no room counts as claimed for as long as it is given none.
    pub(super) unsafe fn edit<R>(
        &mut self,
        counters: &mut Counters,
        granted: &mut usize,
        edit: impl FnOnce(&mut Contents<'_>) -> R,
    ) -> R {
        let (pushes, pops) = (self.new_pushes(), self.new_pops());
        counters.acquired += pops;
        counters.released += pushes;
        let books = &mut self.books;
        books.reading.advance(pushes, pops);
        books.len = (books.len as u64 + pushes - pops) as usize;
        books.old = books.old.min(books.len);
        *granted -= books.room;
        // SAFETY: `&mut self` shows that the lock is held, and the caller vouches for the rest.
        let result = unsafe {
            self.cache.with_slots(|slots| {
                let mut contents = Contents { slots, books };
                contents.take_up_offer();
                edit(&mut contents)
            })
        };
        *granted += books.room;
        result
    }

    /// # Safety
    ///
    /// The calling thread owns the cache, and has called `edit` since it took the lock.
    pub(super) unsafe fn reopen(&mut self) {
        let books = &mut self.books;
        // SAFETY: the caller owns the cache, `&mut self` shows the lock, and `Contents` keeps the slots as they must be.
        books.reading = unsafe { self.cache.open(books.len, books.old, books.room) };
    }
}

/// A cache that no other thread can touch. Keeps `old <= len <= room <= slots.len()`, and the slots initialised up to
/// `len`.
pub(super) struct Contents<'a> {
    slots: &'a mut Slots,
    pub(super) books: &'a mut Books,
}

impl Contents<'_> {
    pub(super) fn len(&self) -> usize {
        self.books.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Comes as near to `room` as the length and the slots allow.
    pub(super) fn set_room(&mut self, room: usize) {
        self.books.room = room.clamp(self.len(), self.capacity());
    }

    /// Declines slots that are too few for the contents.
    fn take_up_offer(&mut self) {
        let offered = self.books.offered.take();
        if let Some(slots) = offered.filter(|slots| slots.len() >= self.len()) {
            self.books.capacity = slots.len();
            self.slots.move_to(slots);
            self.set_room(self.books.room);
        }
    }

    pub(super) fn push(&mut self, node: Node) -> Result<(), Node> {
        if self.len() == self.books.room {
            return Err(node);
        }
        self.slots[self.books.len].write(node);
        self.books.len += 1;
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Option<Node> {
        self.books.len = self.books.len.checked_sub(1)?;
        self.books.old = self.books.old.min(self.books.len);
        // SAFETY: the slot was below the length, and no longer is.
        Some(unsafe { self.slots[self.books.len].assume_init_read() })
    }

    /// Brings neighbours in memory together. The threads that inherit these objects in batches then get separate cache
    /// lines, where shuffled objects would have them fight over the lines that two objects share.
    pub(super) fn sort(&mut self) {
        let (old, young) = self.slots[..self.books.len].split_at_mut(self.books.old);
        for slots in [old, young] {
            // SAFETY: the slot is below the length.
            slots.sort_unstable_by_key(|slot| unsafe { slot.assume_init_ref() }.as_ptr());
        }
    }

    /// Moves everything to the depot, where it keeps its order and its age.
    pub(super) fn spill(&mut self, depot: &mut Depot) {
        let held = &self.slots[..std::mem::take(&mut self.books.len)];
        let (old, young) = held.split_at(std::mem::take(&mut self.books.old));
        // SAFETY: the slots were below the length, which is now zero.
        unsafe {
            depot.old.push_all(old);
            depot.young.push_all(young);
        }
    }

    /// Fills an empty cache with the depot's newest objects, at most `count`.
    pub(super) fn refill(&mut self, depot: &mut Depot, count: usize) {
        debug_assert_eq!(self.len(), 0);
        let count = count.min(depot.len()).min(self.capacity());
        let old = count.saturating_sub(depot.young.len());
        let (lower, upper) = self.slots[..count].split_at_mut(old);
        depot.young.pop_into(upper);
        depot.old.pop_into(lower);
        self.books.len = count;
        self.books.old = old;
        self.set_room(self.books.room);
    }
}
