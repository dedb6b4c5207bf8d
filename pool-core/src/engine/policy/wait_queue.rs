//! The queue of threads and tasks that wait for an object. Joining, calling and leaving take constant time.

use std::task::Waker;

use crate::engine::sys::sync::Thread;

/// An emptied queue keeps this many places, so that ordinary waiting allocates nothing.
const KEPT_PLACES: usize = 4096;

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

    pub fn is_task(&self) -> bool {
        matches!(self, Self::Task(_))
    }
}

/// A waiter's right to its place.
pub struct WaitKey(At);

/// The number of a place. It is short so that an unused pool stays small.
type At = u32;

#[derive(Default)]
struct Place {
    previous: Option<At>,
    /// The next in the queue, or the next vacant place.
    next: Option<At>,
    /// `Some` exactly while the waiter is queued.
    waiter: Option<Waiter>,
    /// Above zero for a thread that waits inside a destructor of the same pool.
    own_slots: usize,
    /// Rises from the front of the queue to its back.
    arrival: u64,
}

/// A waiter is queued, or called: woken, with an object or a slot kept for it until it comes.
#[derive(Default)]
pub struct WaitQueue {
    places: Vec<Place>,
    vacant: Option<At>,
    front: Option<At>,
    back: Option<At>,
    queued: usize,
    /// How many of the queued have slots of their own.
    destructors: At,
    called: At,
    arrivals: u64,
}

impl WaitQueue {
    pub fn len(&self) -> usize {
        self.queued + self.called()
    }

    pub fn called(&self) -> usize {
        self.called as usize
    }

    pub fn is_called(&self, key: &WaitKey) -> bool {
        self.places[key.0 as usize].waiter.is_none()
    }

    pub fn join(&mut self, waiter: Waiter, own_slots: usize) -> WaitKey {
        let at = self.vacant.unwrap_or_else(|| {
            self.places.push(Place::default());
            At::try_from(self.places.len() - 1).expect("fewer than 2^32 wait at once")
        });
        self.vacant = self.places[at as usize].next;
        self.arrivals += 1;
        self.places[at as usize].arrival = self.arrivals;
        self.link(at, waiter, own_slots, (self.back, None));
        WaitKey(at)
    }

    /// Keeps the place, and returns the waiter that was in it. One that was called in vain goes back to the front,
    /// behind only those who came before it and were called in vain too.
    pub fn stay(&mut self, key: &WaitKey, waiter: Waiter, own_slots: usize) -> Option<Waiter> {
        if !self.is_called(key) {
            return self.places[key.0 as usize].waiter.replace(waiter);
        }
        self.called -= 1;
        let arrival = self.places[key.0 as usize].arrival;
        let (mut previous, mut next) = (None, self.front);
        while let Some(at) = next.filter(|&at| self.places[at as usize].arrival < arrival) {
            (previous, next) = (next, self.places[at as usize].next);
        }
        self.link(key.0, waiter, own_slots, (previous, next));
        None
    }

    pub fn call_first(&mut self) -> Option<Waiter> {
        self.call(self.front?)
    }

    /// The place of the first destructor whose own slots are `enough`. It searches only if one is queued.
    pub fn find_destructor(&self, enough: impl Fn(usize) -> bool) -> Option<At> {
        let front = self.front.filter(|_| self.destructors > 0);
        std::iter::successors(front, |&at| self.places[at as usize].next).find(|&at| {
            let own_slots = self.places[at as usize].own_slots;
            own_slots > 0 && enough(own_slots)
        })
    }

    pub fn call(&mut self, place: At) -> Option<Waiter> {
        self.called += 1;
        self.unlink(place)
    }

    /// Returns the waiter, unless it was called.
    pub fn leave(&mut self, key: WaitKey) -> Option<Waiter> {
        let waiter = if self.is_called(&key) {
            self.called -= 1;
            None
        } else {
            self.unlink(key.0)
        };
        self.places[key.0 as usize].next = self.vacant.replace(key.0);
        if self.places.len() > KEPT_PLACES && self.len() == 0 {
            *self = Self::default();
        }
        waiter
    }

    fn link(
        &mut self,
        at: At,
        waiter: Waiter,
        own_slots: usize,
        (previous, next): (Option<At>, Option<At>),
    ) {
        self.places[at as usize] = Place {
            previous,
            next,
            waiter: Some(waiter),
            own_slots,
            arrival: self.places[at as usize].arrival,
        };
        *self.link_after(previous) = Some(at);
        *self.link_before(next) = Some(at);
        self.queued += 1;
        self.destructors += At::from(own_slots > 0);
    }

    fn unlink(&mut self, at: At) -> Option<Waiter> {
        let Place { previous, next, .. } = self.places[at as usize];
        *self.link_after(previous) = next;
        *self.link_before(next) = previous;
        self.queued -= 1;
        self.destructors -= At::from(self.places[at as usize].own_slots > 0);
        self.places[at as usize].waiter.take()
    }

    fn link_after(&mut self, place: Option<At>) -> &mut Option<At> {
        place.map_or(&mut self.front, |at| &mut self.places[at as usize].next)
    }

    fn link_before(&mut self, place: Option<At>) -> &mut Option<At> {
        place.map_or(&mut self.back, |at| &mut self.places[at as usize].previous)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task() -> Waiter {
        Waiter::Task(Waker::noop().clone())
    }

    fn called(queue: &WaitQueue, keys: &[WaitKey]) -> Vec<bool> {
        keys.iter().map(|key| queue.is_called(key)).collect()
    }

    #[test]
    fn waiters_called_in_vain_get_their_old_order_back() {
        let mut queue = WaitQueue::default();
        let keys = [(); 3].map(|()| queue.join(task(), 0));
        (0..2).for_each(|_| drop(queue.call_first()));
        queue.stay(&keys[0], task(), 0);
        queue.stay(&keys[1], task(), 0);
        queue.call_first();
        assert_eq!(called(&queue, &keys), [true, false, false]);
        queue.call_first();
        assert_eq!(called(&queue, &keys), [true, true, false]);
    }

    #[test]
    fn a_vacated_place_is_used_again_at_the_back() {
        let mut queue = WaitQueue::default();
        let [first, second] = [(); 2].map(|()| queue.join(task(), 0));
        assert!(queue.leave(first).is_some());
        let keys = [second, queue.join(task(), 0)];
        queue.call_first();
        assert_eq!(
            (called(&queue, &keys), queue.places.len()),
            (vec![true, false], 2)
        );
    }

    #[test]
    fn only_a_long_queue_frees_its_places_when_it_empties() {
        for (length, kept) in [(KEPT_PLACES, KEPT_PLACES), (KEPT_PLACES + 1, 0)] {
            let mut queue = WaitQueue::default();
            let keys: Vec<_> = (0..length).map(|_| queue.join(task(), 0)).collect();
            keys.into_iter().for_each(|key| drop(queue.leave(key)));
            assert_eq!(queue.places.len(), kept);
        }
    }
}
