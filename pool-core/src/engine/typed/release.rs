//! The slow path of a release. A function that is given `panics` never unwinds.

use super::core::Core;
use super::object;
use crate::engine::cache::stack::Cache;
use crate::engine::central::storing::{Origin, Refusal};
use crate::engine::local::nesting::{self, Disposal};
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::sys::process;
use crate::engine::sys::unwind::{Panics, Payload};

/// How often an object asks its budgets for room. There may be two, and other threads may take the room first.
const MOST_REQUESTS: usize = 4;

/// What a reset came to: the heap bytes of a reusable object, nothing, or a panic.
pub type Outcome = Result<Option<usize>, Payload>;

/// The rest of a release that left the warm path after its reset.
#[cold]
#[inline(never)]
pub fn finish_release(node: Node, reset: Outcome) {
    nesting::nested(dispose, |panics| {
        let reset = reset.map_err(|payload| panics.keep(payload));
        let heap_bytes = reset.map_or(Err(Event::Discarded), |it| it.ok_or(Event::Rejected));
        keep_or_destroy(node, heap_bytes, panics);
    });
}

/// All of a release, for an object that cannot take the warm path.
#[inline(never)]
pub fn release_slowly(node: Node, disposal: Disposal) {
    if nesting::is_too_deep() {
        nesting::defer(node, disposal);
    } else {
        nesting::nested(dispose, |panics| dispose(node, disposal, panics));
    }
}

/// Runs the user's part of a release, and then keeps or destroys the object.
#[inline(always)]
pub fn dispose(mut node: Node, disposal: Disposal, panics: &mut Panics) {
    let (code, value) = Core::open(&mut node);
    let may_stay = disposal == Disposal::Recycle;
    let runs_code = may_stay || disposal == Disposal::Discard && value.core.has_release_hooks;
    let checked_in = runs_code.then(|| panics.catch(|| code.check_in(value, may_stay)));
    let heap_bytes = match checked_in.flatten() {
        Some(heap_bytes) if may_stay => heap_bytes.ok_or(Event::Rejected),
        _ => Err(Event::Discarded),
    };
    keep_or_destroy(node, heap_bytes, panics);
}

/// `heap_bytes` is an error if the object must go, and then says what to count it as.
#[inline(always)]
fn keep_or_destroy(node: Node, heap_bytes: Result<usize, Event>, panics: &mut Panics) {
    if process::is_exiting() {
        return;
    }
    let stored = match heap_bytes {
        Ok(heap) if Core::of(&node).central.is_too_full_for(heap) => Err((node, Event::Rejected)),
        Ok(heap) => push_or_store(node, heap, panics),
        Err(event) => Err((node, event)),
    };
    if let Err((node, event)) = stored {
        let core = Core::of(&node);
        if !core.favourite.count(core.id(), event) {
            core.count_slowly(event, panics);
        }
        core.central.forget(&node);
        object::destroy(node, true, panics);
    }
}

#[inline(never)]
fn push_or_store(
    mut node: Node,
    heap_bytes: usize,
    panics: &mut Panics,
) -> Result<(), (Node, Event)> {
    let own = Core::of(&node).own_cache(panics);
    let own = own.as_deref().map(|cache| &**cache);
    if let Some(own) = own {
        let size = Core::of(&node).central.object_size;
        match own.push(node, size, heap_bytes) {
            Ok(()) => return Ok(()),
            Err(refused) => node = refused,
        }
    }
    // Once the object is stored, another thread may destroy it and so end the pool.
    let core = Core::of(&node).share();
    let stored = core.store(own, node, heap_bytes, Origin::Guard, panics);
    // This may have become the last reference to the pool, whose closures have destructors.
    panics.catch(|| drop(core));
    stored
}

impl Core {
    /// Makes an object idle under the pool's lock. If a shared budget is full, asks that to make room.
    pub fn store(
        &self,
        own: Option<&Cache>,
        mut node: Node,
        heap_bytes: usize,
        mut origin: Origin,
        panics: &mut Panics,
    ) -> Result<(), (Node, Event)> {
        for _ in 0..MOST_REQUESTS {
            let shortage;
            (node, shortage) = match self.central.store(own, node, heap_bytes, origin, panics) {
                Ok(()) => return Ok(()),
                Err((node, Refusal::Final(event))) => return Err((node, event)),
                Err((node, Refusal::Shortage(shortage))) => (node, shortage),
            };
            if !shortage
                .budget
                .make_room(shortage.needed, Some(self.id()), panics)
            {
                break;
            }
            if origin == Origin::Guard {
                origin = Origin::GuardAgain;
            }
        }
        Err((node, Event::Rejected))
    }
}
