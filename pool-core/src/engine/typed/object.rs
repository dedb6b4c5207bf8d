//! An object's heap block: making it, reaching its value, and freeing it.

use std::mem::{MaybeUninit, offset_of};
use std::ptr::NonNull;

use super::core::Core;
use crate::engine::node::header::{Header, Node};
use crate::engine::sys::unwind::Panics;

#[repr(C)]
struct Block<T> {
    header: Header,
    value: MaybeUninit<T>,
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
        (&raw mut (*block.as_mut_ptr()).value)
            .cast::<T>()
            .write(make());
        let header = NonNull::from(Box::leak(block)).cast::<Header>();
        header.write(Header::new(NonNull::from(core).cast()));
        Node::from_raw(header)
    };
    core.central.population.add_one();
    if let Some(group) = &core.central.group {
        group.add_one();
    }
    #[cfg(feature = "track")]
    core.sites.insert(&node.header().site);
    node
}

/// Frees a block when dropped, but not its value. A value that is being moved out needs no temporary that way.
pub struct Vacated<T>(NonNull<Block<T>>);

impl<T> Vacated<T> {
    /// # Safety
    ///
    /// The node's value is a `T`.
    pub unsafe fn new(node: Node) -> Self {
        Self(node.as_ptr().cast())
    }

    pub fn value(&self) -> *mut T {
        value_of(self.0.cast())
    }
}

impl<T> Drop for Vacated<T> {
    fn drop(&mut self) {
        // SAFETY: `allocate` leaked this box, and the node that owned it is gone.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// An object's hold on its pool, which outlasts its block.
pub struct Hold(NonNull<Core>);

impl Hold {
    /// # Safety
    ///
    /// The node is about to be freed. It is not stored, and this is called for it once.
    #[inline]
    pub unsafe fn take_over(node: &Node) -> Self {
        #[cfg(feature = "track")]
        Core::of(node).sites.remove(&node.header().site);
        Self(node.pool().cast())
    }

    /// The hold that a pool has on itself while it is open.
    ///
    /// # Safety
    ///
    /// The pool has just been closed.
    pub unsafe fn of_open_pool(core: &Core) -> Self {
        Self(NonNull::from(core))
    }

    #[inline]
    fn core(&self) -> &Core {
        // SAFETY: the hold keeps the pool allocated.
        unsafe { self.0.as_ref() }
    }

    /// Gives up the hold. If it was the last, this drops the pool, whose closures may panic. Never unwinds.
    #[inline(always)]
    pub fn end(self, panics: &mut Panics) {
        if self.core().central.population.remove_one() {
            // No other hold is left, so nobody else can have taken this.
            let last = self.core().keep_alive.lock().take();
            panics.catch(|| drop(last));
        }
    }

    /// Like `end`, for an object that is gone. It keeps its `max_live` slot if the caller is to replace it.
    #[inline(always)]
    pub fn end_for_object(self, frees_slot: bool, panics: &mut Panics) {
        let core = self.core();
        if let Some(group) = &core.central.group {
            group.remove_one();
        }
        // The slot is freed last, so that the population never passes `max_live`.
        let with_slot = (frees_slot && core.central.has_max_live).then(|| core.share());
        self.end(panics);
        if let Some(core) = with_slot {
            core.central.free_slot(panics);
            panics.catch(|| drop(core));
        }
    }
}

/// Destroys an object that has been counted. Never unwinds.
#[inline(always)]
pub fn destroy(node: Node, frees_slot: bool, panics: &mut Panics) {
    // SAFETY: `UserCode::destroy` frees the node.
    let hold = unsafe { Hold::take_over(&node) };
    hold.core().code.destroy(node, panics);
    hold.end_for_object(frees_slot, panics);
}
