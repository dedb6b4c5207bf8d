//! The queue of threads and tasks that wait for an object.

use std::collections::VecDeque;
use std::task::Waker;

use crate::engine::sys::sync::Thread;

/// An emptied queue keeps room for this many, so that ordinary waiting allocates nothing.
const KEPT_ROOM: usize = 4096;

/// A waker is user code: it is never cloned, woken or dropped under the pool's lock.
pub enum Waiter {
    Task(Waker),
    Thread(Thread),
}

impl Waiter {
    pub fn wake(self) {
        match self {
            Self::Task(waker) => waker.wake(),
            Self::Thread(thread) => thread.unpark(),
        }
    }
}

/// A waiter's number. Those who came earlier have lower ones.
pub struct Ticket(u64);

/// A waiter is either queued, or woken. Newcomers leave an object or a permit for each that is woken. It may still find
/// nothing, if `attach` or an eviction came first.
#[derive(Default)]
pub struct WaitQueue {
    /// Sorted by ticket. A waiter that gives up leaves a gap, so that the others need not move.
    queued: VecDeque<(u64, Option<Waiter>)>,
    gaps: usize,
    woken: usize,
    tickets: u64,
}

impl WaitQueue {
    pub fn len(&self) -> usize {
        self.queued.len() - self.gaps + self.woken
    }

    pub fn woken(&self) -> usize {
        self.woken
    }

    /// Where the waiter is, or where it would be if it had not been woken.
    fn position(&self, ticket: &Ticket) -> Result<usize, usize> {
        self.queued.binary_search_by_key(&ticket.0, |it| it.0)
    }

    pub fn is_woken(&self, ticket: &Ticket) -> bool {
        self.position(ticket).is_err()
    }

    /// Joins the queue if there is no `ticket` yet. A waiter that was woken, but found nothing, goes back to its old
    /// position. Returns the waiter that this one replaces.
    pub fn wait(&mut self, ticket: &mut Option<Ticket>, waiter: Waiter) -> Option<Waiter> {
        let Some(ticket) = ticket else {
            self.tickets += 1;
            *ticket = Some(Ticket(self.tickets));
            self.queued.push_back((self.tickets, Some(waiter)));
            return None;
        };
        match self.position(ticket) {
            Ok(at) => return self.queued[at].1.replace(waiter),
            Err(at) => self.queued.insert(at, (ticket.0, Some(waiter))),
        }
        self.woken -= 1;
        None
    }

    /// The first waiter, for the caller to wake.
    pub fn take_first(&mut self) -> Option<Waiter> {
        loop {
            if let Some(waiter) = self.queued.pop_front()?.1 {
                self.woken += 1;
                return Some(waiter);
            }
            self.gaps -= 1;
        }
    }

    /// Returns the waiter, unless it was woken.
    pub fn leave(&mut self, ticket: Ticket) -> Option<Waiter> {
        let position = self.position(&ticket);
        let waiter = position.ok().and_then(|at| self.queued[at].1.take());
        match waiter {
            Some(_) => self.gaps += 1,
            None => self.woken -= 1,
        }
        if 2 * self.gaps > self.queued.len() {
            self.queued.retain(|(_, waiter)| waiter.is_some());
            self.gaps = 0;
        }
        if self.queued.is_empty() && self.queued.capacity() > KEPT_ROOM {
            self.queued.shrink_to_fit();
        }
        waiter
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(queue: &mut WaitQueue, mut ticket: Option<Ticket>) -> Ticket {
        queue.wait(&mut ticket, Waiter::Task(Waker::noop().clone()));
        ticket.unwrap()
    }

    #[test]
    fn waiters_that_were_woken_for_nothing_get_their_old_order_back() {
        let queue = &mut WaitQueue::default();
        let [first, second, third] = [(); 3].map(|()| wait(queue, None));
        (0..2).for_each(|_| drop(queue.take_first()));
        let tickets = [wait(queue, Some(second)), wait(queue, Some(first)), third];
        queue.take_first();
        assert_eq!(tickets.map(|it| queue.is_woken(&it)), [false, true, false]);
    }

    #[test]
    fn gaps_do_not_pile_up_behind_a_waiter_that_stays() {
        let queue = &mut WaitQueue::default();
        let _stays = wait(queue, None);
        for _ in 0..100 {
            let passing = wait(queue, None);
            assert!(queue.leave(passing).is_some());
        }
        assert!(queue.len() == 1 && queue.queued.len() <= 2);
    }
}
