//! The memory of a cache, and its owner's side of the protocol.
//!
//! The owner marks itself busy, fences, and reads a gate. A thief shuts the gates, fences, and waits until the owner is
//! not busy. So the owner sees a shut gate, or the thief sees the mark. Only the owner opens the gates again.
//!
//! A cache is *still* while its gates are shut, and every push or pop that passed them has finished and is ordered
//! before the present thread.

use std::ops::RangeInclusive;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use crate::engine::node::header::{Header, Node, OwnsNode, Vtable};
use crate::engine::sys::barrier;
use crate::engine::sys::hint::rarely;
use crate::engine::sys::sync::{
    AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, Cell, UnsafeCell, fence, yield_now,
};

/// The low bit of `top` marks the owner as busy, so that one store both makes an operation and ends it.
const BUSY: usize = 1;

const _: () = assert!(align_of::<Slot>() > BUSY);

/// How the owner fences. Each kind has gates of its own, so an attempt of the wrong kind simply finds them shut.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fence {
    /// Pairs only with a successful [`barrier::heavy`].
    Light,
    Full,
}

/// The kind that the warm path tries.
const USUAL: Fence = if barrier::ASYMMETRIC {
    Fence::Light
} else {
    Fence::Full
};

/// Which pool a cache is of, by its address. A later pool may have the same, but finds this cache's gates shut.
pub struct Label {
    pool: usize,
    /// The same, unless an acquire has more to do than pop.
    bare: usize,
}

/// A label that matches nothing. It is a `static` so that it has one address.
pub static NO_LABEL: Label = Label {
    pool: Label::NOTHING,
    bare: Label::NOTHING,
};

impl Label {
    /// Matches no pool, as their addresses are aligned. Nor does it match null.
    const NOTHING: usize = 1;

    pub fn new(pool: &Vtable, has_acquire_hook: bool) -> Self {
        let pool = ptr::from_ref(pool).addr();
        let bare = if has_acquire_hook {
            Self::NOTHING
        } else {
            pool
        };
        Self { pool, bare }
    }

    /// The pool may be null.
    #[inline(always)]
    pub fn is_of(&self, pool: *const Vtable, purpose: Purpose) -> bool {
        pool.addr()
            == match purpose {
                Purpose::Any => self.pool,
                Purpose::BarePop => self.bare,
            }
    }
}

/// What a cache is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Any,
    /// An acquire that runs no hook, so the cache of a pool that has one will not do.
    BarePop,
}

/// The owner's view of its cache. It is not `Sync`, so a reference to it shows that this thread is the owner. It starts
/// with its [`Label`].
#[repr(transparent)]
pub struct Cache(Stack);

/// Aligned so that no two threads' caches share a line. The warm path reads only the first.
///
/// It keeps no copy of the top node: on Zen 3, what that gains in bursts it loses on single objects.
#[repr(C, align(64))]
pub(super) struct Stack {
    label: Label,
    /// While a gate is open, the last slot that is filled. Only the owner writes it, and `pushes`.
    top: AtomicPtr<Slot>,
    pushes: AtomicU64,
    bounds: Cell<ByteBounds>,
    /// By [`Fence`].
    gates: [Gates; 2],
    /// The first holds no node and no bytes. Replaced only while the cache is still.
    slots: UnsafeCell<Vec<Slot>>,
    /// Where the pool keeps this cache's entry.
    pub position: AtomicUsize,
    /// A thief could not reach the cache, because the system has begun to refuse the barrier.
    pub stranded: AtomicBool,
}

const _: () = assert!(std::mem::offset_of!(Stack, label) == 0);
#[cfg(not(pool_core_loom))]
const _: () = assert!(std::mem::offset_of!(Stack, gates) + size_of::<Gates>() <= 64);

/// What a push may not pass. Their sum must be well below `usize::MAX`.
#[derive(Clone, Copy, Default)]
pub(super) struct ByteBounds {
    /// The heap bytes of one object.
    pub each: usize,
    /// The bytes of all the cache's objects.
    pub total: usize,
}

struct Gates {
    /// The owner pops only while the top is above this address.
    floor: AtomicUsize,
    /// The owner pushes only while the top is below this address.
    ceiling: AtomicUsize,
}

