//! A cache's array of slots while no cache has it. Trading one for another moves all their objects with no copying.

use std::mem::replace;
use std::sync::atomic::Ordering::Relaxed;

use super::stack::Slot;
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;

/// An object that waits in a pool, and what it measured at its release.
pub struct Idle {
    pub node: Node,
    pub bytes: u64,
}

pub struct Magazine {
    /// As in a cache: the first holds nothing, and the next `len` own their nodes.
    slots: Vec<Slot>,
    len: usize,
}

impl Magazine {
    /// An empty one for as many objects as there are `cells`. It reuses their memory, if that has room for one more.
    ///
    /// It is `collect` that does so, here and in `into_cells`. As std does not promise it, a test counts the allocations.
    pub fn in_place_of<C: Default>(mut cells: Vec<C>) -> Self {
        #[cfg(not(pool_core_loom))]
        const {
            assert!(size_of::<C>() == size_of::<Slot>() && align_of::<C>() == align_of::<Slot>());
        }
        cells.push(C::default());
        let slots = cells.into_iter().map(|_| Slot::empty()).collect();
        Self { slots, len: 0 }
    }

    /// # Safety
    ///
    /// The slots `1..=len` own their nodes.
    pub(super) unsafe fn from_parts(slots: Vec<Slot>, len: usize) -> Self {
        Self { slots, len }
    }

    /// The slots `1..=len` own their nodes.
    pub(super) fn into_parts(self) -> (Vec<Slot>, usize) {
        (self.slots, self.len)
    }

    pub fn held(&self) -> Amount {
        Amount::new(self.len, self.slots[self.len].total.load(Relaxed) as u64)
    }

    /// The objects, the oldest first, and then a default for each that there was still room for. It reuses the memory.
    pub fn into_cells<C: Default + From<Idle>>(self) -> Vec<C> {
        let mut below = 0;
        let cell = |(at, slot)| match at <= self.len {
            // SAFETY: the slot owns its node, and is consumed.
            true => unsafe { take(&slot, &mut below) }.into(),
            false => C::default(),
        };
        let slots = self.slots.into_iter();
        slots.enumerate().skip(1).map(cell).collect()
    }
}

/// Reads the next of some slots in order. `below` is the total of the one before.
///
/// # Safety
///
/// The slot owns its node, and gives it up.
#[inline]
pub(super) unsafe fn take(slot: &Slot, below: &mut usize) -> Idle {
    let total = slot.total.load(Relaxed);
    Idle {
        // SAFETY: the caller vouches for it.
        node: unsafe { Node::from_raw(slot.node.get()) },
        bytes: (total - replace(below, total)) as u64,
    }
}
