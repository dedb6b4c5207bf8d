//! An object's heap block: making it, reaching its value, and freeing it.

use std::mem::{MaybeUninit, offset_of};
use std::ptr::NonNull;

use super::core::Core;
use crate::engine::central::eviction::Evicted;
use crate::engine::node::header::{Header, Node};
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::Panics;
use crate::engine::sys::{is_process_exiting, rarely};

/// Dropping it does not drop the value, so `detach` can move that straight out.
#[repr(C)]
pub struct Block<T> {
    header: Header,
    pub value: MaybeUninit<T>,
}

impl<T> Block<T> {
    /// # Safety
    ///
    /// The node's value is a `T`.
    pub unsafe fn of(node: Node) -> Box<Self> {
        // SAFETY: `allocate` leaked this box, and the node that owned it is given up here.
        unsafe { Box::from_raw(node.as_ptr().as_ptr().cast()) }
    }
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
        rarely();
        group.add_one();
    }
    #[cfg(feature = "track")]
    core.sites.insert(node.id(), &node.header().site);
    node
}

/// Removes an object from its pool for good. It keeps its `max_live` permit if the caller is to replace it. Never
/// unwinds, unless `free` does.
///
/// # Safety
///
/// `free` does not store the node, but frees it or returns its block.
#[inline(always)]
pub unsafe fn retire<R>(
    node: Node,
    frees_permit: bool,
    panics: &mut Panics,
    free: impl FnOnce(&Core, Node, &mut Panics) -> R,
) -> R {
    // SAFETY: the object counts in the population until the line below that removes it, and that keeps the pool
    // allocated. After that line, only the last one to be removed uses the reference.
    let core = unsafe { node.pool().cast::<Core>().as_ref() };
    #[cfg(feature = "track")]
    core.sites.remove(node.id());
    let mut with_permit = None;
    if core.central.has_max_live {
        rarely();
        core.central.remove_from_extras(&node);
        with_permit = Some(core.share());
    }
    let result = free(core, node, panics);
    if let Some(group) = &core.central.group {
        rarely();
        group.remove_one();
    }
    if core.central.population.remove_one() {
        let last = core.keep_alive.lock().take();
        // This drops the pool's closures, which may panic.
        panics.catch(|| drop(last));
    }
    // The permit is freed last, so that the population never passes `max_live`.
    if let Some(core) = with_permit {
        rarely();
        if frees_permit {
            core.central.free_permit();
        }
        panics.catch(|| drop(core));
    }
    result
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

/// Destroys each object, whichever of them panics, and returns how many there were. Never unwinds.
pub fn destroy_evicted(mut evicted: Evicted, panics: &mut Panics) -> usize {
    let mut count = 0;
    while let Some(node) = evicted.pop() {
        panics.catch(|| destroy(node, None, true));
        count += 1;
    }
    count
}
