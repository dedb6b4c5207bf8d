//! A small recycled index for each thread, and what happens when the thread exits.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use super::guess::Guesses;
use super::panics::Panics;
use super::shortcut::Shortcuts;
use super::sync::{Mutex, per_thread};

/// Threads with an index below this find their cache with one load. Each lane adds a word to every pool.
pub(super) const LANES: usize = 32;

/// The index of a thread that has none, and the lane that never leads to a cache.
const NONE: usize = 0;

/// A pool, as a thread with a cache in it sees it.
pub(super) trait Host: Send + Sync {
    /// Takes back the cache of an exiting thread.
    ///
    /// # Safety
    ///
    /// The calling thread has this index, and will not use the cache again.
    unsafe fn check_out(&self, index: usize);
}

struct Identity {
    /// The index if it is below `LANES`, else `NONE`. Also `NONE` while the lane is closed.
    lane: Cell<usize>,
    /// No two running threads have the same, apart from `NONE`.
    index: Cell<usize>,
    /// Here, so that the warm path has only one thread-local to find.
    guesses: Guesses,
    /// Here, so that they cannot outlast the index.
    shortcuts: Shortcuts,
}

per_thread! {
    /// Has no destructor, so it costs one load. It outlives every other thread-local, except on targets with no native
    /// ones: there an exiting thread may lose it first, and find it back at `NONE`.
    static IDENTITY: Identity = Identity {
        lane: Cell::new(NONE),
        index: Cell::new(NONE),
        guesses: Guesses::new(),
        shortcuts: Shortcuts::new(),
    };
}

per_thread! {
    static MEMBERSHIP: OnceCell<Membership> = OnceCell::new();
}

/// Always below [`LANES`].
#[inline(always)]
pub(super) fn lane() -> usize {
    IDENTITY.with(|identity| identity.lane.get())
}

#[inline]
pub(super) fn index() -> usize {
    IDENTITY.with(|identity| identity.index.get())
}

#[inline(always)]
pub(super) fn with_guesses<R>(work: impl FnOnce(&Guesses) -> R) -> R {
    IDENTITY.with(|identity| work(&identity.guesses))
}

#[inline(always)]
pub(super) fn with_shortcuts<R>(work: impl FnOnce(&Shortcuts) -> R) -> R {
    IDENTITY.with(|identity| work(&identity.shortcuts))
}

/// Whether the thread has a lane and is inside [`without_lane`].
pub(super) fn is_lane_closed() -> bool {
    index() < LANES && lane() != index()
}

/// Runs `work` with the thread's lane closed, so that its releases take the general path, as do its acquires unless
/// they have a shortcut.
///
/// The thread must have its index already, or `work` would be given an open lane.
#[inline(always)]
pub(super) fn without_lane<R>(work: impl FnOnce() -> R) -> R {
    struct Reopen(usize);

    impl Drop for Reopen {
        #[inline(always)]
        fn drop(&mut self) {
            IDENTITY.with(|identity| identity.lane.set(self.0));
        }
    }

    let _reopen = Reopen(IDENTITY.with(|identity| identity.lane.replace(NONE)));
    work()
}

/// Gives the thread an index, unless it is exiting.
pub(super) fn enrol() {
    with_membership(|_| ());
}

/// Arranges for `host` to be told when this thread exits. `None` if it is exiting already.
pub(super) fn lodge(host: Weak<dyn Host>) -> Option<Lodging> {
    with_membership(|membership| {
        // With its identity lost, the thread would put a cache at `NONE`, where every thread with no index looks.
        if index() != membership.index {
            return None;
        }
        let key = host.as_ptr().addr();
        membership.hosts.lock().insert(key, host);
        Some(Lodging {
            hosts: Arc::clone(&membership.hosts),
            key,
        })
    })?
}

fn with_membership<R>(work: impl FnOnce(&Membership) -> R) -> Option<R> {
    MEMBERSHIP
        .try_with(|cell| work(cell.get_or_init(Membership::new)))
        .ok()
}

/// The pools in which a thread has a cache, by address.
type Hosts = Arc<Mutex<BTreeMap<usize, Weak<dyn Host>>>>;

/// A pool's entry among a thread's hosts. Dropping it removes the entry, so a dead pool leaves nothing in the thread.
pub(super) struct Lodging {
    hosts: Hosts,
    key: usize,
}

impl Drop for Lodging {
    fn drop(&mut self) {
        self.hosts.lock().remove(&self.key);
    }
}

struct Membership {
    index: usize,
    hosts: Hosts,
    indices: IndicesHandle,
}

impl Membership {
    fn new() -> Self {
        let indices = indices();
        let index = indices.lock().take();
        IDENTITY.with(|identity| {
            identity.index.set(index);
            identity.lane.set(if index < LANES { index } else { NONE });
        });
        Self {
            index,
            hosts: Arc::new(Mutex::new(BTreeMap::new())),
            indices,
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        // Destructors that run after this one find no cache, and use the depots. Only loom can fail here.
        let _ = IDENTITY.try_with(|identity| {
            identity.index.set(NONE);
            identity.lane.set(NONE);
            identity.shortcuts.forget_all();
        });
        let hosts = std::mem::take(&mut *self.hosts.lock());
        for host in hosts.values().filter_map(Weak::upgrade) {
            // SAFETY: the index is given back only below, and the thread can no longer find a cache by it.
            unsafe { host.check_out(self.index) };
            // The count may have become the last, and a panic in dropping the pool's closures would abort the process.
            let mut panics = Panics::default();
            panics.catch(|| drop(host));
            panics.dismiss();
        }
        self.indices.lock().give_back(self.index);
    }
}

/// Hands out the lowest free index, which keeps the pools' tables short and most threads in a lane.
struct Indices {
    highest: usize,
    /// All below `highest`.
    free: BTreeSet<usize>,
}

impl Indices {
    const fn new() -> Self {
        Self {
            highest: NONE,
            free: BTreeSet::new(),
        }
    }

    fn take(&mut self) -> usize {
        self.free.pop_first().unwrap_or_else(|| {
            self.highest += 1;
            self.highest
        })
    }

    fn give_back(&mut self, index: usize) {
        self.free.insert(index);
        while self.free.remove(&self.highest) {
            self.highest -= 1;
        }
    }
}

#[cfg(not(pool_core_loom))]
type IndicesHandle = &'static Mutex<Indices>;

#[cfg(not(pool_core_loom))]
fn indices() -> IndicesHandle {
    static INDICES: Mutex<Indices> = Mutex::new(Indices::new());
    &INDICES
}

/// loom drops its statics before the thread-locals that need them.
#[cfg(pool_core_loom)]
type IndicesHandle = Arc<Mutex<Indices>>;

#[cfg(pool_core_loom)]
fn indices() -> IndicesHandle {
    loom::lazy_static! {
        static ref INDICES: IndicesHandle = Arc::new(Mutex::new(Indices::new()));
    }
    Arc::clone(&INDICES)
}
