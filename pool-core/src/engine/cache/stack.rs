//! A thread's cache, and its owner's side of the protocol.
//!
//! The owner marks itself busy, fences, and reads a gate. A thief closes the gates, fences, and waits until the owner is
//! not busy. So either the owner sees a closed gate, or the thief sees the mark. Only the owner opens the gates again.

use std::cell::{Cell as OwnerCell, RefCell};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::{Arc, Weak};

use crate::engine::node::header::{Header, Node, PoolId};
use crate::engine::policy::quota::LARGEST_CACHE;
use crate::engine::policy::stats::{Counts, Event};
use crate::engine::policy::trim::Trimmer;
use crate::engine::sys::barrier;
use crate::engine::sys::rarely;
use crate::engine::sys::sync::{AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, Cell, Mutex, fence};

/// The low bit of `top` marks the owner as busy, so that one store both finishes an operation and clears the mark.
const BUSY: usize = 1;
/// Added to the pool's id if the owner issues full fences, so that one comparison checks both.
const FENCED: usize = 1;

const _: () = assert!(align_of::<Slot>() > BUSY);

/// A pool, as the owner of one of its caches sees it.
pub trait PoolOfCache {
    /// Renews the loan of a thread that was asked to visit, or ends it if that `is_exiting`. Never unwinds.
    fn visit(&self, cache: &Cache, is_exiting: bool);
}

/// One element of a cache's array. The first element holds nothing, so that there is always a slot below the next.
pub(super) struct Slot {
    /// Owned by the slot up to the top of the stack, and stale above it.
    pub node: Cell<NonNull<Header>>,
    /// The bytes of this node and of all below it, so that a pop has nothing to subtract.
    pub total: AtomicUsize,
}

/// The part of a cache that its pool uses too.
#[derive(Default)]
#[repr(C)]
pub(super) struct SharedPart {
    /// The pool's id, and [`FENCED`]. It changes only under the pool's lock.
    label: AtomicUsize,
    /// While the gates are open, the last slot that is filled. Only the owner writes it.
    top: AtomicPtr<Slot>,
    /// A gate: the owner pops only while the top is above this address.
    floor: AtomicUsize,
    /// A gate: the owner pushes only while the top is below this address.
    ceiling: AtomicUsize,
    /// Only the owner writes them.
    events: Counts<AtomicU64>,
    /// The pool's id, or zero from when the pool closes the gates until the owner *visits* its lock. Objects may remain
    /// meanwhile, so the owner must not take the cache for empty.
    ready_for: AtomicUsize,
    /// Where the pool keeps this cache's entry.
    pub position: AtomicU32,
    /// `None` once the pool has let go of the cache, so that a sleeping thread keeps none of the pool's memory.
    pool: Mutex<Option<Weak<dyn PoolOfCache>>>,
}

/// One thread's stack of idle objects. It is not `Sync`, so a reference to it shows that this thread is the owner.
///
/// The warm path's fields come first. The alignment pads the `Arc`'s counts before them to half a cache line, so those
/// fields never share a line with another allocation.
#[derive(Default)]
#[repr(C, align(32))]
pub struct Cache {
    /// The most bytes that all the cache's objects may have.
    byte_quota: OwnerCell<u32>,
    /// An object with at most this much heap needs no look from the trimmer. It is never above `max_object_bytes`.
    routine_heap: OwnerCell<u32>,
    /// Once it has made this many pushes, the owner takes the slow path, for the trimmer and for its share of decay.
    pub next_check: OwnerCell<u64>,
    pub(super) shared: SharedPart,
    pub trimmer: RefCell<Trimmer>,
}

impl Cache {
    /// A cache with no array, so its top and its gates are all zero, and it can neither pop nor push.
    pub(super) fn new(pool: Weak<dyn PoolOfCache>, position: usize) -> Self {
        let mut cache = Self::default();
        cache.shared.label = AtomicUsize::new(pool.as_ptr().addr());
        cache.shared.ready_for = AtomicUsize::new(pool.as_ptr().addr());
        cache.shared.position = AtomicU32::new(position as u32);
        cache.shared.pool = Mutex::new(Some(pool));
        cache
    }

    #[inline(always)]
    pub fn is_of(&self, pool: PoolId) -> bool {
        self.shared.label.load(Relaxed) & !FENCED == pool.0
    }

    /// Marks the owner as busy until it stores the top again, and returns the top. `None` if the cache is of another pool.
    #[inline(always)]
    fn enter(&self, pool: PoolId) -> Option<*mut Slot> {
        let mark_busy = || {
            let top = self.shared.top.load(Relaxed);
            // `Release`, as a thief that reads the top may see this store in place of the one before it.
            self.shared.top.store(top.wrapping_byte_add(BUSY), Release);
            top
        };
        let label = self.shared.label.load(Relaxed);
        if barrier::ASYMMETRIC && label == pool.0 {
            let top = mark_busy();
            barrier::light();
            return Some(top);
        }
        if barrier::ASYMMETRIC {
            rarely();
        }
        if label & !FENCED != pool.0 {
            return None;
        }
        let top = mark_busy();
        fence(SeqCst);
        Some(top)
    }

