//! `max_live`: who gets an object or a permit for one, and who waits.

use std::collections::BTreeSet;

use super::wait_queue::{Ticket, WaitQueue, Waiter};

#[derive(Default)]
pub struct Semaphore {
    max_live: usize,
    /// An object takes a permit from before its creation until it has been dropped. What it holds, such as a connection,
    /// is what the limit is for.
    pub permits_taken: usize,
    /// The ids of the objects that were attached beyond the limit, and so must not be kept.
    pub extras: BTreeSet<usize>,
    pub queue: WaitQueue,
}

impl Semaphore {
    pub fn new(max_live: usize) -> Self {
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
        idle.saturating_add(self.max_live.saturating_sub(self.permits_taken))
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
        // One operation frees one object or permit as a rule, so the list stays empty and allocates nothing.
        waiters.next().into_iter().chain(Vec::from_iter(waiters))
    }

    pub fn attach(&mut self, id: usize) {
        if self.available(0) == 0 {
            self.extras.insert(id);
        }
        self.permits_taken += 1;
    }

    pub fn free_permit(&mut self, id: Option<usize>) {
        self.permits_taken -= 1;
        if let Some(id) = id {
            self.extras.remove(&id);
        }
    }
}
