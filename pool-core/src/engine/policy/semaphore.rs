//! `max_live`: who gets an object or a permit for one, and who waits.

use std::collections::BTreeSet;

use super::wait_queue::{Ticket, WaitQueue, Waiter};

#[derive(Default)]
pub struct Semaphore {
    /// Without one, every caller has its turn and no permits are counted.
    max_live: Option<usize>,
    /// An object takes a permit from before its creation until it has been dropped. What it holds, such as a
    /// connection, is what the limit is for.
    permits_taken: usize,
    /// The ids of the objects that were attached beyond the limit, and so must not be kept.
    pub extras: BTreeSet<usize>,
    pub queue: WaitQueue,
}

impl Semaphore {
    pub fn new(max_live: Option<usize>) -> Self {
        Self {
            max_live,
            ..Self::default()
        }
    }

    /// Whether every release must take the lock, because someone waits for it or it may have to be refused.
    pub fn watches_releases(&self) -> bool {
        self.queue.len() > 0 || !self.extras.is_empty()
    }

    /// How many acquires could go on, with `idle` objects in reach.
    pub fn available(&self, idle: usize) -> usize {
        let permits = self.max_live.unwrap_or(usize::MAX);
        idle.saturating_add(permits.saturating_sub(self.permits_taken))
    }

    /// Whether there is an object or a permit for the holder of `ticket`, or for a newcomer. Nobody overtakes the queue.
    pub fn has_turn(&self, idle: usize, ticket: Option<&Ticket>) -> bool {
        match ticket {
            Some(ticket) => self.queue.is_woken(ticket) && self.available(idle) > 0,
            None => self.available(idle) > self.queue.len(),
        }
    }

    /// Takes out the waiters for whom there is an object or a permit, for the caller to wake.
    pub fn take_waiters(&mut self, idle: usize) -> impl Iterator<Item = Waiter> + use<> {
        let turns = self.available(idle).saturating_sub(self.queue.woken());
        let mut waiters = std::iter::from_fn(|| self.queue.take_first()).take(turns);
        let first = waiters.next();
        // One operation frees one object or permit as a rule, so this stays empty and allocates nothing.
        let others = Vec::from_iter(waiters);
        first.into_iter().chain(others)
    }

    pub fn attach(&mut self, id: usize) {
        if self.available(0) == 0 {
            self.extras.insert(id);
        }
        self.take_permit();
    }

    pub fn take_permit(&mut self) {
        if self.max_live.is_some() {
            self.permits_taken += 1;
        }
    }

    pub fn free_permit(&mut self, id: Option<usize>) {
        self.permits_taken -= 1;
        if let Some(id) = id {
            self.extras.remove(&id);
        }
    }
}
