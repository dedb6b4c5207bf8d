//! The slow path of an acquire.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::core::Core;
use super::{object, release};
use crate::engine::central::admission::Admitted;
use crate::engine::local::{nesting, table};
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::policy::wait_queue::{Ticket, Waiter};
use crate::engine::sys::sync;
use crate::engine::sys::unwind::Panics;

pub const CANNOT_BLOCK: &str = "the pool is at its max_live, and this target cannot block; use `try_acquire` or `acquire_async`";

/// What an acquire does when its own cache and the depot are empty.
pub enum Otherwise<'a> {
    /// Searches every thread's cache, and then fails.
    StealOrFail,
    /// Creates an object. With a `max_live` it steals first, and at the limit blocks the thread for at most this long.
    Block(Option<Duration>),
    /// The same, but at the limit it queues the waker, and leaves a ticket for the task to poll with or give back.
    Poll(&'a mut Option<Ticket>, &'a Waker),
}

impl Core {
    /// For an acquire whose warm path found nothing.
    #[cold]
    pub(super) fn obtain_after_miss(&self) -> Node {
        match self.can_skip_lock() {
            true => self.code.create(self, None, true).0,
            false => self.obtain_blocking(None),
        }
    }

    /// The warm path may have `popped` an object whose hooks must still run, or have tried the cache of another pool.
    #[cold]
    #[inline(never)]
    pub(super) fn obtain_blocking(&self, popped: Option<Node>) -> Node {
        let popped = popped.or_else(|| table::pop(self.id()));
        let node = self.obtain(popped, Otherwise::Block(None));
        node.expect(CANNOT_BLOCK)
    }

    /// An object that is ready for a guard.
    #[inline]
    pub(super) fn obtain(&self, popped: Option<Node>, otherwise: Otherwise<'_>) -> Option<Node> {
        Some(match self.find(popped, otherwise)? {
            Admitted::Idle(node) => node,
            Admitted::Create => self.code.create(self, None, true).0,
        })
    }

    /// An idle object whose hooks have run, or else the right to create one. It first tries what the caller has `popped`.
    #[inline(always)]
    pub(super) fn find(&self, popped: Option<Node>, otherwise: Otherwise<'_>) -> Option<Admitted> {
        let may_create = !matches!(otherwise, Otherwise::StealOrFail);
        let mut admitted = match popped {
            Some(node) => Admitted::Idle(node),
            None => self.admit(otherwise)?,
        };
        while let Admitted::Idle(mut node) = admitted {
            assert!(node.pool_id() == self.id());
            let (code, value) = Core::code_and_value(&mut node);
            let check_out = || !self.has_acquire_hooks || code.check_out(value);
            match catch_unwind(AssertUnwindSafe(check_out)) {
                Ok(true) => return Some(Admitted::Idle(node)),
                Ok(false) => admitted = self.replace_invalid(node, may_create)?,
                Err(payload) => object::destroy_and_resume(node, Event::Discarded, payload),
            }
        }
        Some(Admitted::Create)
    }

    #[inline(always)]
    fn can_skip_lock(&self) -> bool {
        self.central.has_nothing_to_offer.load(Relaxed) && self.favourite.is_empty(self.id())
    }

    /// Destroys an object that `validate` has refused. Its `max_live` permit is kept meanwhile, so the caller keeps
    /// its turn. An idle replacement has a permit of its own.
    #[cold]
    fn replace_invalid(&self, invalid: Node, may_create: bool) -> Option<Admitted> {
        self.central.count_invalid();
        let permit = self.permit();
        object::destroy(invalid, None, false);
        let idle = self.central.take_replacement(!may_create);
        if idle.is_none() && may_create {
            std::mem::forget(permit);
            return Some(Admitted::Create);
        }
        idle.map(Admitted::Idle)
    }

    /// Pops from the thread's cache, after creating or renewing that if need be. Failing that, asks the pool.
    #[inline(never)]
    fn admit(&self, otherwise: Otherwise<'_>) -> Option<Admitted> {
        if let Some(node) = self.own_cache().and_then(|own| own.pop(self.id())) {
            return Some(Admitted::Idle(node));
        }
        // Most acquires need not wait, and so need no clone of their waker or thread.
        let at_once = |ticket: &mut _| self.central.admit(ticket, &mut None);
        match otherwise {
            Otherwise::StealOrFail => self.central.take_idle().map(Admitted::Idle),
            _ if self.can_skip_lock() => Some(Admitted::Create),
            Otherwise::Block(timeout) => at_once(&mut None).or_else(|| self.block(timeout)),
            Otherwise::Poll(ticket, waker) => {
                at_once(ticket).or_else(|| self.queue(ticket, || Waiter::Task(waker.clone())))
            }
        }
    }

    /// Joins the queue for `max_live` or stays in it, unless the caller's turn has come.
    #[cold]
    fn queue(&self, ticket: &mut Option<Ticket>, waiter: impl Fn() -> Waiter) -> Option<Admitted> {
        nesting::finish_before_waiting(release::dispose);
        let mut waiter = Some(waiter());
        let admitted = self.central.admit(ticket, &mut waiter)?;
        // A waker's destructor must not cost the caller its turn.
        Panics::default().catch(|| drop(waiter));
        Some(admitted)
    }

    #[cold]
    fn block(&self, timeout: Option<Duration>) -> Option<Admitted> {
        if !sync::CAN_BLOCK || timeout == Some(Duration::ZERO) {
            return None;
        }
        // A deadline too far off to represent is no deadline.
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let ticket = &mut None;
        loop {
            if let Some(admitted) = self.queue(ticket, || Waiter::Thread(sync::current())) {
                return Some(admitted);
            }
            match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
                None => sync::park(),
                Some(Duration::ZERO) => {
                    self.central.leave_queue(ticket.take()?);
                    return None;
                }
                Some(left) => std::thread::park_timeout(left),
            }
        }
    }
}
