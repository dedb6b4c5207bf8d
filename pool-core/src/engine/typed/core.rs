//! The state that a pool's handles and objects share.

use std::borrow::Cow;
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock, Weak};

use crate::engine::central::state::Central;
use crate::engine::local::favourites::Favourite;
use crate::engine::local::table;
use crate::engine::node::header::{Header, Node, PoolId};
#[cfg(feature = "track")]
use crate::engine::node::site::Sites;
use crate::engine::policy::stats::Event;
use crate::engine::policy::trim::Usage;
use crate::engine::sys::sync::{AtomicUsize, Mutex};

/// The user's code for one pool, without its type. Each method panics if it is given an object of another pool.
pub trait UserCode {
    /// Runs the factory unless an object is `given`, and then the first reset. If that `is_for_acquire`, counts the
    /// miss and runs its hooks. Also returns the object's heap bytes. The caller must have the right to create.
    fn create(&self, core: &Core, given: Option<Node>, is_for_acquire: bool) -> (Node, usize);

    /// Replaces the value by one from the factory, and runs `on_destroy` on the old one.
    #[cfg(feature = "serde-impls")]
    fn recreate(&self, value: Value<'_>);

    /// Runs `validate` on an object that was idle. Unless that refuses it, runs `on_acquire` and returns true.
    fn check_out(&self, value: Value<'_>) -> bool;

    /// Runs `on_release`. If the object `may_stay`, also runs `keep_if` and the reset. If the object cannot be
    /// reused, the error is the event to count.
    fn check_in(&self, value: Value<'_>, may_stay: bool) -> Result<Usage, Event>;

    /// Frees the room in an object, beyond what one of `initial_heap` bytes could have. Returns its heap bytes.
    fn trim(&self, value: Value<'_>, initial_heap: usize) -> usize;
}

/// Its arguments are those of [`object::destroy`](super::object::destroy).
pub type Destroy = unsafe fn(Node, Option<Event>, bool);

/// An exclusive borrow of an object's value. Only [`Core::code_and_value`] makes one.
pub struct Value<'a>(&'a Node);

impl Value<'_> {
    /// Panics unless `code` is that of the object's pool.
    pub(super) fn header_for<C>(self, code: &C) -> NonNull<Header> {
        assert!(std::ptr::addr_eq(code, &*Core::of(self.0).code));
        self.0.as_ptr()
    }
}

/// One pool. Only [`Blueprint::build`](super::blueprint::Blueprint::build) makes one.
///
/// It is neither `Send` nor `Sync`, since its objects may not be. A `Handle<T>` knows whether they are.
///
/// Fields that are seldom written lie on both sides of those that the warm path reads. They keep the `Arc`'s counts and
/// the lock off that cache line, with no padding.
#[repr(C)]
pub struct Core {
    pub name: Cow<'static, str>,
    /// Called with the pool's id when it closes.
    pub on_close: OnceLock<fn(usize)>,
    /// Keeps the pool allocated until it is closed and its last object is gone, which `central.population` tells. So an
    /// object needs no reference count of its own.
    pub(super) keep_alive: Mutex<Option<Arc<Core>>>,
    /// All of an ordinary release. It takes only this pool's nodes.
    pub(super) release: unsafe fn(Node),
    /// Destroys an object. It takes only this pool's nodes.
    pub(super) destroy: Destroy,
    pub(super) code: Box<dyn UserCode>,
    pub(super) has_acquire_hooks: bool,
    pub(super) has_release_hooks: bool,
    pub(super) favourite: Favourite,
    /// As in the pool's options. The objects of a plain pool are `Send`.
    pub(super) is_plain: bool,
    /// The most heap that the factory has given an object. A late value is harmless, so loom need not model it.
    pub(super) initial_heap: std::sync::atomic::AtomicUsize,
    pub(super) this: Weak<Core>,
    pub(super) handles: AtomicUsize,
    #[cfg(feature = "track")]
    pub(super) sites: Sites,
    pub central: Central,
}

impl Core {
    #[inline(always)]
    pub fn id(&self) -> PoolId {
        PoolId(std::ptr::from_ref(self).addr())
    }

    /// The node's pool. The borrow keeps the node from being given away, after which another thread could end the pool.
    #[inline(always)]
    pub(super) fn of(node: &Node) -> &Self {
        // SAFETY: `object::allocate` gave the node a pointer to its pool, whose population keeps it allocated.
        unsafe { node.pool().cast().as_ref() }
    }

    /// The code of the node's pool, and the value to pass to it.
    #[inline(always)]
    pub(super) fn code_and_value(node: &mut Node) -> (&dyn UserCode, Value<'_>) {
        (&*Self::of(node).code, Value(node))
    }

    /// Where each object that is in use was acquired.
    #[cfg(feature = "track")]
    pub fn callers(&self) -> Vec<&'static std::panic::Location<'static>> {
        Vec::from_iter(self.sites.lock().values().filter_map(|site| site.load()))
    }

    /// A reference that lasts after the caller's handle or object has gone.
    pub(super) fn share(&self) -> Arc<Self> {
        self.this.upgrade().expect("the pool is borrowed")
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        table::note_change_and_sweep();
    }
}
