//! Taking away the room that an object's uses do not need. It takes no lock.

use std::sync::atomic::Ordering::Relaxed;

use super::core::Core;
use crate::engine::cache::stack::Cache;
use crate::engine::node::header::{Growth, Node, Stage};
use crate::engine::policy::options::Trimming;
use crate::engine::policy::stats::Event;
use crate::engine::policy::trim::{Usage, small_limit};
use crate::engine::sys::unwind::Panics;

/// Returns the heap that the object has afterwards, or what to count it as if it must go. Never unwinds.
pub fn trim(
    node: &mut Node,
    usage: Usage,
    own: &Cache,
    panics: &mut Panics,
) -> Result<usize, Event> {
    let core = Core::of(node);
    // This comes after the cache's visit, so that a `max_object_bytes` that was just lowered holds for the warm path too.
    if core.central.refuses(usage.heap) {
        own.clamp_routine_heap(0, 0);
        return Err(Event::Rejected);
    }
    let initial_heap = core.initial_heap.load(Relaxed);
    let live = core.central.population.live();
    let replaces = core.central.trims_by(Trimming::Replace);
    let small = match core.central.trims_by(Trimming::Off) {
        true => usize::MAX,
        false => initial_heap.saturating_add(small_limit(live)),
    };
    let mut trimmer = own.trimmer.borrow_mut();
    trimmer.catch_up(own.pushes());
    let keeps = if usage.heap <= small {
        trimmer.note_small_use();
        true
    } else {
        let growth = &mut node.state().growth;
        trimmer.keeps(growth, usage.used, usage.heap - small, live, replaces)
    };
    // The warm path may push objects as large as the largest that came here. Outside a pass, they must also be small.
    if trimmer.pass == 0 {
        own.clamp_routine_heap(usage.heap, small);
    } else {
        own.clamp_routine_heap(usage.heap, usize::MAX);
        let end_of_pass = own.pushes() + 1 + u64::from(trimmer.pass);
        own.next_check.set(own.next_check.get().min(end_of_pass));
    }
    if keeps {
        return Ok(usage.heap);
    } else if replaces {
        return Err(Event::Trimmed);
    }
    // The user's code may release other objects of this pool.
    drop(trimmer);
    let (code, value) = Core::code_and_value(node);
    let trimmed = panics.catch(|| code.trim(value, initial_heap));
    let heap = trimmed.ok_or(Event::Discarded)?;
    let left = heap.saturating_sub(small);
    node.state().growth = Growth {
        left_bits: (usize::BITS - left.leading_zeros()).min(usize::BITS - 1) as u8,
        stage: Stage::Shrunk,
    };
    // Some room, such as a hash table's, may survive a trim. A plain pool can replace the object.
    if left > 0 && Core::of(node).is_plain {
        Err(Event::Trimmed)
    } else {
        Ok(heap)
    }
}
