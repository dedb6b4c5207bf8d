//! The slow path of an acquire.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Waker;
use std::time::{Duration, Instant};

use super::core::Core;
use super::create::Reservation;
use super::{object, release};
use crate::engine::cache::stack::Cache;
use crate::engine::central::admission::{Admitted, Wait};
use crate::engine::local::nesting::{self, Disposal};
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::policy::wait_queue::Waiter;
use crate::engine::sys::sync;
use crate::engine::sys::unwind::Panics;

/// What an acquire does when nothing is idle.
pub enum Otherwise<'a> {
    /// Searches every thread's cache, and then fails.
    Fail,
    /// Creates an object. At `max_live` it blocks the thread, for at most this long.
    Block(Option<Duration>),
    /// Creates an object. At `max_live` it queues the waker.
    Poll(Wait<'a>, &'a Waker),
}

/// Makes an object for a reservation, and gives it its first reset. `None` if that fails.
pub type Create<'a> = &'a mut dyn FnMut(Reservation<'_>) -> Option<Node>;

impl Core {
    /// An object that is ready for a guard: its hooks have run. `create` stands in for the factory.
    #[inline(never)]
    pub fn obtain(&self, mut otherwise: Otherwise<'_>, create: Option<Create<'_>>) -> Option<Node> {
        let own = Panics::finish(|panics| self.own_cache(panics));
        let own = own.as_deref().map(|cache| &**cache);
        let mut admitted = match own.and_then(|own| own.pop(self.id())) {
            Some(node) => Admitted::Idle(node),
            None => self.admit(own, &mut otherwise)?,
        };
        let may_create = !matches!(otherwise, Otherwise::Fail);
        while let Admitted::Idle(node) = admitted {
            match self.check_out(node, true) {
                Ok(node) => return Some(node),
                Err(invalid) => admitted = self.replace_invalid(invalid, own, may_create)?,
            }
        }
        let node = match create {
            Some(create) => create(Reservation(self))?,
            None => Reservation(self).run_factory().0,
        };
        self.central.count(own, Event::Missed);
        self.check_out(node, false).ok()
    }

    /// Runs the hooks of an acquire. Gives the node as an error if `validate` refuses it. A panic destroys the object.
    #[inline]
    fn check_out(&self, mut node: Node, was_idle: bool) -> Result<Node, Node> {
        if !self.has_acquire_hooks {
            return Ok(node);
        }
        let (code, value) = Core::open(&mut node);
        match catch_unwind(AssertUnwindSafe(|| code.check_out(value, was_idle))) {
            Ok(true) => Ok(node),
            Ok(false) => Err(node),
            Err(payload) => {
                Panics::ignore(|panics| {
                    panics.catch(|| release::release_slowly(node, Disposal::Destroy))
                });
                resume_unwind(payload)
            }
        }
    }

    /// Destroys an object that `validate` has refused. Its `max_live` slot is kept meanwhile, so the caller keeps its turn.
    #[cold]
    fn replace_invalid(
        &self,
        invalid: Node,
        own: Option<&Cache>,
        may_create: bool,
    ) -> Option<Admitted> {
        self.central.count_invalid();
        self.central.forget(&invalid);
        let slot = Reservation(self);
        Panics::finish(|panics| object::destroy(invalid, false, panics));
        let idle = self.central.take_replacement(own, !may_create);
        if idle.is_none() && may_create {
            std::mem::forget(slot);
            return Some(Admitted::Create);
        }
        idle.map(Admitted::Idle)
    }

    #[inline]
    fn admit(&self, own: Option<&Cache>, otherwise: &mut Otherwise<'_>) -> Option<Admitted> {
        match otherwise {
            Otherwise::Fail => self.central.take_idle(own).map(Admitted::Idle),
            Otherwise::Block(timeout) => {
                (self.central.admit(own, None)).or_else(|| self.block(own, *timeout))
            }
            Otherwise::Poll(Wait { ticket, waiter }, waker) => {
                let at_once = ticket.is_none().then(|| self.central.admit(own, None));
                at_once.flatten().or_else(|| {
                    nesting::finish_before_waiting(release::dispose);
                    **waiter = Some(Waiter::Task(waker.clone()));
                    self.central.admit(own, Some(Wait { ticket, waiter }))
                })
            }
        }
    }

    #[cold]
    fn block(&self, own: Option<&Cache>, timeout: Option<Duration>) -> Option<Admitted> {
        if !sync::CAN_BLOCK || timeout == Some(Duration::ZERO) {
            return None;
        }
        nesting::finish_before_waiting(release::dispose);
        // A deadline too far off to represent is no deadline.
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let ticket = &mut None;
        loop {
            let waiter = &mut Some(Waiter::Thread(sync::current()));
            if let Some(admitted) = self.central.admit(own, Some(Wait { ticket, waiter })) {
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
