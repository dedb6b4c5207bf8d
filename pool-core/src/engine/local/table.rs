//! How a thread finds its cache in a pool, and how the two part when either of them ends.
//!
//! The thread's [`Index`] has all its caches, by the pool's id. The [`favourites`] stand in front of it.
//!
//! Both hold [guesses](Guess), which are safe to follow because a cache stays allocated until its own thread has
//! withdrawn every guess of it. The favourites get theirs only from this file, and only of caches in the thread's table.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ptr;
use std::sync::{Arc, Weak};

use super::favourites::{self, Place};
use super::guess::Guess;
use super::index::{Index, PoolKey, Reader};
use crate::engine::cache::entry::Owner;
use crate::engine::cache::stack::{Cache, Purpose};
use crate::engine::node::header::{Node, OwnsNode, Vtable};
use crate::engine::policy::semaphore::ThreadKey;
use crate::engine::sys::hint::rarely;
use crate::engine::sys::process;
use crate::engine::sys::sync::{Mutex, per_thread};
use crate::engine::sys::unwind::Panics;

/// A pool, as a thread with a cache in it sees it. It is called only on that thread.
pub trait ExitHook {
    fn directory(&self) -> &Directory;

    /// Takes back the cache of an exiting thread.
    fn unregister(&self, cache: Owner, panics: &mut Panics);
}

/// One thread's caches. Only that thread adds to it; a pool that ends retires its own cache.
#[derive(Default)]
struct Table {
    /// By the key's id.
    registrations: BTreeMap<usize, Registration>,
    /// Leads to exactly those caches.
    index: Index,
    /// The caches of pools that have ended, which may still be favourites.
    retired: Vec<Owner>,
}

// SAFETY: other threads only retire a cache, or drop the whole of a table that its thread has left. That lowers atomic
// counts and may free memory; it uses no cache, object or pool.
unsafe impl Send for Table {}

type SharedTable = Arc<Mutex<Table>>;

struct Registration {
    key: PoolKey,
    cache: Owner,
    pool: Weak<dyn ExitHook>,
}

/// Pointers into this thread's table, so that a look-up needs no lock.
struct View {
    /// Empty, or of the table's index.
    index: Cell<Reader>,
    /// The same, but empty during [`without_warm_path`].
    warm_index: Cell<Reader>,
    /// Above zero during [`without_warm_path`].
    suspensions: Cell<usize>,
}

per_thread! {
    /// Has no destructor, so it costs no check. On targets with no native thread-locals, an exiting thread may lose it
    /// early, and find it back empty.
    static VIEW: View = View {
        index: Cell::new(Reader::EMPTY),
        warm_index: Cell::new(Reader::EMPTY),
        suspensions: Cell::new(0),
    };
}

per_thread! {
    static GUARD: OnceCell<ThreadGuard> = OnceCell::new();
}

pub fn thread_key() -> ThreadKey {
    // Only loom has no thread-locals in an exiting thread.
    let address = VIEW.try_with(|view| ptr::from_ref(view).addr());
    ThreadKey(address.unwrap_or(0))
}

/// Runs `work`, which must not unwind, with the warm path finding no cache.
pub fn without_warm_path(work: impl FnOnce()) {
    VIEW.with(|view| {
        favourites::forget(|_| true);
        view.suspensions.set(view.suspensions.get() + 1);
        view.show(view.index.get());
        work();
        view.suspensions.set(view.suspensions.get() - 1);
        view.show(view.index.get());
    });
}

fn is_suspended() -> bool {
    VIEW.with(|view| view.suspensions.get() > 0)
}

impl View {
    fn show(&self, index: Reader) {
        self.index.set(index);
        let is_suspended = self.suspensions.get() > 0;
        self.warm_index
            .set(if is_suspended { Reader::EMPTY } else { index });
    }
}

/// A pool's side of its pairs with threads.
pub struct Directory {
    /// Its id is the pool's address, as in the labels of the caches.
    key: PoolKey,
    /// By the table's address. Boxed, as it would take a pool into another cache line.
    tables: Box<Mutex<BTreeMap<usize, SharedTable>>>,
    pool: Weak<dyn ExitHook>,
}

impl Directory {
    pub fn new(pool: Weak<dyn ExitHook>) -> Self {
        Self {
            key: PoolKey::new(pool.as_ptr().addr()),
            tables: Box::new(Mutex::new(BTreeMap::new())),
            pool,
        }
    }

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup(self.key, PhantomData)
    }

    /// Gives the calling thread the cache that `create` makes, unless it has one or is exiting.
    #[cold]
    pub fn register(&self, place: Place, create: impl FnOnce() -> Owner) {
        let _ = GUARD.try_with(|guard| {
            let ThreadGuard(table) = guard.get_or_init(ThreadGuard::new);
            if table.lock().registrations.contains_key(&self.key.id) {
                return;
            }
            let (key, cache, pool) = (self.key, create(), self.pool.clone());
            let (address, guess) = (Arc::as_ptr(table).addr(), Guess::of(&cache));
            self.tables.lock().insert(address, Arc::clone(table));
            table.lock().insert(Registration { key, cache, pool });
            if !is_suspended() {
                place.promote(guess);
            }
        });
    }
}

