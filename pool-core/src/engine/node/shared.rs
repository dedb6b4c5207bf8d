//! A node with several owners.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::header::{Header, Node};
use crate::engine::sys::sync::AtomicU32;

/// One of the owners that the node's word counts. Dropping it leaks its count.
pub struct SharedNode {
    /// Each clone has a copy, which it only reads through. The last clone's becomes the owner again.
    node: Node,
}

impl SharedNode {
    #[inline]
    pub fn new(mut node: Node) -> Self {
        node.state().clones.write(AtomicU32::new(1));
        Self { node }
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> NonNull<Header> {
        self.node.as_ptr()
    }

    #[inline]
    fn clones(&self) -> &AtomicU32 {
        // SAFETY: `new` wrote this field, and nothing else has the node while a clone lives.
        let state = unsafe { &(*self.node.word()).state };
        // SAFETY: the same.
        unsafe { state.clones.assume_init_ref() }
    }

    /// The node, if this is the only clone.
    #[inline]
    pub fn try_unique(self) -> Result<Node, Self> {
        // `Acquire` orders the other clones' reads before whatever the one owner does next.
        match self.clones().load(Acquire) {
            1 => Ok(self.node),
            _ => Err(self),
        }
    }

    /// Ends this clone. Returns the node if it was the last.
    #[inline]
    pub fn end(self) -> Option<Node> {
        (self.clones().fetch_sub(1, AcqRel) == 1).then_some(self.node)
    }
}

impl Clone for SharedNode {
    #[inline]
    fn clone(&self) -> Self {
        if self.clones().fetch_add(1, Relaxed) > u32::MAX / 2 {
            // Only leaked clones get here, and a wrapped count would release an object that is in use.
            std::process::abort();
        }
        // SAFETY: the count keeps the block alive, and only the last clone gives its `Node` out.
        let node = unsafe { Node::from_raw(self.as_ptr()) };
        Self { node }
    }
}
