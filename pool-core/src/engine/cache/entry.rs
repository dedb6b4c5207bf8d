//! The pool's side of a cache: reading it, making it [still](super::stack), and then changing it.

use std::ops::Deref;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::magazine::{self, Idle, Magazine};
use super::stack::{ByteBounds, Cache, Fence, Label, Slot, Stack};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::sys::barrier;

/// The most bytes that a cache holds. It leaves room to add an object's size and heap with no overflow.
const MOST_BYTES: usize = usize::MAX / 4;

/// Keeps a [`Cache`] allocated for its thread. It is neither `Send` nor `Sync`, as no other thread may use it.
pub struct Owner(Arc<Cache>);

impl Deref for Owner {
    type Target = Cache;

    fn deref(&self) -> &Cache {
        &self.0
    }
}

/// What a pool's caches have in common.
#[derive(Default)]
pub(super) struct Common {
    /// The sum of their quotas.
    pub quota: Amount,
    /// The release of an object with more heap must come to the lock.
    pub largest: usize,
}

/// What a pool records about one cache. There is one for each, so `&mut` keeps other thieves out.
pub struct CacheEntry {
    /// Used only through [`Self::stack`]: this may not be the owner's thread.
    cache: Arc<Cache>,
    kind: Fence,
    is_still: bool,
    /// The cache's share of the pool's idle bound. It covers all that the cache holds, and fits its slots.
    quota: Amount,
    /// The length, while the cache is still.
    len: usize,
    /// How many at the bottom have been idle since the expiry period began. It is the floor, so popping one of them
    /// takes the slow path, which lowers it.
    old: usize,
    /// Slots of another number, which the next edit moves to. Whoever offers them pays for the allocation.
    offered: Option<Vec<Slot>>,
    /// Set by `steal` between its two passes.
    is_victim: bool,
    /// How many objects the thread has wanted and not found in its cache.
    demand: usize,
    /// The owner's pushes, as of the last call of `take_pushes`.
    pushes_taken: u64,
}

impl CacheEntry {
    #[allow(clippy::arc_with_non_send_sync, reason = "the two ends may part")]
    pub(super) fn new(label: Label, capacity: usize) -> (Self, Owner) {
        let cache = Arc::new(Cache::new(label, capacity));
        let entry = Self {
            cache: Arc::clone(&cache),
            kind: Fence::Light,
            is_still: true,
            quota: Amount::ZERO,
            len: 0,
            old: 0,
            offered: None,
            is_victim: false,
            demand: 0,
            pushes_taken: 0,
        };
        (entry, Owner(cache))
    }

    pub(super) fn stack(&self) -> &Stack {
        self.cache.stack()
    }

    fn slots(&self) -> &[Slot] {
        // SAFETY: replacing the slots takes `&mut self`, and only a `CacheMut`, whose cache is still, touches a `node`.
        unsafe { self.stack().slots() }
    }

    fn capacity(&self) -> usize {
        self.slots().len() - 1
    }

    fn bytes_up_to(&self, len: usize) -> u64 {
        self.slots()[len].total.load(Relaxed) as u64
    }

    pub fn quota(&self) -> Amount {
        self.quota
    }

    pub fn has_old(&self) -> bool {
        self.old > 0
    }

    /// The length, and whether the owner is in the middle of changing it.
    pub(super) fn read_len(&self) -> (usize, bool) {
        if self.is_still {
            return (self.len, false);
        }
        let (top, is_busy) = self.stack().top();
        let len = (top - self.slots().as_ptr().addr()) / size_of::<Slot>();
        (len, is_busy)
    }

    /// Exact unless the owner is at work, and never above the quota.
    pub fn held(&self) -> Amount {
        let (len, _) = self.read_len();
        Amount::new(len, self.bytes_up_to(len)).min(self.quota)
    }

    /// How many objects the owner has pushed with no lock since the last call.
    pub(super) fn take_pushes(&mut self) -> u64 {
        let pushes = self.stack().pushes();
        pushes - std::mem::replace(&mut self.pushes_taken, pushes)
    }

    /// Every push and pop that passed the gates must be finished, and ordered before this call.
    fn become_still(&mut self) {
        self.len = self.read_len().0;
        self.old = self.old.min(self.len);
        self.is_still = true;
    }

    /// Sends the owner to the slow path, once it notices.
    pub(super) fn shut(&self) {
        self.stack().shut(self.kind);
    }

    /// Marks all that the cache holds as old. The gates must be shut: if a pop is still under way, the mark is then
    /// corrected by an edit before the owner can push again.
    pub(super) fn age(&mut self) {
        self.old = self.held().objects;
    }

