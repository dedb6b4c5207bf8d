//! The state that a pool's handles and objects share.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::hooks::Hooks;
use crate::engine::central::caller::Caller;
use crate::engine::central::state::Central;
use crate::engine::local::table::{self, Directory};
use crate::engine::node::header::Vtable;
#[cfg(feature = "track")]
use crate::engine::node::site::Sites;
use crate::engine::sys::sync::AtomicUsize;

/// One pool. Its handles and its objects each hold a count on it, so it has no object left when it is dropped.
#[repr(C)]
pub struct Core<T> {
    /// First, where a node that does not know `T` finds it.
    pub vtable: Vtable,
    /// Its `release` is what the first vtable's goes on to, if the pool has an `on_release`.
    pub after_on_release: Vtable,
    pub directory: Directory,
    /// Never changed, as the vtables were chosen for them.
    pub hooks: Hooks<T>,
    pub name: Cow<'static, str>,
    pub can_measure: bool,
    /// Whether the factory is the user's, and not the type's own `Fresh::fresh`.
    pub has_users_factory: bool,
    pub on_close: OnceLock<fn(usize)>,
    pub handles: AtomicUsize,
    /// Holds only nodes of this pool, and so do its caches: a release finds the pool from the node, and an acquire
    /// offers only a node that it has just made.
    pub central: Central,
    #[cfg(feature = "track")]
    pub sites: Sites,
}

const _: () = assert!(std::mem::offset_of!(Core<()>, vtable) == 0);

// SAFETY: what is not `Send` and `Sync` by itself is the nodes, the caches and the directory's `Weak`. A node owns a
// `T`, which is moved between threads and never shared. `cache::stack` gives a cache to one thread at a time. The `Weak`
// is to this value.
unsafe impl<T: Send> Send for Core<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send> Sync for Core<T> {}

impl<T> Core<T> {
    /// Unique among the pools that have a handle, weak or not.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn as_caller<R>(&self, work: impl FnOnce(Caller<'_>) -> R) -> R {
        let thread = table::thread_key();
        let lookup = self.directory.lookup();
        lookup.with_cache(|cache| work(Caller { cache, thread }))
    }
}
