//! The calling thread's cache: finding it, counting in it, and giving it up at exit.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::core::Core;
use super::object::destroy_evicted;
use crate::engine::cache::stack::{Cache, ExitHook};
use crate::engine::local::favourites::LocalCache;
use crate::engine::local::table;
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::Panics;

impl Core {
    /// Counts in the thread's cache if it can. Never unwinds.
    #[inline(always)]
    pub(super) fn count(&self, event: Event, panics: &mut Panics) {
        if !self.favourite.count(self.id(), event) {
            self.count_slowly(event, panics);
        }
    }

    #[cold]
    #[inline(never)]
    fn count_slowly(&self, event: Event, panics: &mut Panics) {
        match self.own_cache(panics) {
            Some(own) => own.count(event),
            None => self.central.count(event),
        }
    }

    /// The calling thread's cache, which becomes its favourite. `None` if it has none, and cannot get one because the
    /// thread is exiting or the pool is closed. Never unwinds.
    #[inline(always)]
    pub(super) fn own_cache(&self, panics: &mut Panics) -> Option<Rc<LocalCache>> {
        let cache = table::find(self.id()).or_else(|| self.add_cache())?;
        if !cache.is_ready_for(self.id()) {
            destroy_evicted(self.central.visit(&cache, false, panics), panics);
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

impl ExitHook for Core {
    fn remove_cache(&self, cache: &Cache, panics: &mut Panics) {
        destroy_evicted(self.central.visit(cache, true, panics), panics);
    }
}
