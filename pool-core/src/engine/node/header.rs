//! The start of every block, and ownership of a block.

use std::cell::UnsafeCell;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

#[cfg(feature = "track")]
use super::site::Site;
use crate::engine::sys::sync::AtomicU32;

/// A pool's address. No two live pools have the same, even in two copies of this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub usize);

pub struct Header {
    /// The object's pool. This layer does not know its type.
    pool: NonNull<()>,
    pub word: UnsafeCell<Word>,
    #[cfg(feature = "track")]
    pub site: Site,
}

#[cfg(not(any(feature = "track", pool_core_loom)))]
const _: () = assert!(size_of::<Header>() == size_of::<usize>() + 8);

/// It is a `state`, except while the node is inside a list.
pub union Word {
    pub next: Option<NonNull<Header>>,
    pub state: ManuallyDrop<State>,
}

#[derive(Default)]
pub struct State {
    /// The number of owners, while the node is shared.
    pub clones: AtomicU32,
    /// Whether the thread was already panicking when a guard got the node.
    pub acquired_in_panic: bool,
    pub growth: Growth,
}

/// What trimming remembers about an object.
#[derive(Clone, Copy, Default)]
pub struct Growth {
    pub stage: Stage,
    /// The last trim left under `2^left_bits` bytes above the small limit. A logarithm fits in the header.
    pub left_bits: u8,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    /// It has never outgrown the size that is left alone.
    #[default]
    Small,
    /// It has been trimmed, and not judged since.
    Shrunk,
    /// It is large, and its lengths showed why.
    Filled,
    /// It is large, and its lengths did not show why. It is probably emptied before its release.
    Emptied,
}

impl Word {
    pub fn new() -> Self {
        let state = ManuallyDrop::default();
        Self { state }
    }
}

impl Header {
    pub fn new(pool: NonNull<()>) -> Self {
        Self {
            pool,
            word: UnsafeCell::new(Word::new()),
            #[cfg(feature = "track")]
            site: Site::default(),
        }
    }
}

/// The one owner of a block, whatever the type of its value. Dropping it leaks the block.
///
/// It is not `Send`: a type that carries it to another thread must know that the value may go there.
#[repr(transparent)]
pub struct Node(NonNull<Header>);

impl Node {
    /// # Safety
    ///
    /// The pointer is to a live block that `typed::object::allocate` made, and whose value may be used on this thread.
    /// No other `Node` for the block is used again.
    #[inline(always)]
    pub unsafe fn from_raw(header: NonNull<Header>) -> Self {
        Self(header)
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> NonNull<Header> {
        self.0
    }

    /// Unique among the live nodes.
    pub fn id(&self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: the block is alive, and only its `word`, which is in a cell, is ever written.
        unsafe { self.0.as_ref() }
    }

    /// The pool stays allocated for as long as the node exists.
    #[inline(always)]
    pub fn pool(&self) -> NonNull<()> {
        self.header().pool
    }

    #[inline(always)]
    pub fn pool_id(&self) -> PoolId {
        PoolId(self.pool().addr().get())
    }

    #[inline(always)]
    pub(super) fn word(&self) -> *mut Word {
        self.header().word.get()
    }

    #[inline(always)]
    pub fn state(&mut self) -> &mut State {
        // SAFETY: the node is ours, so its word is too. It is not in a list.
        unsafe { &mut (*self.word()).state }
    }
}
