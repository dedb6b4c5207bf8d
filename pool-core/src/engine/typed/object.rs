//! An object's heap block: making it, reaching its value, and freeing it.

use std::mem::{MaybeUninit, offset_of};
use std::ptr::NonNull;

use super::core::Core;
use crate::engine::central::eviction::Evicted;
use crate::engine::node::header::{Header, Node};
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::{Panics, Payload};
use crate::engine::sys::{is_process_exiting, seldom};

/// Dropping it does not drop the value, so `detach` can move that straight out.
#[repr(C)]
pub struct Block<T> {
    header: Header,
    pub value: MaybeUninit<T>,
}

/// Where the value is, if the block is a `Block<T>`.
#[inline(always)]
pub fn value_of<T>(header: NonNull<Header>) -> *mut T {
    let offset = offset_of!(Block<T>, value);
    header.as_ptr().wrapping_byte_add(offset).cast()
}

/// Writes the result of `make` straight into a new block, which keeps a large value off the stack.
///
/// # Safety
///
/// The pool's objects are of type `T`.
#[inline(always)]
pub unsafe fn allocate<T>(core: &Core, make: impl FnOnce() -> T) -> Node {
    let mut block = Box::<Block<T>>::new_uninit();
    // SAFETY: both places are inside the new block, and aligned. It is then complete, and has no other owner.
    let node = unsafe {
        let value = &raw mut (*block.as_mut_ptr()).value;
        value.cast::<T>().write(make());
        let header = NonNull::from(Box::leak(block)).cast::<Header>();
        header.write(Header::new(NonNull::from(core).cast()));
        Node::from_raw(header)
    };
    core.central.population.add_one();
    if let Some(group) = &core.central.group {
        group.add_one();
    }
    #[cfg(feature = "track")]
    core.sites
        .lock()
        .insert(node.id(), node.header().site.clone());
    node
}

/// Removes an object from its pool for good, and returns its block. It keeps its `max_live` permit if the caller is to
/// replace it. Never unwinds.
///
/// # Safety
///
/// The node's block is a `Block<T>`.
#[inline(always)]
pub unsafe fn retire<T>(node: Node, frees_permit: bool, panics: &mut Panics) -> Box<Block<T>> {
    let id = node.id();
    // SAFETY: the object counts in the population, which keeps the pool allocated until the line that removes it.
    let core = unsafe { node.pool().cast::<Core>().as_ref() };
    // SAFETY: `allocate` leaked this box, and the node that owned it is not used again.
    let block = unsafe { Box::from_raw(node.as_ptr().as_ptr().cast()) };
    #[cfg(feature = "track")]
    core.sites.lock().remove(&id);
    let with_permit = seldom(core.central.has_max_live && frees_permit).then(|| core.share());
    if let Some(group) = &core.central.group {
        group.remove_one();
    }
    // From here on another thread may end the pool, so `core` is used again only for its last object.
    if core.central.population.remove_one() {
        let last = core.keep_alive.lock().take();
        // This drops the pool's closures, which may panic.
        panics.catch(|| drop(last));
    }
    // The permit is freed last, so that the population never passes `max_live`.
    if let Some(core) = with_permit {
        core.central.free_permit(Some(id));
        panics.catch(|| drop(core));
    }
    block
}

/// Destroys an object, and counts it as the `event` unless the caller has counted it. Then it passes on the first panic.
#[inline(always)]
pub fn destroy(node: Node, event: Option<Event>, frees_permit: bool) {
    let destroy = Core::of(&node).destroy;
    if !is_process_exiting() {
        // SAFETY: the function is of this node's pool.
        unsafe { destroy(node, event, frees_permit) };
    }
}

/// Destroys an object whose first reset or whose hook has panicked in an acquire, and passes that panic on.
#[cold]
pub fn destroy_and_resume(node: Node, event: Event, payload: Payload) -> ! {
    Panics::default().catch(|| destroy(node, Some(event), true));
    std::panic::resume_unwind(payload)
}

/// Destroys each object, whichever of them panics, and returns how many there were. Never unwinds.
pub fn destroy_evicted(mut evicted: Evicted, panics: &mut Panics) -> usize {
    let mut count = 0;
    while let Some(node) = evicted.pop() {
        panics.catch(|| destroy(node, None, true));
        count += 1;
    }
    count
}
