//! The slow path of a release. A function that is given `panics` never unwinds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::core::Core;
use super::{decay, object, trimming};
use crate::engine::local::nesting::{self, Disposal};
use crate::engine::node::header::Node;
use crate::engine::policy::quota::LARGEST_CACHE;
use crate::engine::policy::stats::Event;
use crate::engine::policy::trim::Usage;
use crate::engine::sys::is_process_exiting;
use crate::engine::sys::unwind::{Panics, Payload};

/// The most attempts to store one object. A pool may have two budgets, and other threads may take the room first.
const MOST_ATTEMPTS: usize = 4;

/// What a reset came to: a reusable object, one that must go and be counted as this, or a panic.
pub type Outcome = Result<Result<Usage, Event>, Payload>;

/// The rest of a release whose reset went well, but whose push failed. It saves a full pool the general path.
#[cold]
#[inline(never)]
pub fn finish_push(node: Node, usage: Usage) {
    match Core::of(&node).central.refuses(usage.heap) {
        true => object::destroy(node, Some(Event::Rejected), true),
        false => finish_release(node, Ok(Ok(usage))),
    }
}

/// The rest of a release that left the warm path after its reset: it keeps or destroys the object.
#[cold]
#[inline(never)]
pub fn finish_release(node: Node, outcome: Outcome) {
    if is_process_exiting() {
        return;
    }
    nesting::nested(dispose, |panics| {
        let stored = match outcome {
            Ok(Ok(usage)) => keep(node, usage, panics),
            Ok(Err(event)) => Err((node, event)),
            Err(payload) => {
                panics.keep(payload);
                Err((node, Event::Discarded))
            }
        };
        if let Err((node, event)) = stored {
            panics.catch(|| object::destroy(node, Some(event), true));
        }
    });
}

/// All of a release, for an object that cannot take the warm path.
#[inline]
pub fn release_slowly(node: Node, disposal: Disposal) {
    match nesting::is_too_deep() {
        true => nesting::defer(node, disposal),
        false => dispose(node, disposal),
    }
}

/// The same at any depth.
#[inline]
pub fn dispose(mut node: Node, disposal: Disposal) {
    let may_stay = match disposal {
        Disposal::Recycle => true,
        Disposal::Discard if Core::of(&node).has_release_hooks => false,
        _ => return object::destroy(node, Some(Event::Discarded), true),
    };
    let (code, value) = Core::code_and_value(&mut node);
    let check_in = AssertUnwindSafe(|| code.check_in(value, may_stay));
    // `finish_release` also finishes any releases that this defers.
    let (outcome, _) = nesting::one_level_deeper(|| catch_unwind(check_in));
    finish_release(node, outcome);
}

/// Does the thread's share of decay, trims the object, and puts it into the thread's cache or else gives it to the pool.
fn keep(mut node: Node, usage: Usage, panics: &mut Panics) -> Result<(), (Node, Event)> {
    let own = Core::of(&node).own_cache();
    let mut heap = usage.heap;
    if let Some(own) = own {
        if own.pushes() < own.next_check.get() {
            // This release may not end in a push, so it brings the next check nearer by itself.
            own.next_check.set(own.next_check.get() - 1);
        } else {
            own.next_check.set(own.pushes() + decay::look(panics));
        }
        match trimming::trim(&mut node, usage, &own, panics) {
            Ok(left) => heap = left,
            Err(event) => return Err((node, event)),
        }
        let central = &Core::of(&node).central;
        if heap as u64 <= LARGEST_CACHE.bytes && !central.refuses(heap) {
            let size = central.object_size;
            let Err(refused) = own.push(node, size + heap) else {
                // The trimmer has seen this one already.
                own.trimmer.borrow_mut().pushes_seen += 1;
                return Ok(());
            };
            node = refused;
        }
    }
    // Once the object is stored, another thread may destroy it and so end the pool.
    let core = Core::of(&node).share();
    let stored = core.store(node, heap, false, panics);
    // This may have become the last reference to the pool, whose closures have destructors.
    panics.catch(|| drop(core));
    stored.map_err(|node| (node, Event::Rejected))
}

impl Core {
    /// Makes an object idle under the pool's lock. If a shared budget is full, asks that to make room.
    pub(super) fn store(
        &self,
        mut node: Node,
        heap: usize,
        is_new: bool,
        panics: &mut Panics,
    ) -> Result<(), Node> {
        for _ in 0..MOST_ATTEMPTS {
            node = match self.central.store(node, heap, is_new, || decay::join(self)) {
                Ok(()) => return Ok(()),
                Err((node, Some((budget, request)))) if budget.make_room(request, panics) => node,
                Err((node, _)) => return Err(node),
            };
        }
        Err(node)
    }
}
