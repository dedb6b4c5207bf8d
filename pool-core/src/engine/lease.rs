//! Ownership of an object that is in use: what the guards are made of.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::nesting::{self, Fate};
use super::node::{Header, Node};
use super::panics::Panics;
use super::release::release;

/// Releases its object when dropped, whatever the type. Neither `Send` nor `Sync`.
pub(crate) struct RawLease(NonNull<Header>);

impl RawLease {
    /// A view of the node that must not be used as its owner while the lease lives.
    #[inline(always)]
    fn node(&self) -> Node {
        // SAFETY: the pointer came from a node, and each caller either only reads or ends the lease.
        unsafe { Node::from_ptr(self.0) }
    }

    /// Ends the lease without a release.
    #[inline(always)]
    fn into_node(self) -> Node {
        ManuallyDrop::new(self).returning()
    }

    #[inline(always)]
    fn returning(&mut self) -> Node {
        #[cfg(feature = "track")]
        super::track::set_site(&self.node(), None);
        self.node()
    }

    /// # Safety
    ///
    /// The lease came from a `Lease<T>`.
    pub(crate) unsafe fn typed<T>(self) -> Lease<T> {
        Lease {
            raw: self,
            value: PhantomData,
        }
    }
}

impl Drop for RawLease {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: a lease changes threads only inside a type that demands `T: Send`.
        unsafe { release(self.returning()) }
    }
}

/// The sole owner of a `T` that is in use.
pub(crate) struct Lease<T> {
    raw: RawLease,
    /// Invariant: the object goes back to a pool of exactly `T`.
    value: PhantomData<*mut T>,
}

// SAFETY: the lease owns its `T`, and dropping it moves the `T` to a pool that other threads' objects are in. The
// engine is `Send` and `Sync`.
unsafe impl<T: Send> Send for Lease<T> {}
// SAFETY: a shared lease gives only `&T`.
unsafe impl<T: Send + Sync> Sync for Lease<T> {}

impl<T> Lease<T> {
    /// # Safety
    ///
    /// The node was made for `T`, its pool counts it as in use, and its value may be used on this thread.
    #[inline(always)]
    pub(super) unsafe fn new(node: Node) -> Self {
        Self {
            raw: RawLease(node.as_ptr()),
            value: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> NonNull<T> {
        // SAFETY: the node was made for `T`.
        unsafe { self.raw.node().value() }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> &T {
        // SAFETY: the lease owns the value.
        unsafe { self.as_ptr().as_ref() }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        // SAFETY: the lease owns the value, and is borrowed exclusively.
        unsafe { self.as_ptr().as_mut() }
    }

    #[cfg(feature = "track")]
    pub(crate) fn set_site(&self, site: &'static std::panic::Location<'static>) {
        super::track::set_site(&self.raw.node(), Some(site));
    }

    pub(crate) fn erase(self) -> RawLease {
        self.raw
    }

    pub(crate) fn discard(self) {
        // SAFETY: the node comes from this lease, on this thread.
        unsafe { nesting::dispose(self.raw.into_node(), Fate::Discard) }
    }

    pub(crate) fn detach(self) -> T {
        /// Frees the block after the value has been moved out, which saves a copy of a large value on the stack.
        struct Vacate<T>(NonNull<Header>, PhantomData<T>);

        impl<T> Drop for Vacate<T> {
            fn drop(&mut self) {
                // This may drop the pool's closures, and a panic here would leak the value that is being returned.
                let mut panics = Panics::default();
                // SAFETY: the node was made for `T`, is ours, and keeps its engine alive until it is freed.
                panics.catch(|| unsafe { Node::from_ptr(self.0).free::<T>() });
                panics.dismiss();
            }
        }

        let node = self.raw.into_node();
        let _vacate = Vacate::<T>(node.as_ptr(), PhantomData);
        // A waker's panic is not the caller's, and must not cost it the value.
        let mut panics = Panics::default();
        // SAFETY: the node was made for `T`, and keeps its engine alive. Its value is read once and never dropped.
        unsafe {
            panics.catch(|| node.engine::<T>().as_ref().store.count_detached(&node));
            panics.dismiss();
            node.value::<T>().read()
        }
    }

    #[inline]
    pub(crate) fn share(self) -> SharedLease<T> {
        self.raw.node().start_sharing();
        SharedLease(ManuallyDrop::new(self))
    }
}

/// One of several owners of a `T` that is in use. The node counts them.
pub(crate) struct SharedLease<T>(ManuallyDrop<Lease<T>>);

// SAFETY: as for `Arc`: clones on several threads read the value, and any of them may be the one to release it.
unsafe impl<T: Send + Sync> Send for SharedLease<T> {}

impl<T> SharedLease<T> {
    #[inline(always)]
    pub(crate) fn get(&self) -> &T {
        self.0.get()
    }

    pub(crate) fn try_unique(self) -> Result<Lease<T>, Self> {
        // SAFETY: `share` started the count, and the node is in no list while a clone lives.
        if unsafe { self.0.raw.node().clones().load(Acquire) } != 1 {
            return Err(self);
        }
        // SAFETY: this is the only clone, so no other can appear, and it is not dropped.
        Ok(unsafe { ManuallyDrop::take(&mut ManuallyDrop::new(self).0) })
    }
}

impl<T> Clone for SharedLease<T> {
    #[inline]
    fn clone(&self) -> Self {
        let node = self.0.raw.node();
        // SAFETY: as in `try_unique`.
        if unsafe { node.clones() }.fetch_add(1, Relaxed) > isize::MAX as usize {
            // Only leaked clones get here, and a wrapped count would release an object that is in use.
            std::process::abort();
        }
        // SAFETY: the node was made for `T`, and only the last clone uses its lease as the owner.
        Self(ManuallyDrop::new(unsafe { Lease::new(node) }))
    }
}

impl<T> Drop for SharedLease<T> {
    #[inline]
    fn drop(&mut self) {
        let node = self.0.raw.node();
        // SAFETY: as in `try_unique`.
        let clones = unsafe { node.clones() };
        if clones.fetch_sub(1, Release) == 1 {
            // A load rather than a fence, which ThreadSanitizer would not see.
            clones.load(Acquire);
            // SAFETY: this was the last clone, and the load orders the others' reads before the release.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}
