//! For each type, the cache that this thread used last. The warm path tries only that one.
//!
//! Its thread-local slot is known at compile time, so the processor can load it before it knows which pool is wanted.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::engine::cache::stack::Cache;
use crate::engine::node::header::{Node, PoolId};
use crate::engine::policy::stats::Event;
use crate::engine::sys::sync::per_thread;
use crate::engine::sys::type_map::type_hash;

/// Types that share a favourite compete for it, as two pools of one type do. Each costs every thread one word.
const FAVOURITES: usize = 1 << u8::BITS;

per_thread! {
    /// The thread's favourites. Each one that is set points to the cache of a live [`LocalCache`] of this thread.
    ///
    /// It has no destructor, so using it costs no check. On a target with no native thread-locals, an exiting thread
    /// may lose it early and then find it empty.
    static SLOTS: [Cell<Option<NonNull<Cache>>>; FAVOURITES] = [const { Cell::new(None) }; FAVOURITES];
}

/// Which of a thread's favourites a pool uses. Any choice is sound, as a cache checks the pool that it is asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Favourite(u8);

impl Favourite {
    /// Pools of one type that take turns do not compete if each has a `lane` of its own.
    #[inline(always)]
    pub fn of<T: 'static>(lane: usize) -> Self {
        Self(type_hash::<T>().wrapping_add(lane) as u8)
    }

    /// Only the methods below use it. They run no user code, which could drop the cache.
    #[inline(always)]
    fn get(&self) -> Option<&Cache> {
        let cache = SLOTS.with(|slots| slots[usize::from(self.0)].get());
        // SAFETY: the cache is this thread's, so only this thread can drop its `LocalCache`, and the callers do not.
        cache.map(|cache| unsafe { cache.as_ref() })
    }

    /// A node of `pool`, if the favourite is its cache and has one.
    #[inline(always)]
    pub fn pop(self, pool: PoolId) -> Option<Node> {
        self.get()?.pop(pool)
    }

    /// Gives the node back, unless the favourite is its pool's cache, has room, and no trim or decay is due.
    #[inline(always)]
    pub fn push(self, node: Node, size: usize, heap: usize) -> Result<(), Node> {
        match self.get().filter(|it| it.is_routine(heap)) {
            Some(cache) => cache.push(node, size + heap),
            None => Err(node),
        }
    }

    /// Counts with no lock, if the favourite is the cache of `pool` and needs no visit. Returns whether it did.
    #[inline(always)]
    pub fn count(self, pool: PoolId, event: Event) -> bool {
        let ready = self.get().filter(|it| it.is_ready_for(pool));
        if let Some(cache) = ready {
            cache.count(event);
        }
        ready.is_some()
    }

    /// Whether the favourite is empty, is the cache of `pool`, and needs no visit.
    #[inline(always)]
    pub fn is_empty(self, pool: PoolId) -> bool {
        self.get()
            .is_some_and(|it| it.is_empty() && it.is_ready_for(pool))
    }
}

/// A thread's cache in one pool. Only this type sets a favourite, and dropping it clears that again.
pub struct LocalCache {
    cache: Arc<Cache>,
    pub(super) favourite: Favourite,
}

impl LocalCache {
    pub fn new(cache: Arc<Cache>, favourite: Favourite) -> Self {
        Self { cache, favourite }
    }

    #[inline]
    pub fn favour(&self) -> &Self {
        let cache = NonNull::from(&*self.cache);
        SLOTS.with(|slots| slots[usize::from(self.favourite.0)].set(Some(cache)));
        self
    }
}

impl Deref for LocalCache {
    type Target = Cache;

    #[inline(always)]
    fn deref(&self) -> &Cache {
        &self.cache
    }
}

impl Drop for LocalCache {
    fn drop(&mut self) {
        // Only loom takes this thread-local away from an exiting thread, and then nothing can read it.
        let _ = SLOTS.try_with(|slots| {
            let favourite = &slots[usize::from(self.favourite.0)];
            if favourite.get() == Some(NonNull::from(&*self.cache)) {
                favourite.set(None);
            }
        });
    }
}