    /// A node of `pool`. `None` if the cache is of another pool, is empty, or has its gates closed.
    #[inline(always)]
    pub fn pop(&self, pool: PoolId) -> Option<Node> {
        let shared = &self.shared;
        let top = self.enter(pool)?;
        if top.addr() <= shared.floor.load(Relaxed) {
            rarely();
            shared.top.store(top, Release);
            return None;
        }
        // SAFETY: the gate was open while we were busy, so the slots are as `open` and our own pushes left them. Those
        // above the floor own their nodes, and the store below takes the top one's from it.
        let node = unsafe { Node::from_raw((*top).node.get()) };
        shared.top.store(top.wrapping_sub(1), Release);
        Some(node)
    }

    /// Whether the release of an object with this much heap has nothing to do but a push.
    #[inline(always)]
    pub fn is_routine(&self, heap: usize) -> bool {
        heap <= self.routine_heap.get() as usize && self.pushes() < self.next_check.get()
    }

    /// Gives the node back if the cache is of another pool, has no room for its `bytes`, or has its gates closed.
    #[inline(always)]
    pub fn push(&self, node: Node, bytes: usize) -> Result<(), Node> {
        let shared = &self.shared;
        let Some(top) = self.enter(node.pool_id()) else {
            return Err(node);
        };
        if top.addr() < shared.ceiling.load(Relaxed) {
            // SAFETY: the gate was open while we were busy, so the slots are as `open` and our own pushes left them.
            // The top is below the ceiling, which is a slot.
            let (below, slot) = unsafe { (&*top, &*top.add(1)) };
            let total = below.total.load(Relaxed) + bytes;
            if total <= self.byte_quota.get() as usize {
                slot.node.set(node.as_ptr());
                slot.total.store(total, Relaxed);
                shared.top.store(top.wrapping_add(1), Release);
                self.count(Event::Pushed);
                return Ok(());
            }
        }
        rarely();
        shared.top.store(top, Release);
        Err(node)
    }

    /// Raises the routine heap to `least`, and then lowers it to `most`.
    pub fn clamp_routine_heap(&self, least: usize, most: usize) {
        let heap = least.max(self.routine_heap.get() as usize).min(most);
        self.routine_heap
            .set(heap.min(LARGEST_CACHE.bytes as usize) as u32);
    }

    #[inline(always)]
    pub fn pushes(&self) -> u64 {
        self.shared.events[Event::Pushed as usize].load(Relaxed)
    }

    /// Counts for the pool's statistics, with no lock.
    #[inline(always)]
    pub fn count(&self, event: Event) {
        let counter = &self.shared.events[event as usize];
        counter.store(counter.load(Relaxed) + 1, Release);
    }

    /// Closed gates make any cache look empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shared.top.load(Relaxed).addr() <= self.shared.floor.load(Relaxed)
    }

    /// Whether this is the cache of `pool`, and needs no visit.
    #[inline]
    pub fn is_ready_for(&self, pool: PoolId) -> bool {
        // An owner that has just seen a closed floor must see this too.
        fence(Acquire);
        self.shared.ready_for.load(Relaxed) == pool.0
    }

    pub fn note_visit(&self, pool: PoolId) {
        self.shared.ready_for.store(pool.0, Relaxed);
    }

    pub fn pool(&self) -> Option<Arc<dyn PoolOfCache>> {
        self.shared.pool.lock().as_ref()?.upgrade()
    }

    pub(super) fn position(&self) -> usize {
        self.shared.position.load(Relaxed) as usize
    }

    /// Lets the owner pop and push within `slots`, starting from `slots[len]`. The objects may have `room` bytes.
    ///
    /// # Safety
    ///
    /// The caller holds the pool's lock. The slots `1..=len` own nodes of the cache's pool. The array stays allocated,
    /// and nobody else writes it or reads a `node` in it, until no node of the pool exists, or the gates are closed and
    /// the owner is known to be outside them.
    pub(super) unsafe fn open(&self, slots: &[Slot], len: usize, room: u64) {
        assert!(len < slots.len());
        let slot = |at: usize| slots.as_ptr().wrapping_add(at).cast_mut();
        let shared = &self.shared;
        if !barrier::is_available() {
            // From now on a thief needs no barrier for this cache.
            shared.label.fetch_or(FENCED, Relaxed);
        }
        self.byte_quota.set(room.min(LARGEST_CACHE.bytes) as u32);
        shared.top.store(slot(len), Relaxed);
        shared.floor.store(slot(0).addr(), Relaxed);
        shared.ceiling.store(slot(slots.len() - 1).addr(), Relaxed);
    }
}

impl SharedPart {
    pub fn is_fenced(&self) -> bool {
        self.label.load(Relaxed) & FENCED != 0
    }

    pub fn events(&self) -> Counts {
        self.events.each_ref().map(|count| count.load(Acquire))
    }

    /// The address of the top slot.
    pub fn top(&self) -> usize {
        self.top.load(Acquire).addr() & !BUSY
    }

    /// The owner is busy for a few instructions, unless it was preempted.
    pub fn is_busy(&self) -> bool {
        self.top.load(Acquire).addr() & BUSY != 0
    }

    pub fn close_gates(&self) {
        self.floor.store(usize::MAX, Release);
        self.ceiling.store(0, Relaxed);
    }

    /// Makes this the cache of no pool, before another can get its pool's address.
    pub fn disown(&self) {
        self.label.store(0, Relaxed);
        self.ready_for.store(0, Relaxed);
        *self.pool.lock() = None;
    }

    /// Closes the gates, and has the owner come to the pool's lock once it notices.
    pub fn ask_for_visit(&self) {
        self.ready_for.store(0, Relaxed);
        self.close_gates();
    }
}
