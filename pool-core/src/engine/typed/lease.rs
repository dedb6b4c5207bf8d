//! Ownership of an object that is in use: what the guards are made of.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use super::core::Core;
use super::object::{self, value_of};
use super::release::release_slowly;
use crate::engine::local::nesting::Disposal;
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::sys::{seldom, unwind::Panics};

/// Releases its object when dropped, whatever the type. Neither `Send` nor `Sync`.
pub struct RawLease(ManuallyDrop<Node>);

impl RawLease {
    #[inline(always)]
    pub(super) fn new(node: Node) -> Self {
        Self(ManuallyDrop::new(node))
    }

    /// Ends the lease without a release.
    #[inline(always)]
    pub(super) fn into_node(self) -> Node {
        // SAFETY: the lease is not dropped, so the node is taken once.
        unsafe { ManuallyDrop::take(&mut ManuallyDrop::new(self).0) }
    }

    /// # Safety
    ///
    /// The node's value is a `T`.
    #[inline(always)]
    pub unsafe fn typed<T>(self) -> Lease<T> {
        Lease {
            raw: self,
            value: PhantomData,
        }
    }
}

impl Drop for RawLease {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the lease is not used again.
        let node = unsafe { ManuallyDrop::take(&mut self.0) };
        #[cfg(feature = "track")]
        node.header().site.store(None);
        // With a single call, this is small enough to be inlined in landing pads too, so a guard can stay in a register.
        let release = match std::thread::panicking() {
            true => release_in_panic,
            false => Core::of(&node).release,
        };
        // SAFETY: the function is safe, or is of this node's pool.
        unsafe { release(node) }
    }
}

/// A panic that began after the acquire may have left the object half-updated. An earlier one has not touched it.
#[cold]
fn release_in_panic(mut node: Node) {
    match node.state().acquired_in_panic {
        true => release_slowly(node, Disposal::Recycle),
        false => release_slowly(node, Disposal::Destroy),
    }
}

/// The sole owner of a `T` that is in use.
pub struct Lease<T> {
    /// Its node's value is a `T`.
    raw: RawLease,
    /// Invariant: the object goes back to a pool of exactly `T`.
    value: PhantomData<*mut T>,
}

// SAFETY: the lease owns its `T`, and uses its pool as a `Handle<T>` does, which is `Send` if `T` is.
unsafe impl<T: Send> Send for Lease<T> {}
// SAFETY: a shared lease gives only `&T`.
unsafe impl<T: Send + Sync> Sync for Lease<T> {}

impl<T> Lease<T> {
    /// # Safety
    ///
    /// The node's value is a `T`.
    #[inline(always)]
    pub(super) unsafe fn new(mut node: Node) -> Self {
        let is_panicking = std::thread::panicking();
        // Writing at every acquire would slow a thread whose object shares a cache line with this header.
        if seldom(node.state().acquired_in_panic != is_panicking) {
            node.state().acquired_in_panic = is_panicking;
        }
        // SAFETY: the caller vouches for the type.
        unsafe { RawLease::new(node).typed() }
    }

    #[inline(always)]
    pub fn get(&self) -> &T {
        // SAFETY: the lease owns the value.
        unsafe { &*value_of(self.raw.0.as_ptr()) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        // SAFETY: the lease owns the value, and is borrowed exclusively.
        unsafe { &mut *value_of(self.raw.0.as_ptr()) }
    }

    #[cfg(feature = "track")]
    pub fn set_site(&self, site: &'static std::panic::Location<'static>) {
        self.raw.0.header().site.store(Some(site));
    }

    /// Replaces the value by a new one from the pool's factory, and leaves the reset to the caller.
    #[cfg(feature = "serde-impls")]
    pub fn recreate(&mut self) {
        let (code, value) = Core::code_and_value(&mut self.raw.0);
        code.recreate(value);
    }

    pub fn erase(self) -> RawLease {
        self.raw
    }

    pub fn discard(self) {
        #[cfg(feature = "track")]
        self.raw.0.header().site.store(None);
        release_slowly(self.raw.into_node(), Disposal::Discard);
    }

    /// Drops `unused` while a panic would still release the lease. Rust leaks a return value if a later drop panics.
    #[inline(always)]
    pub fn after_dropping(self, unused: impl Sized) -> Self {
        drop(unused);
        self
    }

    pub fn detach(self) -> T {
        let node = self.raw.into_node();
        Core::of(&node).count(Event::Detached);
        // The panic of the pool's closures is not the caller's, and must not cost it the value.
        let panics = &mut Panics::default();
        // SAFETY: the value is a `T`, which is read once, and then the block is freed.
        unsafe {
            object::retire::<T>(node, true, panics)
                .value
                .assume_init_read()
        }
    }
}
