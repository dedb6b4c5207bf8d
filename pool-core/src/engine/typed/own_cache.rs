//! The calling thread's cache: finding it, counting in it, and giving it up at exit.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::core::Core;
use super::object::destroy_evicted;
use crate::engine::cache::stack::{Cache, PoolOfCache};
use crate::engine::local::favourites::LocalCache;
use crate::engine::local::table;
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::Panics;

impl Core {
    /// Counts in the thread's cache if it can. Never unwinds.
    #[inline(always)]
    pub(super) fn count(&self, event: Event) {
        if !self.favourite.count(self.id(), event) {
            self.count_slowly(event);
        }
    }

    #[cold]
    #[inline(never)]
    fn count_slowly(&self, event: Event) {
        match self.own_cache() {
            Some(own) => own.count(event),
            None => self.central.count(event),
        }
    }

    /// The calling thread's cache, which becomes its favourite. `None` if it has none, and cannot get one because the
    /// thread is exiting or the pool is closed. Never unwinds.
    #[inline(always)]
    pub(super) fn own_cache(&self) -> Option<Rc<LocalCache>> {
        let cache = table::find(self.id()).or_else(|| self.add_cache())?;
        if !cache.is_ready_for(self.id()) {
            self.visit(&cache, false);
        }
        cache.favour();
        Some(cache)
    }

    #[cold]
    fn add_cache(&self) -> Option<Rc<LocalCache>> {
        if self.handles.load(Relaxed) == 0 {
            return None;
        }
        let create = || LocalCache::new(self.central.add_cache(), self.favourite);
        table::insert(self.id(), create)
    }
}

impl PoolOfCache for Core {
    fn visit(&self, cache: &Cache, is_exiting: bool) {
        let evicted = self.central.visit(cache, is_exiting);
        // Another thread's operation caused these evictions, so their panics are not the caller's.
        destroy_evicted(evicted, &mut Panics::default());
    }
}
