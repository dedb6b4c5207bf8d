//! The memory of a thread's cache.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use super::node::Node;

/// A slice of places for nodes, of which the user knows how many are filled.
#[repr(C)]
pub(super) struct Slots {
    /// A copy of the last filled place. It gives a pop its node one dependent load sooner.
    top: MaybeUninit<Node>,
    /// Empty, or the places after one spare, which stands below the last node so that a pop needs no test.
    memory: Box<[MaybeUninit<Node>]>,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self {
            top: MaybeUninit::uninit(),
            memory: Box::default(),
        }
    }

    pub(super) fn with_places(places: usize) -> Self {
        Self {
            top: MaybeUninit::uninit(),
            memory: Box::new_uninit_slice(places + 1),
        }
    }

    /// Takes over the memory of `new`, and keeps the contents of the places that remain.
    pub(super) fn move_to(&mut self, mut new: Self) {
        let kept = new.memory.len().min(self.memory.len());
        new.memory[..kept].swap_with_slice(&mut self.memory[..kept]);
        self.memory = new.memory;
    }

    /// Prepares for `push` and `pop`, after the slice has been used directly.
    pub(super) fn refresh_top(&mut self, filled: usize) {
        if let Some(last) = self.memory.get(filled) {
            // SAFETY: a `MaybeUninit` may be copied whatever it holds; `pop` treats only one copy as the owner.
            self.top = unsafe { std::ptr::read(last) };
        }
    }

    pub(super) fn address(&self, index: usize) -> usize {
        self.memory.as_ptr().wrapping_add(1 + index).addr()
    }

    /// # Safety
    ///
    /// `free` is the address of the first place that is not filled, and there is such a place.
    #[inline(always)]
    pub(super) unsafe fn push(&mut self, free: usize, node: Node) {
        // SAFETY: the caller says that the place is in bounds. The copy is as in `refresh_top`.
        unsafe {
            self.top = MaybeUninit::new(std::ptr::read(&node));
            let place = self.memory.as_mut_ptr().with_addr(free);
            place.write(MaybeUninit::new(node));
        }
    }

    /// # Safety
    ///
    /// `free` is the address just after the last filled place, there is such a place, and `top` is up to date. That
    /// place then counts as empty.
    #[inline(always)]
    pub(super) unsafe fn pop(&mut self, free: usize) -> Node {
        // SAFETY: the place below the last filled one is filled too, or is the spare.
        unsafe {
            let below = self.memory.as_ptr().with_addr(free).sub(2).read();
            std::mem::replace(&mut self.top, below).assume_init()
        }
    }
}

impl Deref for Slots {
    type Target = [MaybeUninit<Node>];

    fn deref(&self) -> &Self::Target {
        self.memory.get(1..).unwrap_or_default()
    }
}

impl DerefMut for Slots {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.memory.get_mut(1..).unwrap_or_default()
    }
}