pub(super) struct Slot {
    /// Owned by the slot from the second up to the top; stale above.
    pub node: Cell<NonNull<Header>>,
    /// The bytes of this node and of all below it, so that a pop has nothing to count.
    pub total: AtomicUsize,
}

impl Slot {
    #[inline]
    pub fn empty() -> Self {
        Self {
            node: Cell::new(NonNull::dangling()),
            total: AtomicUsize::new(0),
        }
    }

    /// The slots for a cache of `capacity` objects.
    pub fn allocate(capacity: usize) -> Vec<Self> {
        (0..capacity + 1).map(|_| Self::empty()).collect()
    }
}

impl Cache {
    /// A cache that is still.
    pub(super) fn new(label: Label, capacity: usize) -> Self {
        let shut = || Gates {
            floor: AtomicUsize::new(usize::MAX),
            ceiling: AtomicUsize::new(0),
        };
        Self(Stack {
            label,
            top: AtomicPtr::new(ptr::null_mut()),
            pushes: AtomicU64::new(0),
            bounds: Cell::new(ByteBounds::default()),
            gates: [shut(), shut()],
            slots: UnsafeCell::new(Slot::allocate(capacity)),
            position: AtomicUsize::new(0),
            stranded: AtomicBool::new(false),
        })
    }

    #[inline(always)]
    pub(super) fn stack(&self) -> &Stack {
        &self.0
    }

    /// `None` if the cache is empty, or the pool wants to see this acquire.
    #[inline(always)]
    pub fn pop(&self) -> Option<Node> {
        self.pop_with(USUAL)
    }

    /// Gives the object back if the cache is full, or the pool wants to see this release.
    #[inline(always)]
    pub fn push<O: OwnsNode>(&self, object: O, size: usize, heap_bytes: usize) -> Result<(), O> {
        self.push_with(USUAL, object, size, heap_bytes)
    }

    /// Like `pop`, but also succeeds where the system refuses the barrier.
    #[inline]
    pub fn pop_fenced_or_not(&self) -> Option<Node> {
        self.pop()
            .or_else(|| self.is_fenced().then(|| self.pop_with(Fence::Full))?)
    }

    /// Like `push`, but also succeeds where the system refuses the barrier.
    #[inline]
    pub fn push_fenced_or_not<O: OwnsNode>(
        &self,
        object: O,
        size: usize,
        heap_bytes: usize,
    ) -> Result<(), O> {
        match self.push(object, size, heap_bytes) {
            Err(object) if self.is_fenced() => {
                self.push_with(Fence::Full, object, size, heap_bytes)
            }
            outcome => outcome,
        }
    }

    /// Whether the pool needs this thread to come to its lock, as no other thread can reach the cache.
    #[inline]
    pub fn is_stranded(&self) -> bool {
        self.stack().stranded.load(Relaxed)
    }

    /// Whether the gates that the warm path does not try are open.
    #[inline(always)]
    fn is_fenced(&self) -> bool {
        let full = &self.stack().gates[Fence::Full as usize];
        USUAL == Fence::Light && full.ceiling.load(Relaxed) != 0
    }

    #[inline(always)]
    fn pop_with(&self, kind: Fence) -> Option<Node> {
        let stack = self.stack();
        let (top, gates) = stack.begin(kind);
        let floor = gates.floor.load(Relaxed);
        if top.addr() <= floor {
            rarely();
            stack.top.store(top, Release);
            return None;
        }
        stack.debug_assert_is_slot(top.wrapping_sub(1));
        // SAFETY: the gate was open while we were busy, so the slots are as `open` and our own pushes left them. Those above
        // the floor own their nodes, and the store below takes the top one's from it.
        let node = unsafe { Node::from_raw((*top).node.get()) };
        stack.top.store(top.wrapping_sub(1), Release);
        Some(node)
    }

