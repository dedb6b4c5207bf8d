//! Objects entering and leaving the store, when the thread's cache alone cannot serve.

use super::{State, Store};
use crate::engine::depot::Depot;
use crate::engine::node::Node;

/// Why an object that was in use is not kept.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Loss {
    /// By a limit or `keep_if`.
    Rejected,
    /// By request, or by a panic.
    Discarded,
}

impl Store {
    /// An idle object from this thread's cache or the depot. Other caches are searched if `everywhere` is set, or if
    /// they hold more than a few.
    pub(super) fn take(&self, state: &mut State, everywhere: bool) -> Option<Node> {
        if let Some(node) = self.take_near(state) {
            return Some(node);
        }
        if everywhere && state.any_cached() {
            state.claim(|_| true);
            state.sizing.pause();
        } else if !state.claim_hoards() {
            return None;
        }
        self.take_near(state)
    }

    fn take_near(&self, state: &mut State) -> Option<Node> {
        let allowance = state.allowance();
        let visited = self.visit(state, |cache, depot| {
            cache.pop().or_else(|| {
                let node = depot.pop();
                // Each object fetched frees as much of `max_idle` in the depot as it needs in the cache.
                cache.refill(depot, allowance.batch(cache.books));
                cache.books.demand = cache.books.demand.saturating_add(1 + cache.len());
                node
            })
        });
        let node = visited.unwrap_or_else(|| state.depot.pop())?;
        state.counters.acquired += 1;
        Some(node)
    }

    /// Makes a released object of `bytes` bytes idle, or gives it back if the limits leave no place for it.
    pub(in crate::engine) fn put(&self, node: Node, bytes: usize) -> Result<(), Node> {
        let mut guard = self.lock();
        let state = &mut *guard;
        let surplus = state
            .admission
            .as_ref()
            .is_some_and(|admission| admission.is_surplus(&node));
        if surplus || !self.find_space(state) {
            return Err(node);
        }
        state.sizing.object_bytes = bytes;
        let allowance = state.allowance();
        let unpromised = state.max_idle - state.committed();
        let mut homeless = Some(node);
        self.visit(state, |cache, depot| {
            let room = allowance.room(cache.books).min(cache.capacity());
            if cache.len() >= room {
                cache.spill(depot);
            }
            cache.set_room(room.min(cache.len().saturating_add(unpromised)));
            homeless = homeless.take().and_then(|node| cache.push(node).err());
        });
        if let Some(node) = homeless {
            state.depot.young.push(node);
        }
        state.counters.released += 1;
        self.unlock_and_wake(guard);
        Ok(())
    }

    /// Whether one more object may be idle. If so, the calling thread's cache has no room to spare.
    pub(super) fn find_space(&self, state: &mut State) -> bool {
        let held = self.visit(state, |cache, _| {
            cache.set_room(0);
            cache.len()
        });
        let others_have_room = state.granted > held.unwrap_or(0);
        if !state.closed && state.committed() >= state.max_idle && others_have_room {
            state.claim(|_| true);
            state.sizing.pause();
        }
        !state.closed && state.committed() < state.max_idle
    }

    /// Counts a new object that goes straight to a guard. Ends its reservation.
    pub(in crate::engine) fn count_miss(&self) {
        let state = &mut *self.lock();
        state.count_created();
        state.counters.misses += 1;
        state.counters.acquired += 1;
    }

    /// Makes a new object idle, and ends its reservation. Gives it back, counted as destroyed, if it has no size
    /// (it is not to be kept) or the limits leave no place.
    pub(in crate::engine) fn stock(&self, node: Node, bytes: Option<usize>) -> Result<(), Node> {
        let mut state = self.lock();
        state.count_created();
        match bytes {
            Some(bytes) if self.find_space(&mut state) => {
                state.sizing.object_bytes = bytes;
                state.depot.young.push(node);
                self.unlock_and_wake(state);
                Ok(())
            }
            _ => {
                state.count_destroyed();
                Err(node)
            }
        }
    }

    /// Counts the release of an object that the caller is about to destroy. Returns any others that must go with it.
    pub(in crate::engine) fn count_loss(&self, node: &Node, loss: Loss) -> Option<Depot> {
        let mut state = self.lock();
        state.counters.released += 1;
        state.counters.rejected += u64::from(loss == Loss::Rejected);
        state.count_destroyed();
        if let Some(admission) = &mut state.admission {
            admission.forget(node);
        }
        state.condemn_overdue()
    }

    pub(in crate::engine) fn count_attached(&self, node: &Node) {
        let state = &mut *self.lock();
        if let Some(admission) = &mut state.admission {
            admission.note_attached(node, state.counters.live());
        }
        state.counters.attached += 1;
        state.counters.note_peak();
    }

    pub(in crate::engine) fn count_detached(&self, node: &Node) {
        let mut state = self.lock();
        state.counters.detached += 1;
        if let Some(admission) = &mut state.admission {
            admission.forget(node);
        }
        self.unlock_and_wake(state);
    }
}

impl State {
    fn count_created(&mut self) {
        self.counters.created += 1;
        self.counters.note_peak();
        match &mut self.admission {
            Some(admission) => admission.creating -= 1,
            None => self.grow_caches(),
        }
    }

    fn count_destroyed(&mut self) {
        self.counters.destroyed += 1;
        if let Some(admission) = &mut self.admission {
            admission.dying += 1;
        }
    }
}
