//! A release that the thread's cache could not serve, and the adding of new objects.

use std::sync::atomic::Ordering::Relaxed;

use super::budget::Shortage;
use super::state::{Central, State};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::Loan;

impl Central {
    /// Whether the pool's own limits certainly refuse an object with this much heap. It takes no lock.
    #[inline]
    pub fn refuses(&self, heap_bytes: usize) -> bool {
        Amount::bytes_of(0, heap_bytes) >= self.too_much_heap.load(Relaxed)
    }

    /// Makes an object idle, if every limit allows. If the pool must now decay, calls `join` under the lock.
    ///
    /// A refused object is not counted. It comes back with a shortage if a shared budget may be able to make room.
    pub fn store(
        &self,
        node: Node,
        heap_bytes: usize,
        is_new: bool,
        join: impl FnOnce(),
    ) -> Result<(), (Node, Option<Shortage>)> {
        let bytes = Amount::bytes_of(self.object_size, heap_bytes);
        let state = &mut **self.lock();
        if state.semaphore.extras.contains(&node.id()) || heap_bytes > state.limits.most_heap() {
            return Err((node, None));
        }
        let own = state.recall_own();
        if !state.find_room(bytes) {
            return Err((node, None));
        }
        // A refusal counts as a use too, so that it brings the end of a pause nearer.
        state.note_use();
        if let Err(shortage) = state.memberships.draw_for_one_more(&state.stock, bytes) {
            return Err((node, Some(shortage)));
        }
        state.put(node, bytes, self.object_size);
        match is_new {
            true => state.counters.created += 1,
            false => state.counters.released += 1,
        }
        if let Some((own, last)) = own {
            // With no quota the cache still gets its array, so that using what `add` has made allocates nothing.
            let wanted = match is_new {
                true => Loan::default(),
                false => state.sizing().after_release(last, bytes),
            };
            state.lend(&own, wanted);
        }
        self.begin_decay_if_needed(state, join);
        Ok(())
    }

    /// Takes a permit for an object that `add` is to make, if the limits allow one more.
    pub fn reserve_for_adding(&self) -> bool {
        let mut state = self.lock();
        let has_permit = state.semaphore.available(0) > 0;
        let is_allowed = has_permit && state.find_room(self.object_size as u64);
        if is_allowed {
            state.semaphore.take_permit();
        }
        is_allowed
    }
}

impl State {
    /// Whether the pool's own bound has room for one more object of `bytes`.
    ///
    /// If not, all caches are emptied into the depot. That frees the quotas which they were not using. It also lets a
    /// busy thread reuse the objects of sleeping threads, where it would otherwise create and destroy for ever.
    fn find_room(&mut self, bytes: u64) -> bool {
        let object = Amount::new(1, bytes);
        let bound = self.limits.idle_bound();
        let has_room = |state: &Self| (state.stock.committed() + object).fits_in(bound);
        if object.fits_in(bound) && !has_room(self) {
            self.steal_and_pause();
        }
        has_room(self)
    }

    /// Adds an object to the depot, whose array grows to take all objects of this `size` that could be idle.
    fn put(&mut self, node: Node, bytes: u64, size: usize) {
        let bound = self.limits.idle_bound();
        let most_idle = self.stock.live.min(bound.objects) as u64;
        let most_idle = most_idle.min(bound.bytes / size.max(1) as u64);
        self.stock.depot.reserve(most_idle as usize);
        self.stock.depot.push(node, bytes);
    }
}