/// The id leaves every index before it can be reused. The cache waits for its thread, which may be reading its label.
impl Drop for Directory {
    fn drop(&mut self) {
        let tables = std::mem::take(&mut *self.tables.lock());
        for shared in tables.values() {
            let mut table = shared.lock();
            table.index.remove(self.key);
            let ended = table.registrations.remove(&self.key.id);
            table.retired.extend(ended.map(|ended| ended.cache));
            let is_own = |guard: &OnceCell<ThreadGuard>| {
                guard.get().is_some_and(|own| Arc::ptr_eq(&own.0, shared))
            };
            if GUARD.try_with(is_own).unwrap_or(false) {
                table.tidy();
            }
        }
    }
}

/// Only the table's thread calls these.
impl Table {
    fn insert(&mut self, new: Registration) {
        self.tidy();
        self.index.insert(new.key, Guess::of(&new.cache));
        self.registrations.insert(new.key.id, new);
        VIEW.with(|view| view.show(self.index.reader()));
    }

    /// Frees the retired caches, and leaves the index with room for one more.
    fn tidy(&mut self) {
        for cache in std::mem::take(&mut self.retired) {
            favourites::forget(|favourite| favourite == Guess::of(&cache));
        }
        if !self.index.suits(self.registrations.len() + 1) {
            self.rebuild_index();
        }
    }

    fn rebuild_index(&mut self) {
        let mut index = Index::with_room_for(self.registrations.len() + 1);
        for known in self.registrations.values() {
            index.insert(known.key, Guess::of(&known.cache));
        }
        // Must outlive the view of it.
        let _replaced = std::mem::replace(&mut self.index, index);
        VIEW.with(|view| view.show(self.index.reader()));
    }
}

/// Where a guess is read.
enum Source {
    AcquireFavourite(Place),
    ReleaseFavourite(Place),
    /// May miss a cache that exists.
    FirstBucket(PoolKey),
    Index(PoolKey),
}

impl Source {
    /// The calling thread's cache in `pool`, if this leads to it. It may instead be a retired one, which is shut,
    /// so every node that is popped from the result is of `pool`.
    #[inline(always)]
    fn cache(&self, pool: *const Vtable, purpose: Purpose) -> Option<&Cache> {
        // SAFETY: this thread updates its view before it drops an index, and withdraws every guess of a cache before it
        // frees that. It does so only in `tidy` and at its exit, and only `with_cache` runs code that could come there
        // while it has the result. That one borrows the directory, so its cache is not retired until a push has given away
        // the pool's last object, and `push_slowly` runs nothing after its push.
        unsafe {
            let guess = match *self {
                Self::AcquireFavourite(place) => place.for_acquire(),
                Self::ReleaseFavourite(place) => place.for_release(),
                Self::FirstBucket(key) => VIEW.with(|view| view.warm_index.get()).guess(key),
                Self::Index(key) => VIEW.with(|view| view.index.get()).find(key),
            };
            guess.confirm(pool, purpose)
        }
    }
}

/// The first try of an acquire. The node is of `pool`. It fails for a pool that has a hook at acquire, and for null.
#[inline(always)]
pub fn pop_favourite(place: Place, pool: *const Vtable) -> Option<Node> {
    let favourite = Source::AcquireFavourite(place);
    let Some(cache) = favourite.cache(pool, Purpose::BarePop) else {
        rarely();
        return None;
    };
    cache.pop()
}

/// The first try of a release.
#[inline(always)]
pub fn push_favourite<T, O: OwnsNode>(place: Place, object: O, heap_bytes: usize) -> Result<(), O> {
    let pool = object.node().pool().as_ptr();
    match Source::ReleaseFavourite(place).cache(pool, Purpose::Any) {
        Some(cache) => cache.push(object, size_of::<T>(), heap_bytes),
        None => Err(object),
    }
}

/// The right to look for the calling thread's cache in a pool. It borrows the [`Directory`] without pointing to it, so
/// the pool may end as soon as the cache has been used.
#[derive(Clone, Copy)]
pub struct Lookup<'a>(PoolKey, PhantomData<&'a Directory>);

