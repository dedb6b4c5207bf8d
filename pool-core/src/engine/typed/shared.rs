//! An object that is in use, and has several owners.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::lease::{Lease, RawLease};
use super::object::value_of;
use crate::engine::node::header::{Header, Node};
use crate::engine::sys::sync::AtomicU32;

/// One of the owners that a node counts. The last of them makes a lease of it again.
pub struct SharedLease<T> {
    /// It came from a `Lease<T>`.
    header: NonNull<Header>,
    value: PhantomData<*mut T>,
}

// SAFETY: as for `Arc`: clones on several threads read the value, and any of them may be the one to release it.
unsafe impl<T: Send + Sync> Send for SharedLease<T> {}
// SAFETY: as for `Send`, since a reference can be cloned.
unsafe impl<T: Send + Sync> Sync for SharedLease<T> {}

impl<T> SharedLease<T> {
    #[inline]
    pub fn new(lease: Lease<T>) -> Self {
        let mut node = lease.erase().into_node();
        node.state().clones = AtomicU32::new(1);
        Self {
            header: node.as_ptr(),
            value: PhantomData,
        }
    }

    #[inline(always)]
    pub fn get(&self) -> &T {
        // SAFETY: the value lives, and is only read, for as long as any clone does.
        unsafe { &*value_of(self.header) }
    }

    #[inline]
    fn clones(&self) -> &AtomicU32 {
        // SAFETY: while a clone lives, so does the block, and no `Node` or list has it. So its word is a `state`.
        unsafe { &(&*self.header.as_ref().word.get()).state.clones }
    }

    pub fn try_unique(self) -> Result<Lease<T>, Self> {
        // `Acquire` orders the other clones' reads before whatever the one owner does next.
        if self.clones().load(Acquire) > 1 {
            return Err(self);
        }
        let header = std::mem::ManuallyDrop::new(self).header;
        // SAFETY: this was the only clone, and came from a `Lease<T>`.
        Ok(unsafe { RawLease::new(Node::from_raw(header)).typed() })
    }
}

impl<T> Clone for SharedLease<T> {
    #[inline]
    fn clone(&self) -> Self {
        if self.clones().fetch_add(1, Relaxed) > u32::MAX / 2 {
            // Only leaked clones get here, and a wrapped count would release an object that is in use.
            std::process::abort();
        }
        Self { ..*self }
    }
}

impl<T> Drop for SharedLease<T> {
    #[inline]
    fn drop(&mut self) {
        if self.clones().fetch_sub(1, AcqRel) == 1 {
            // SAFETY: this was the last clone, so the node has no other owner.
            drop(RawLease::new(unsafe { Node::from_raw(self.header) }));
        }
    }
}
