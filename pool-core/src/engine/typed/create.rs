//! Making new objects.

use super::core::Core;
use super::object;
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::Panics;

impl Core {
    /// Frees the caller's `max_live` permit when it is dropped. So it is forgotten once the new object exists.
    #[inline]
    pub(super) fn permit(&self) -> impl Sized {
        scopeguard::guard((), |()| self.central.free_permit(None))
    }

    /// Creates up to `count` idle objects, and returns how many.
    pub fn add(&self, count: usize) -> usize {
        // The thread gets its cache now, so that using the objects allocates nothing.
        self.own_cache();
        let mut added = 0;
        while added < count && self.central.reserve_for_adding() && self.add_one() {
            added += 1;
        }
        added
    }

    fn add_one(&self) -> bool {
        let (node, heap_bytes) = self.code.create(self, None, false);
        Panics::finish(|panics| {
            let Err(node) = self.store(node, heap_bytes, true, panics) else {
                return true;
            };
            panics.catch(|| object::destroy(node, Some(Event::Unwanted), true));
            false
        })
    }
}
