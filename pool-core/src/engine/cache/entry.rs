//! The pool's side of one cache.
//!
//! A cache is *frozen* while its gates are closed and its owner is known to be outside them. Only then does the pool
//! change what it holds.

use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::depot::Idle;
use super::stack::{Cache, Shared, Slot};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::LARGEST_CACHE;
use crate::engine::sys::sync::{AtomicUsize, Cell};

/// What a pool records about one cache. It keeps `len <= quota.objects <= capacity`.
pub struct CacheEntry {
    /// Only its `shared` part is used from here, as this may not be the owner's thread.
    cache: Arc<Cache>,
    /// Empty, or one more than the capacity.
    slots: Vec<Slot>,
    is_frozen: bool,
    /// While the cache is frozen, the slots `1..=len` own their nodes.
    len: usize,
    /// The owner has not used the cache since the expiry period began.
    pub(super) is_old: bool,
    /// The cache's share of the pool's idle bound. It covers all that the cache holds.
    pub(super) quota: Amount,
    /// How many objects the thread has created or fetched, and not sent back to the depot.
    pub(super) demand: usize,
    /// The owner's count of misses, when that was last added to `demand`.
    pub(super) misses_seen: u64,
}

impl CacheEntry {
    /// # Safety
    ///
    /// The entry is dropped only while it is frozen, or when no node of the cache's pool exists. It is given only nodes
    /// of that pool.
    pub(super) unsafe fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            slots: Vec::new(),
            is_frozen: true,
            len: 0,
            is_old: false,
            quota: Amount::ZERO,
            demand: 0,
            misses_seen: 0,
        }
    }

    pub(super) fn shared(&self) -> &Shared {
        &self.cache.shared
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    pub(super) fn capacity(&self) -> usize {
        self.slots.len().saturating_sub(1)
    }

    /// The length, and whether the owner is in the middle of changing it.
    pub(super) fn read_len(&self) -> (usize, bool) {
        if self.is_frozen {
            return (self.len, false);
        }
        let (top, is_busy) = self.shared().top();
        let len = (top - self.slots.as_ptr().addr()) / size_of::<Slot>();
        (len, is_busy)
    }

    /// Exact unless the owner is at work.
    pub fn held(&self) -> Amount {
        let (len, _) = self.read_len();
        Amount::new(len, self.bytes_up_to(len) as u64)
    }

    fn bytes_up_to(&self, len: usize) -> usize {
        self.slots.get(len).map_or(0, |it| it.total.load(Relaxed))
    }

    /// Freezes the cache if it is `own`. Its owner is then this thread, and so is not in a push or a pop.
    pub(super) fn freeze_if_own(&mut self, own: &Cache) -> bool {
        let is_own = ptr::eq(Arc::as_ptr(&self.cache), own);
        if is_own {
            self.shared().close_gates();
            self.note_frozen();
        }
        is_own
    }

    /// Freezes another thread's cache. Without a barrier that fails, unless the owner issues fences of its own.
    ///
    /// # Safety
    ///
    /// Since the gates were last opened, they were closed, and then `barrier::heavy` returned `barrier_worked`.
    pub(super) unsafe fn freeze_after_barrier(&mut self, barrier_worked: bool) {
        if barrier_worked || self.shared().is_fenced() {
            self.shared().wait_for_owner();
            self.note_frozen();
        } else {
            self.shared().is_unreachable.store(true, Relaxed);
        }
    }

    fn note_frozen(&mut self) {
        self.len = self.read_len().0;
        self.is_frozen = true;
    }

    /// Lets the owner back in, for objects of up to `largest` heap bytes. With no quota it stays frozen.
    pub(super) fn open(&mut self, own: &Cache, largest: usize) {
        assert!(self.freeze_if_own(own));
        own.shared.needs_visit.store(false, Relaxed);
        if self.quota.objects == 0 {
            return;
        }
        let [room, largest] =
            [self.quota.bytes, largest as u64].map(|it| it.min(LARGEST_CACHE.bytes) as u32);
        // SAFETY: the cache is frozen, so the slots `1..=len` own their nodes. This type changes the array and reads its
        // nodes only while frozen. If it is dropped before that, then by `new`'s contract no node exists.
        unsafe { own.open(&self.slots[..=self.quota.objects], self.len, room, largest) };
        self.is_frozen = false;
    }

    /// Moves to an array for `capacity` objects.
    pub(super) fn resize(&mut self, capacity: usize) {
        assert!(self.is_frozen && self.quota.objects.max(self.len) <= capacity);
        let len = capacity + usize::from(capacity > 0);
        self.slots
            .reserve_exact(len.saturating_sub(self.slots.len()));
        self.slots.resize_with(len, || Slot {
            node: Cell::new(NonNull::dangling()),
            total: AtomicUsize::new(0),
        });
        self.slots.shrink_to_fit();
    }

    /// Adds objects, the oldest first. There must be slots for them.
    pub(super) fn extend(&mut self, objects: impl ExactSizeIterator<Item = Idle>) {
        assert!(self.is_frozen);
        let mut total = self.bytes_up_to(self.len);
        for (slot, idle) in self.slots[self.len + 1..].iter().zip(objects) {
            total += idle.bytes as usize;
            slot.node.set(idle.node.as_ptr());
            slot.total.store(total, Relaxed);
            self.len += 1;
        }
    }

    /// Takes out the objects above the first `kept`, the oldest first.
    pub(super) fn drain_above(&mut self, kept: usize) -> impl ExactSizeIterator<Item = Idle> {
        assert!(self.is_frozen && kept <= self.len);
        let (mut below, len) = (self.bytes_up_to(kept), self.len);
        self.len = kept;
        let slots = self.slots.get(kept + 1..=len).unwrap_or_default();
        slots.iter().map(move |slot| {
            let total = slot.total.load(Relaxed);
            Idle {
                // SAFETY: the cache is frozen. The slot owned its node, is now above the length, and is read once.
                node: unsafe { Node::from_raw(slot.node.get()) },
                bytes: (total - std::mem::replace(&mut below, total)) as u64,
            }
        })
    }
}

/// The thread may keep its cache for longer. It must not take it for that of a later pool at the same address.
impl Drop for CacheEntry {
    fn drop(&mut self) {
        self.shared().end();
    }
}
