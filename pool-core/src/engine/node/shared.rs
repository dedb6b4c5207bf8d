//! A node with several owners.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::header::{Header, Node};
use crate::engine::sys::sync::AtomicUsize;

/// What one clone adds to the count. The bit below it keeps [`Node::was_acquired_in_panic`].
const CLONE: usize = 2;

/// One of the owners that the node's word counts. Dropping it leaks its count.
pub struct SharedNode {
    /// Each clone has a copy, which it only reads through. The last clone's becomes the owner again.
    node: Node,
}

impl SharedNode {
    #[inline]
    pub fn new(node: Node) -> Self {
        let count = AtomicUsize::new(CLONE + usize::from(node.was_acquired_in_panic()));
        // SAFETY: the node is ours, so its word is too.
        unsafe { (*node.word()).clones = ManuallyDrop::new(count) };
        Self { node }
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> NonNull<Header> {
        self.node.as_ptr()
    }

    #[inline]
    fn clones(&self) -> &AtomicUsize {
        // SAFETY: `new` wrote this field, and nothing else has the node while a clone lives.
        unsafe { &(*self.node.word()).clones }
    }

    /// The node, if this is the only clone.
    #[inline]
    pub fn try_unique(self) -> Result<Node, Self> {
        match self.clones().load(Relaxed) / CLONE {
            1 => Ok(self.into_last()),
            _ => Err(self),
        }
    }

    /// Ends this clone. Returns the node if it was the last.
    #[inline]
    pub fn end(self) -> Option<Node> {
        (self.clones().fetch_sub(CLONE, Release) / CLONE == 1).then(|| self.into_last())
    }

    #[inline]
    fn into_last(mut self) -> Node {
        // `Acquire` orders the other clones' reads before whatever the one owner does next.
        let count = self.clones().load(Acquire);
        self.node.set_acquired_in_panic(count % CLONE == 1);
        self.node
    }
}

impl Clone for SharedNode {
    #[inline]
    fn clone(&self) -> Self {
        if self.clones().fetch_add(CLONE, Relaxed) > isize::MAX as usize {
            // Only leaked clones get here, and a wrapped count would release an object that is in use.
            std::process::abort();
        }
        // SAFETY: the count keeps the block alive, and only the last clone gives its `Node` out.
        let node = unsafe { Node::from_raw(self.as_ptr()) };
        Self { node }
    }
}
