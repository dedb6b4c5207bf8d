//! A pool as a budget or the list of decaying pools sees it.

use std::sync::{Arc, Weak};

use super::core::Core;
use super::object::destroy_evicted;
use crate::engine::cache::stock::ClosedGates;
use crate::engine::central::budget::{Budget, Member, Request};
use crate::engine::central::state::Central;
use crate::engine::sys::unwind::Panics;

/// A pool that any thread may use, and that may have ended.
#[derive(Clone)]
pub struct SendCore(Weak<Core>);

// SAFETY: `new` requires objects that are `Send`. See `Handle` for why that is enough.
unsafe impl Send for SendCore {}
// SAFETY: as for `Send`.
unsafe impl Sync for SendCore {}

impl SendCore {
    /// # Safety
    ///
    /// The pool's objects are `Send`.
    pub unsafe fn new(core: &Core) -> Self {
        Self(core.this.clone())
    }

    pub fn of_plain(core: &Core) -> Option<Self> {
        // SAFETY: `Blueprint::plain` requires objects that are `Send`.
        core.is_plain.then(|| unsafe { Self::new(core) })
    }

    pub fn upgrade(&self) -> Option<Arc<Core>> {
        self.0.upgrade()
    }

    pub fn with<R>(&self, work: impl FnOnce(&Central) -> R) -> Option<R> {
        let core = self.upgrade()?;
        let result = work(&core.central);
        // If this is now the last reference, it drops the pool's closures. Their panic is not the caller's.
        Panics::default().catch(|| drop(core));
        Some(result)
    }
}

impl Member for SendCore {
    fn return_quotas(&self, closed: Option<&ClosedGates>) -> Option<ClosedGates> {
        self.with(|central| central.return_quotas(closed))?
    }

    fn shed(&self, budget: &Budget, request: Request, panics: &mut Panics) -> usize {
        let evicted = self.with(|central| central.shed(budget, request));
        destroy_evicted(evicted.unwrap_or_default(), panics)
    }
}
