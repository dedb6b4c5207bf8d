//! The start of every block, and ownership of a block.

use std::cell::UnsafeCell;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

#[cfg(feature = "track")]
use super::site::Site;
use crate::engine::sys::sync::AtomicUsize;

/// A pool's address. No two live pools have the same, even in two copies of this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub usize);

pub struct Header {
    /// The object's pool. This layer does not know its type.
    pool: NonNull<()>,
    word: UnsafeCell<Word>,
    #[cfg(feature = "track")]
    pub site: Site,
}

#[cfg(not(any(feature = "track", pool_core_loom)))]
const _: () = assert!(size_of::<Header>() == 2 * size_of::<usize>());

/// Belongs to whatever holds the node: a list, a guard, or the clones of a shared guard.
pub(super) union Word {
    pub next: Option<NonNull<Header>>,
    pub acquired_in_panic: usize,
    pub clones: ManuallyDrop<AtomicUsize>,
}

impl Header {
    pub fn new(pool: NonNull<()>) -> Self {
        Self {
            pool,
            word: UnsafeCell::new(Word { next: None }),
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

    /// The pool stays allocated for as long as the block does.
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

    /// Notes whether the thread was already panicking when a guard got this node.
    #[inline(always)]
    pub fn set_acquired_in_panic(&mut self, is_panicking: bool) {
        // SAFETY: the node is ours, so its word is too.
        unsafe { (*self.word()).acquired_in_panic = is_panicking.into() };
    }

    pub fn was_acquired_in_panic(&self) -> bool {
        // SAFETY: the node is ours, so its word is too. Each kind of word has initialised at least these bytes.
        unsafe { (*self.word()).acquired_in_panic == 1 }
    }
}
