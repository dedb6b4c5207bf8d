//! Destroying objects, and the other cold steps that may have to.

#![deny(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use super::core::Core;
use super::object::Object;
use crate::engine::cache::entry::Owner;
use crate::engine::cache::stack::{Cache, Label};
use crate::engine::central::eviction::Evicted;
use crate::engine::central::population::{Answer, Offer, Verdict};
use crate::engine::local::nesting;
use crate::engine::local::table::{self, Directory, ExitHook};
use crate::engine::node::header::{Node, OwnsNode};
use crate::engine::sys::unwind::Panics;

/// How often a release asks its budgets for room. There may be two, and other threads may take the room first.
const MOST_REQUESTS: usize = 4;

impl<T> Core<T> {
    /// Makes one of this pool's nodes idle, or destroys it. Returns whether it was kept. Never unwinds.
    pub fn offer(
        &self,
        mut node: Node,
        verdict: Verdict,
        is_new: bool,
        panics: &mut Panics,
    ) -> bool {
        let mut offer = Offer {
            verdict,
            is_new,
            may_ask: true,
            is_repeated: false,
        };
        let mut requests = 0;
        loop {
            match self.as_caller(|caller| self.central.offer(caller, node, offer, panics)) {
                Answer::Kept => return true,
                Answer::Refused(evicted) => {
                    self.destroy(evicted, panics);
                    return false;
                }
                Answer::NoCredit(returned, budget, object) => {
                    (node, requests) = (returned, requests + 1);
                    let is_worth_asking = budget.make_room(object, self.id(), panics);
                    offer.may_ask = is_worth_asking && requests < MOST_REQUESTS;
                    offer.is_repeated = true;
                }
            }
        }
    }

    /// Runs `on_destroy` and drops each value, whichever of them panics. Returns how many there were. Never unwinds.
    pub fn destroy(&self, mut evicted: Evicted, panics: &mut Panics) -> usize {
        while let Some(node) = evicted.nodes.pop() {
            self.drop_value(node, panics);
            self.central.note_dropped(evicted.thread, panics);
        }
        evicted.count
    }

    /// Destroys an object that `validate` has refused. Unless that panics, it then runs `successor`, which can have the
    /// object's `max_live` slot before any waiter does.
    #[cold]
    pub fn reject<R>(&self, object: Object<T>, successor: impl FnOnce() -> Option<R>) -> Option<R> {
        let mut evicted =
            self.as_caller(|caller| self.central.reject_idle(caller, object.into_node()));
        let mut panics = Panics::default();
        if let Some(node) = evicted.nodes.pop() {
            self.drop_value(node, &mut panics);
        }
        let outcome = if panics.is_empty() { successor() } else { None };
        // A waker's panic is not the caller's, and must not cost it what it has been given.
        let mut wakers = Panics::default();
        self.central.note_dropped(evicted.thread, &mut wakers);
        wakers.dismiss();
        panics.resume();
        outcome
    }

    fn drop_value(&self, node: Node, panics: &mut Panics) {
        let mut object = Object::of_pool(self, node);
        nesting::while_destroying(|| {
            for hook in &self.hooks.on_destroy {
                panics.catch(|| hook(object.parts().1));
            }
            object.free(panics);
        });
    }

    /// Gives the calling thread a cache that works, unless it has one or the pool is closed. Never unwinds.
    pub fn prepare_cache(&self, panics: &mut Panics)
    where
        T: 'static,
    {
        self.directory.lookup().with_cache(|cache| match cache {
            None if self.handles.load(Relaxed) > 0 => {
                let has_hook = self.hooks.at_acquire.is_some();
                let label = Label::new(&self.vtable, has_hook);
                self.directory
                    .register(self.hooks.reset.place(), || self.central.register(label));
            }
            Some(cache) if cache.is_stranded() => self.rescue(cache, panics),
            _ => {}
        });
    }

    #[cold]
    fn rescue(&self, cache: &Cache, panics: &mut Panics) {
        let evicted = self.central.rescue(cache, table::thread_key(), panics);
        self.destroy(evicted, panics);
    }
}

impl<T> ExitHook for Core<T> {
    fn directory(&self) -> &Directory {
        &self.directory
    }

    fn unregister(&self, cache: Owner, panics: &mut Panics) {
        let evicted = self.central.unregister(cache, table::thread_key(), panics);
        self.destroy(evicted, panics);
    }
}