impl Lookup<'_> {
    /// The warm path of an acquire. The node is of `pool`, whose address the caller has sooner than the key.
    #[inline(always)]
    pub fn pop(self, place: Place, pool: &Vtable, purpose: Purpose) -> Option<Node> {
        let (favourite, bucket) = (Source::AcquireFavourite(place), Source::FirstBucket(self.0));
        let cache = match favourite.cache(pool, purpose) {
            Some(cache) => cache,
            None => {
                rarely();
                if place.for_acquire() != Guess::NONE {
                    // The favourite may be this very pool, with a hook.
                    if purpose == Purpose::BarePop {
                        return None;
                    }
                    place.empty();
                }
                let cache = bucket.cache(pool, purpose)?;
                place.note_acquire(Guess::of(cache));
                cache
            }
        };
        cache.pop()
    }

    /// What `pop` can miss, and still needs no lock.
    #[inline]
    pub fn pop_slowly(self, place: Place) -> Option<Node> {
        self.with_cache(|cache| {
            let cache = cache?;
            if place.for_acquire() != Guess::of(cache) && !is_suspended() {
                place.note_acquire(Guess::of(cache));
            }
            cache.pop_fenced_or_not()
        })
    }

    /// The warm path of a release that the favourite could not serve.
    #[inline(always)]
    pub fn push<T, O: OwnsNode>(self, place: Place, object: O, heap_bytes: usize) -> Result<(), O> {
        let bucket = Source::FirstBucket(self.0);
        let Some(cache) = bucket.cache(object.node().pool().as_ptr(), Purpose::Any) else {
            return Err(object);
        };
        place.note_release(Guess::of(cache));
        cache.push(object, size_of::<T>(), heap_bytes)
    }

    /// What `push` can miss, and still needs no lock.
    #[inline]
    pub fn push_slowly<T, O: OwnsNode>(
        self,
        place: Place,
        object: O,
        heap_bytes: usize,
    ) -> Result<(), O> {
        self.with_cache(|cache| {
            let Some(cache) = cache else {
                return Err(object);
            };
            if !is_suspended() {
                place.note_release(Guess::of(cache));
            }
            cache.push_fenced_or_not(object, size_of::<T>(), heap_bytes)
        })
    }

    #[inline]
    pub fn with_cache<R>(self, work: impl FnOnce(Option<&Cache>) -> R) -> R {
        work(Source::Index(self.0).cache(ptr::without_provenance(self.0.id), Purpose::Any))
    }
}

/// Returns the thread's caches to their pools when it exits.
struct ThreadGuard(SharedTable);

impl ThreadGuard {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Table::default())))
    }
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        // Destructors that run after this one find no cache, and use the depots. Only loom can fail here.
        let _ = VIEW.try_with(|view| view.show(Reader::EMPTY));
        favourites::forget(|_| true);
        if process::is_exiting() {
            return;
        }
        let table = std::mem::take(&mut *self.0.lock());
        // A panic in a thread-local's destructor would abort the process.
        let mut panics = Panics::default();
        for Registration { cache, pool, .. } in table.registrations.into_values() {
            if let Some(pool) = pool.upgrade() {
                let address = Arc::as_ptr(&self.0).addr();
                pool.directory().tables.lock().remove(&address);
                pool.unregister(cache, &mut panics);
                // The count may have become the last, and the pool's closures have destructors.
                panics.catch(|| drop(pool));
            }
        }
        panics.dismiss();
    }
}

#[cfg(all(test, not(pool_core_loom)))]
mod tests {
    use super::*;
    use crate::engine::cache::set::CacheSet;
    use crate::engine::cache::stack::Label;

    /// A pool with no objects, which starts with its vtable as a real one does.
    #[repr(C)]
    struct Empty(Vtable, Directory);

    impl ExitHook for Empty {
        fn directory(&self) -> &Directory {
            &self.1
        }

        fn unregister(&self, _: Owner, _: &mut Panics) {}
    }

    #[allow(clippy::arc_with_non_send_sync, reason = "a directory takes a `Weak`")]
    fn registered_at(place: Place) -> Arc<Empty> {
        let vtable = Vtable {
            release: |_| {},
            dispose: |_, _, _| {},
        };
        let pool =
            Arc::new_cyclic(|this: &Weak<Empty>| Empty(vtable, Directory::new(this.clone())));
        let create = || CacheSet::default().add(Label::new(&pool.0, false), 0);
        pool.1.register(place, create);
        pool
    }

    #[test]
    fn a_cache_that_only_probing_finds_becomes_a_favourite_again() {
        let place = Place::of::<u8>(0);
        let pool = registered_at(place);
        let cache = place.for_acquire();
        place.empty();
        for _ in 0..2000 {
            assert!(pool.1.lookup().pop_slowly(place).is_none());
        }
        assert_eq!(place.for_acquire(), cache);
        assert_ne!(cache, Guess::NONE);
    }

    #[test]
    fn a_pool_that_ends_withdraws_only_its_own_favourites() {
        let places = [0, 1].map(Place::of::<u8>);
        let [ended, _kept] = places.map(registered_at);
        drop(ended);
        let is_empty =
            |place: Place| [place.for_acquire(), place.for_release()] == [Guess::NONE; 2];
        assert_eq!(places.map(is_empty), [true, false]);
    }
}
