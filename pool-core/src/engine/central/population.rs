//! Objects joining the pool, coming back to it, and leaving it.

use std::sync::Arc;

use super::budget::Budget;
use super::caller::Caller;
use super::eviction::Evicted;
use super::state::{Central, State};
use crate::engine::cache::magazine::Idle;
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::semaphore::Semaphore;
use crate::engine::sys::unwind::Panics;

/// What has become of an object that is offered to the pool.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// It is reset, and may stay if the limits allow.
    Keep { size: usize, heap_bytes: usize },
    /// By `keep_if`.
    Rejected,
    /// By request, or by a panic.
    Discarded,
}

/// An object that is offered to the pool.
#[derive(Clone, Copy)]
pub struct Offer {
    pub verdict: Verdict,
    /// It was made to be idle, and has a reservation. Otherwise it comes from a guard.
    pub is_new: bool,
    /// Whether a budget that has no room for it may still be asked to make some.
    pub may_ask: bool,
    /// It has been offered before, and lacked only credit.
    pub is_repeated: bool,
}

pub enum Answer {
    Kept,
    Refused(Evicted),
    /// Nothing has been counted. The caller asks the budget to make room for the amount, and offers the node again.
    NoCredit(Node, Arc<Budget>, Amount),
}

enum Refusal {
    Discarded,
    Rejected,
    Trimmed,
    NoCredit(Arc<Budget>, u64),
}

impl Central {
    pub fn offer(
        &self,
        caller: Caller<'_>,
        node: Node,
        offer: Offer,
        panics: &mut Panics,
    ) -> Answer {
        let mut state = self.lock();
        let judgement = state.judge(caller, &node, offer);
        if let (Err(Refusal::NoCredit(budget, bytes)), true) = (&judgement, offer.may_ask) {
            return Answer::NoCredit(node, Arc::clone(budget), Amount::new(1, *bytes));
        }
        if offer.is_new {
            state.count_created();
        } else {
            state.releases_under_lock += 1;
        }
        match judgement {
            Ok(bytes) if offer.is_new => state.depot.push(Idle { node, bytes }),
            Ok(bytes) => state.put(caller, Idle { node, bytes }),
            Err(refusal) => {
                state.count_refusal(&refusal, offer);
                return Answer::Refused(state.evict_one(caller, node));
            }
        }
        self.unlock_and_wake(state, panics);
        Answer::Kept
    }

    /// Counts a new object that goes straight to a guard, and ends its reservation.
    pub fn count_miss(&self, heap_bytes: usize) {
        let mut state = self.lock();
        state.note_newborn(heap_bytes);
        state.count_created();
        state.counters.misses += 1;
    }

    /// Evicts an object that was taken for an acquire, and is not handed out after all.
    pub fn reject_idle(&self, caller: Caller<'_>, node: Node) -> Evicted {
        let mut state = self.lock();
        state.counters.rejected += 1;
        // A snapshot meanwhile has taken it for acquired. If there was none, the next one corrects this.
        state.counters.acquired = state.counters.acquired.saturating_sub(1);
        state.evict_one(caller, node)
    }

    pub fn count_attached(&self, caller: Caller<'_>, node: &Node) {
        let mut state = self.lock();
        let live = state.live();
        state.counters.attached += 1;
        state.grow();
        if let Some(semaphore) = &mut state.semaphore {
            semaphore.attach(node.id(), live);
            if semaphore.watches_releases() {
                state.steal_all(caller);
            }
        }
    }

    pub fn count_detached(&self, node: &Node, panics: &mut Panics) {
        let mut state = self.lock();
        state.counters.detached += 1;
        state.forget(node.id());
        self.unlock_and_wake(state, panics);
    }
}

impl State {
    /// The object's bytes, if it may be idle.
    fn judge(&mut self, caller: Caller<'_>, node: &Node, offer: Offer) -> Result<u64, Refusal> {
        let (size, heap_bytes) = match offer.verdict {
            Verdict::Keep { size, heap_bytes } => (size, heap_bytes),
            Verdict::Rejected => return Err(Refusal::Rejected),
            Verdict::Discarded => return Err(Refusal::Discarded),
        };
        let is_extra = |semaphore: &Semaphore| semaphore.is_extra(node.id());
        if !self.limits.allows_object(heap_bytes) || self.semaphore.as_deref().is_some_and(is_extra)
        {
            return Err(Refusal::Rejected);
        }
        if offer.is_new {
            self.note_newborn(heap_bytes);
        } else if !offer.is_repeated && self.trims(caller, node.id(), heap_bytes) {
            return Err(Refusal::Trimmed);
        }
        let bytes = Amount::bytes_of(size, heap_bytes);
        if !self.has_space(caller, bytes) {
            return Err(Refusal::Rejected);
        }
        let credit = self.find_credit(caller, bytes);
        credit.map_err(|budget| Refusal::NoCredit(budget, bytes))?;
        Ok(bytes)
    }

    fn count_refusal(&mut self, refusal: &Refusal, offer: Offer) {
        if let Refusal::NoCredit(budget, bytes) = refusal {
            budget.ledger().note_refusal(*bytes);
        }
        match refusal {
            Refusal::Rejected | Refusal::NoCredit(..) if !offer.is_new => {
                self.counters.rejected += 1
            }
            Refusal::Trimmed => self.counters.trimmed += 1,
            _ => {}
        }
    }

    fn count_created(&mut self) {
        self.counters.created += 1;
        self.grow();
        if let Some(semaphore) = &mut self.semaphore {
            semaphore.end_creation();
        }
    }

    /// Makes all the room that a new object can need, so that a warm pool allocates nothing.
    fn grow(&mut self) {
        self.counters.peak = self.counters.peak.max(self.live() as u64);
        self.depot.reserve(self.live());
        self.caches.grow_to(self.sizing().slots());
    }
}
