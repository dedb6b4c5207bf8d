//! The warm path of an acquire, and the typed ways into its [slow path](super::obtain).

use super::handle::Handle;
use super::hooks::Favourite;
use super::lease::Lease;
use super::object;
use super::obtain::{CANNOT_BLOCK, Otherwise};
use crate::engine::central::admission::Admitted;
use crate::engine::local::table;
use crate::engine::node::header::Node;

impl<T: 'static> Handle<T> {
    /// The warm path is a pop from the thread's favourite cache. Waits at `max_live` for as long as it takes.
    #[inline(always)]
    pub fn acquire(&self) -> Lease<T> {
        let node = match Favourite::of::<T>(0).pop(self.id()) {
            Some(node) if !self.has_acquire_hooks => node,
            Some(node) => self.obtain_blocking(Some(node)),
            None => self.obtain_after_miss(),
        };
        // SAFETY: the cache or `find` has checked that the node is this pool's, or the pool's code has made it.
        unsafe { Lease::new(node) }
    }

    /// The warm path alone.
    #[inline(always)]
    pub fn acquire_warm(&self, favourite: Favourite) -> Option<Lease<T>> {
        if self.has_acquire_hooks {
            return None;
        }
        let node = favourite.pop(self.id())?;
        // SAFETY: the cache has checked that the node is this pool's.
        Some(unsafe { Lease::new(node) })
    }

    #[inline(always)]
    pub fn acquire_or(&self, otherwise: Otherwise<'_>) -> Option<Lease<T>> {
        let warm = self.acquire_warm(Favourite::of::<T>(0));
        warm.or_else(|| Some(self.lease(self.obtain(None, otherwise)?)))
    }

    /// Like `acquire`, with `create` in place of the factory.
    #[inline]
    pub fn acquire_or_try<E>(&self, create: impl FnOnce() -> Result<T, E>) -> Result<Lease<T>, E> {
        if let Some(lease) = self.acquire_warm(Favourite::of::<T>(0)) {
            return Ok(lease.after_dropping(create));
        }
        match self.find(None, Otherwise::Block(None)).expect(CANNOT_BLOCK) {
            Admitted::Idle(node) => Ok(self.lease(node).after_dropping(create)),
            Admitted::Create => {
                let permit = self.permit();
                let node = self.allocate(create()?);
                // The pool's code takes over the permit with the object.
                std::mem::forget(permit);
                Ok(self.lease(self.code.create(self, Some(node), true).0))
            }
        }
    }

    /// An object from this thread's cache, whether or not that is its favourite. It takes no lock, and runs no hook.
    #[inline]
    pub fn acquire_cached(&self) -> Option<Lease<T>> {
        Some(self.lease(table::pop(self.id())?))
    }

    pub fn attach(&self, value: T) -> Lease<T> {
        let node = self.allocate(value);
        self.central.count_attached(&node);
        self.lease(node)
    }

    fn allocate(&self, value: T) -> Node {
        // SAFETY: this is a handle to a pool of `T`.
        unsafe { object::allocate(self, || value) }
    }

    #[inline]
    fn lease(&self, node: Node) -> Lease<T> {
        assert!(node.pool_id() == self.id());
        // SAFETY: the node is of this pool, whose objects are of type `T`.
        unsafe { Lease::new(node) }
    }
}
