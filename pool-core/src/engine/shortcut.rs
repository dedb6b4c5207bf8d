//! A thread's way straight to its cache in a pool that is never dropped.
//!
//! Unlike a [guess](super::guess), it needs no confirmation from the pool. That saves an acquire three loads, which
//! leaves the processor room to look further ahead in a burst.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::cache::Cache;
use super::handle::Handle;
use super::lease::Lease;
use super::type_map::type_hash;
use super::{nesting, thread};

/// Types that share a place push each other out, and then go through their handles. Each place costs every thread 16
/// bytes.
const PLACES: usize = 64;

/// A key to the threads' tables: its address, which no other has.
pub(crate) struct Shortcut<T> {
    _size: u8,
    /// Invariant, and crosses threads only if a handle may.
    pool: PhantomData<Handle<T>>,
}

impl<T> Shortcut<T> {
    pub(crate) const fn new() -> Self {
        Self {
            _size: 0,
            pool: PhantomData,
        }
    }
}

impl<T: 'static> Shortcut<T> {
    /// Leads the calling thread to its cache in `pool` from now on, if an acquire there has nothing to do but pop.
    #[inline]
    pub(crate) fn lead_to(&'static self, pool: &'static Handle<T>) {
        if !pool.engine.recipe.on_acquire.is_empty() || nesting::is_recording() {
            return;
        }
        let cache = pool.engine.store.directory.own::<T>();
        // SAFETY: the cache is this thread's, and lives as long as the engine.
        if let Some(cache) = cache.filter(|cache| unsafe { !cache.as_ref().is_fenced() }) {
            Self::with_place(|place| {
                place.key.set(self.key());
                place.cache.set(cache);
            });
        }
    }

    /// As [`Handle::acquire_express`].
    #[inline(always)]
    pub(crate) fn acquire_express(&'static self) -> Option<Lease<T>> {
        let cache =
            Self::with_place(|place| (place.key.get() == self.key()).then(|| place.cache.get()))?;
        // SAFETY: `lead_to` stored this thread's cache in an `Engine<T>` that lives for ever, and whose objects it may
        // use. The thread forgets it before it gives the cache up or starts fencing. The pop counts as an acquire.
        unsafe { cache.as_ref().pop(false).map(|node| Lease::new(node)) }
    }

    #[inline(always)]
    fn key(&'static self) -> *const () {
        ptr::from_ref(self).cast()
    }

    #[inline(always)]
    fn with_place<R>(work: impl FnOnce(&Place) -> R) -> R {
        thread::with_shortcuts(|shortcuts| work(&shortcuts.0[type_hash::<T>() % PLACES]))
    }
}

/// One thread's table.
pub(super) struct Shortcuts([Place; PLACES]);

struct Place {
    /// Null if the place is empty.
    key: Cell<*const ()>,
    cache: Cell<NonNull<Cache>>,
}

impl Shortcuts {
    pub(super) const fn new() -> Self {
        Self(
            [const {
                Place {
                    key: Cell::new(ptr::null()),
                    cache: Cell::new(NonNull::dangling()),
                }
            }; PLACES],
        )
    }

    /// For a thread that exits, starts fencing, or must see each new guard.
    pub(super) fn forget_all(&self) {
        for place in &self.0 {
            place.key.set(ptr::null());
        }
    }
}