    /// The capacity, once any offer has been taken up.
    pub(super) fn planned_capacity(&self) -> usize {
        self.offered.as_deref().unwrap_or(self.slots()).len() - 1
    }

    pub(super) fn offer(&mut self, capacity: usize) {
        self.offered = (capacity != self.capacity()).then(|| Slot::allocate(capacity));
    }

    /// Lends the cache to its owner, and opens the gates afterwards.
    pub(super) fn visit<'a>(&'a mut self, own: &'a Cache, common: &'a mut Common) -> CacheMut<'a> {
        assert!(self.is_of(own), "the cache is of another pool");
        // The owner is this thread, so no push or pop is under way.
        self.shut();
        self.become_still();
        if own.is_stranded() || !barrier::is_available() {
            self.kind = Fence::Full;
        }
        CacheMut::new(self, common, Some(own))
    }

    /// Lends the cache to anyone, if it is still.
    pub(super) fn edit<'a>(&'a mut self, common: &'a mut Common) -> Option<CacheMut<'a>> {
        self.is_still.then(|| CacheMut::new(self, common, None))
    }

    fn is_of(&self, cache: &Cache) -> bool {
        ptr::eq(Arc::as_ptr(&self.cache), cache)
    }
}

/// A thread may keep the cache of a pool that has ended. It must find it shut, and has no use for the slots.
impl Drop for CacheEntry {
    fn drop(&mut self) {
        self.shut();
        // SAFETY: the gates are shut, and `CacheSet` drops an entry only after its last push and pop, so the cache is still.
        // Every other use of the slots borrows the entry.
        unsafe { self.stack().replace_slots(Vec::new()) };
    }
}

/// Makes the `wanted` caches still, and gives each to `rob`. One barrier serves all, and none is issued for the
/// calling thread's `own`. Returns whether one was needed.
///
/// A cache that needs a barrier which the system refuses is marked as stranded instead.
pub(super) fn steal(
    entries: &mut [CacheEntry],
    common: &mut Common,
    own: Option<&Cache>,
    wanted: impl Fn(&CacheEntry) -> bool,
    mut rob: impl FnMut(CacheMut<'_>),
) -> bool {
    let mut needs_barrier = false;
    for entry in &mut *entries {
        entry.is_victim = entry.quota.objects > 0 && wanted(entry);
        if entry.is_victim {
            entry.shut();
            if own.is_some_and(|own| entry.is_of(own)) {
                entry.become_still();
            }
            needs_barrier |= !entry.is_still;
        }
    }
    let issued = needs_barrier && barrier::heavy();
    for entry in entries.iter_mut().filter(|entry| entry.is_victim) {
        // Even a refused `heavy` is a full fence.
        if !entry.is_still && (issued || entry.kind == Fence::Full) {
            entry.stack().wait_for_owner();
            entry.become_still();
        }
        if entry.is_still {
            rob(CacheMut::new(entry, common, None));
        } else {
            entry.stack().stranded.store(true, Relaxed);
        }
    }
    needs_barrier
}

/// A cache that is still. Keeps `old <= len <= quota.objects <= capacity`, with a node in each of the slots `1..=len`.
pub struct CacheMut<'a> {
    entry: &'a mut CacheEntry,
    common: &'a mut Common,
    /// `Some` on the owner's thread.
    own: Option<&'a Cache>,
}

impl<'a> CacheMut<'a> {
    fn new(entry: &'a mut CacheEntry, common: &'a mut Common, own: Option<&'a Cache>) -> Self {
        debug_assert!(entry.is_still);
        let mut cache = Self { entry, common, own };
        debug_assert!(cache.held().fits_in(cache.entry.quota));
        if let Some(slots) = cache.entry.offered.take() {
            cache.move_to(slots);
        }
        cache
    }

    /// Declines slots that are too few for the contents.
    fn move_to(&mut self, slots: Vec<Slot>) {
        let Some(filled) = slots.get(..=self.entry.len) else {
            return;
        };
        for (new, old) in filled.iter().zip(self.entry.slots()) {
            new.node.set(old.node.get());
            new.total.store(old.total.load(Relaxed), Relaxed);
        }
        // SAFETY: the cache is still, and every other use of the slots borrows the entry.
        unsafe { self.entry.stack().replace_slots(slots) };
        self.set_quota(self.entry.quota);
    }

    pub fn held(&self) -> Amount {
        Amount::new(self.entry.len, self.entry.bytes_up_to(self.entry.len))
    }

