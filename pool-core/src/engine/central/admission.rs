//! An acquire that the thread's cache could not serve. It gets an idle object, the right to create one, or a ticket.

use super::state::{Central, State};
use crate::engine::node::header::Node;
use crate::engine::policy::wait_queue::{Ticket, Waiter};
use crate::engine::sys::unwind::Panics;

pub enum Admitted {
    Idle(Node),
    /// Under `max_live` a permit is taken, which the new object keeps until [`Central::free_permit`].
    Create,
}

impl Central {
    /// `None` only at `max_live`. A caller that brings a `waiter` is then queued, and holds a `ticket` until its turn.
    /// It gets back the waiter that was replaced or not needed, to drop with the lock released.
    pub fn admit(
        &self,
        ticket: &mut Option<Ticket>,
        waiter: &mut Option<Waiter>,
    ) -> Option<Admitted> {
        let mut state = self.lock();
        if !state.has_turn(None) && !state.semaphore.watches_releases() {
            // A cache may have an object. And if the caller is to wait, every release must take the lock from now on.
            if waiter.is_some() || state.stock.has_cached() {
                state.steal_and_pause();
            }
        }
        if !state.has_turn(ticket.as_ref()) {
            if let Some(new) = waiter.take() {
                *waiter = state.semaphore.queue.wait(ticket, new);
            }
            // A thief with no barrier may have left objects in the caller's cache that waiters have a right to.
            state.recall_own();
            return None;
        }
        if let Some(ticket) = ticket.take() {
            // It was woken, so `leave` returns no waker to drop under the lock.
            state.semaphore.queue.leave(ticket);
        }
        if let Some(node) = state.take_or_steal(false) {
            return Some(Admitted::Idle(node));
        }
        state.semaphore.take_permit();
        Some(Admitted::Create)
    }

    /// An idle object from any thread, unless waiters have a right to it.
    pub fn take_idle(&self) -> Option<Node> {
        let mut state = self.lock();
        if state.semaphore.watches_releases() && !state.has_turn(None) {
            return None;
        }
        state.take_or_steal(true)
    }

    /// Another idle object, for a caller that has destroyed an invalid one and so has had its turn.
    pub fn take_replacement(&self, search_all: bool) -> Option<Node> {
        self.lock().take_or_steal(search_all)
    }

    /// Frees the permit of the object `id`, which has been dropped or detached, or of one that was never made.
    pub fn free_permit(&self, id: Option<usize>) {
        if self.has_max_live {
            self.lock().semaphore.free_permit(id);
        }
    }

    /// Takes a waiter out of the queue. If it had been woken, the next one is woken in its place.
    pub fn leave_queue(&self, ticket: Ticket) {
        let waiter = self.lock().semaphore.queue.leave(ticket);
        Panics::finish(|panics| panics.catch(|| drop(waiter)));
    }

    /// Counts a value that was made elsewhere, and gives it a permit.
    pub fn count_attached(&self, node: &Node) {
        let mut state = self.lock();
        state.counters.attached += 1;
        // A group attaches only buffers that outgrew another size, which do not count as prewarmed.
        if self.group.is_none() {
            state.limits.prewarmed = state.stock.live.min(state.limits.prewarmed + 1);
        }
        state.semaphore.attach(node.id());
        if state.semaphore.watches_releases() {
            state.steal_and_pause();
        }
    }
}

impl State {
    /// The newest object in the caller's cache or in the depot.
    fn take(&mut self) -> Option<Node> {
        let own = self.recall_own();
        let node = self.stock.depot.pop_newest()?;
        self.note_use();
        if let Some((own, last)) = own {
            let wanted = self.sizing().after_acquire(last, self.stock.depot.len());
            self.lend(&own, wanted);
        }
        Some(node)
    }

    /// Other threads' caches are searched too if the caller asks, and always under a `max_live`.
    fn take_or_steal(&mut self, search_all: bool) -> Option<Node> {
        let near = self.take();
        let may_steal = search_all || self.limits.max_live.is_some();
        if near.is_some() || !may_steal || !self.stock.has_cached() {
            return near;
        }
        self.steal_and_pause();
        self.take()
    }

    /// A waiter sees only the depot, as no cache has a quota while anyone waits, unless the barrier was refused.
    fn has_turn(&self, ticket: Option<&Ticket>) -> bool {
        self.semaphore.has_turn(self.stock.depot.len(), ticket)
    }
}