    #[inline(always)]
    fn push_with<O: OwnsNode>(
        &self,
        kind: Fence,
        object: O,
        size: usize,
        heap_bytes: usize,
    ) -> Result<(), O> {
        let stack = self.stack();
        debug_assert!(
            stack
                .label
                .is_of(object.node().pool().as_ptr(), Purpose::Any)
        );
        let (top, gates) = stack.begin(kind);
        if top.addr() < gates.ceiling.load(Relaxed) && heap_bytes <= stack.bounds.get().each {
            stack.debug_assert_is_slot(top.wrapping_add(1));
            // SAFETY: the gate was open while we were busy, so the slots are as `open` and our own pushes left them. The
            // top is below the ceiling, which is a slot.
            let (below, slot) = unsafe { (&*top, &*top.add(1)) };
            let total = below.total.load(Relaxed) + heap_bytes + size;
            if total <= stack.bounds.get().total {
                slot.node.set(object.into_node().as_ptr());
                slot.total.store(total, Relaxed);
                stack.pushes.store(stack.pushes.load(Relaxed) + 1, Release);
                stack.top.store(top.wrapping_add(1), Release);
                return Ok(());
            }
        }
        stack.top.store(top, Release);
        Err(object)
    }
}

impl Stack {
    /// Marks the owner as busy until it stores the top again.
    #[inline(always)]
    fn begin(&self, kind: Fence) -> (*mut Slot, &Gates) {
        let top = self.top.load(Relaxed);
        // `Release`, as a thief that reads the top may see this store in place of the one before it.
        self.top.store(top.wrapping_byte_add(BUSY), Release);
        match kind {
            Fence::Light => barrier::light(),
            Fence::Full => fence(SeqCst),
        }
        (top, &self.gates[kind as usize])
    }

    /// For the owner, inside a gate.
    #[inline(always)]
    fn debug_assert_is_slot(&self, slot: *const Slot) {
        // SAFETY: the slots are replaced only while the cache is still.
        debug_assert!(unsafe { self.slots() }.as_ptr_range().contains(&slot));
    }

    /// # Safety
    ///
    /// The slots are not replaced while the result is in use. A slot's `node` is touched only by the owner inside a
    /// gate, or while the cache is still.
    pub unsafe fn slots(&self) -> &[Slot] {
        // SAFETY: only `replace_slots` writes the vector, which the caller rules out.
        self.slots.with(|slots| unsafe { &**slots })
    }

    /// # Safety
    ///
    /// The cache is still, and no result of `slots` is in use.
    pub unsafe fn replace_slots(&self, new: Vec<Slot>) -> Vec<Slot> {
        // SAFETY: the caller says that nobody else looks at the vector.
        self.slots.with_mut(|slots| unsafe { slots.replace(new) })
    }

    /// How many pushes there have been. The last may not have moved the top yet, if the owner is busy.
    pub fn pushes(&self) -> u64 {
        self.pushes.load(Acquire)
    }

    /// The address of the top slot, and whether the owner is busy.
    pub fn top(&self) -> (usize, bool) {
        let top = self.top.load(Acquire).addr();
        (top & !BUSY, top & BUSY != 0)
    }

    /// Sends the owner to the slow path. The gates of the other kind must be shut already.
    pub fn shut(&self, kind: Fence) {
        let gates = &self.gates[kind as usize];
        gates.floor.store(usize::MAX, Relaxed);
        gates.ceiling.store(0, Relaxed);
    }

    /// The owner is busy for a few instructions, unless it was preempted: then it needs our core.
    pub fn wait_for_owner(&self) {
        while self.top().1 {
            yield_now();
        }
    }

    /// Lets the owner change the length from `len` to any of `lengths`.
    ///
    /// # Safety
    ///
    /// The calling thread is the owner, and the cache is still. The slots `1..=len` own their nodes.
    pub unsafe fn open(
        &self,
        kind: Fence,
        len: usize,
        lengths: RangeInclusive<usize>,
        bounds: ByteBounds,
    ) {
        assert!(lengths.contains(&len));
        // SAFETY: the slots are replaced only by the next holder of a still cache.
        let slots = unsafe { self.slots() };
        let address = |at: &usize| ptr::from_ref(&slots[*at]).addr();
        self.top
            .store(slots.as_ptr().wrapping_add(len).cast_mut(), Relaxed);
        self.bounds.set(bounds);
        let gates = &self.gates[kind as usize];
        gates.floor.store(address(lengths.start()), Relaxed);
        gates.ceiling.store(address(lengths.end()), Relaxed);
    }
}