    /// The most that the slots can hold.
    pub fn capacity(&self) -> Amount {
        Amount::new(self.entry.capacity(), MOST_BYTES as u64)
    }

    pub fn demand(&mut self) -> &mut usize {
        &mut self.entry.demand
    }

    /// The sum of the other caches' quotas.
    pub fn others_quota(&self) -> Amount {
        self.common.quota - self.entry.quota
    }

    /// Comes as near to `quota` as the contents and the slots allow.
    pub fn set_quota(&mut self, quota: Amount) {
        let quota = quota.min(self.capacity()).max(self.held());
        let quota = if quota.objects == 0 {
            Amount::ZERO
        } else {
            quota
        };
        self.common.quota = self.others_quota() + quota;
        self.entry.quota = quota;
    }

    /// Gives the object back if it is over the quota.
    pub fn push(&mut self, idle: Idle) -> Result<(), Idle> {
        let held = self.held() + Amount::new(1, idle.bytes);
        if !held.fits_in(self.entry.quota) {
            return Err(idle);
        }
        fill(&self.entry.slots()[held.objects], idle.node, held.bytes);
        self.entry.len = held.objects;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Node> {
        let top = self.entry.len;
        self.entry.len = top.checked_sub(1)?;
        self.entry.old = self.entry.old.min(self.entry.len);
        // SAFETY: the slot owned its node, and is now above the length.
        Some(unsafe { Node::from_raw(self.entry.slots()[top].node.get()) })
    }

    /// Empties the cache, and ends its quota. Returns how many objects were old, and all of them, the oldest first.
    pub fn drain(&mut self) -> (usize, impl ExactSizeIterator<Item = Idle>) {
        let len = std::mem::take(&mut self.entry.len);
        let old = std::mem::take(&mut self.entry.old);
        self.set_quota(Amount::ZERO);
        let mut below = 0;
        // SAFETY: each slot owned its node, is now above the length, and is read once.
        let take = move |slot| unsafe { magazine::take(slot, &mut below) };
        (old, self.entry.slots()[1..=len].iter().map(take))
    }

    /// Exchanges all its slots and objects for another set of as many slots. The quota then covers just what it holds.
    pub fn trade(&mut self, magazine: Magazine) -> Magazine {
        let (slots, len) = magazine.into_parts();
        assert_eq!(slots.len(), self.entry.slots().len());
        let len = std::mem::replace(&mut self.entry.len, len);
        // SAFETY: the cache is still, and every other use of the slots borrows the entry. Each length goes with its slots.
        let traded = unsafe { Magazine::from_parts(self.entry.stack().replace_slots(slots), len) };
        self.entry.old = 0;
        self.set_quota(Amount::ZERO);
        traded
    }

    pub fn has_old(&self) -> bool {
        self.entry.has_old()
    }

    /// Adds objects, the oldest first, and raises the quota to cover them. They must fit the [capacity](Self::capacity).
    pub fn extend(&mut self, objects: impl ExactSizeIterator<Item = Idle>) {
        let mut held = self.held();
        let slots = &self.entry.slots()[held.objects + 1..][..objects.len()];
        for (slot, idle) in slots.iter().zip(objects) {
            held += Amount::new(1, idle.bytes);
            fill(slot, idle.node, held.bytes);
        }
        self.entry.len = held.objects;
        self.set_quota(self.entry.quota);
    }

    /// Marks the bottom `count` objects as idle since the expiry period began.
    pub fn set_old(&mut self, count: usize) {
        self.entry.old = count.min(self.entry.len);
    }
}

fn fill(slot: &Slot, node: Node, total: u64) {
    debug_assert!(total <= MOST_BYTES as u64);
    slot.node.set(node.as_ptr());
    slot.total.store(total as usize, Relaxed);
}

/// Lets the owner back in. A cache with no quota stays still, so that anyone can edit it with no barrier.
impl Drop for CacheMut<'_> {
    fn drop(&mut self) {
        let entry = &mut *self.entry;
        if entry.quota.objects == 0 || self.own.is_none_or(Cache::is_stranded) {
            return;
        }
        let bounds = ByteBounds {
            each: self.common.largest.min(MOST_BYTES),
            total: entry.quota.bytes as usize,
        };
        let lengths = entry.old..=entry.quota.objects;
        // SAFETY: `own` is not `Send`, so this is the owner's thread. The rest is the invariant of this type.
        unsafe { entry.stack().open(entry.kind, entry.len, lengths, bounds) };
        entry.is_still = false;
    }
}
