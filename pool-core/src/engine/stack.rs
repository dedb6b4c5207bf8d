//! A stack of idle objects that needs no memory of its own.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use super::node::Node;

/// More strands let more cache misses overlap while a batch is popped, and make every pool larger.
const STRANDS: usize = 8;

/// Element `i` links to element `i - STRANDS`, so that no pop waits for the node of the pop before it.
#[derive(Default)]
pub(super) struct Stack {
    /// Element `i`, if it is among the top `STRANDS`, is at `i % STRANDS`.
    heads: [Option<Node>; STRANDS],
    len: usize,
}

impl Stack {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push(&mut self, node: Node) {
        link(&mut self.heads[self.len % STRANDS], node);
        self.len += 1;
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Node> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the element exists, so its strand is not empty.
        Some(unsafe { unlink(&mut self.heads[self.len % STRANDS]) })
    }

    /// Pushes the nodes in order. Whole rows of one for each strand go at once, with the heads in registers.
    ///
    /// # Safety
    ///
    /// Each slot holds a node, which the caller gives up.
    pub(super) unsafe fn push_all(&mut self, slots: &[MaybeUninit<Node>]) {
        // SAFETY: each slot is read once, below.
        let take = |slot: &MaybeUninit<Node>| unsafe { slot.assume_init_read() };
        let (first, rest) = slots.split_at(slots.len().min(self.len.wrapping_neg() % STRANDS));
        first.iter().for_each(|slot| self.push(take(slot)));

        let mut rows = rest.chunks_exact(STRANDS);
        self.len += rows.len() * STRANDS;
        let mut heads = std::mem::take(&mut self.heads);
        for row in &mut rows {
            for (head, slot) in heads.iter_mut().zip(row) {
                link(head, take(slot));
            }
        }
        self.heads = heads;
        rows.remainder()
            .iter()
            .for_each(|slot| self.push(take(slot)));
    }

    /// The reverse of [`push_all`](Self::push_all): fills all the slots, the last with the top element.
    pub(super) fn pop_into(&mut self, slots: &mut [MaybeUninit<Node>]) {
        assert!(slots.len() <= self.len);
        let (rest, last) = slots.split_at_mut(slots.len().saturating_sub(self.len % STRANDS));
        self.pop_each(last);

        let mut rows = rest.rchunks_exact_mut(STRANDS);
        self.len -= rows.len() * STRANDS;
        let mut heads = std::mem::take(&mut self.heads);
        for row in &mut rows {
            for (head, slot) in heads.iter_mut().zip(row).rev() {
                // SAFETY: the length was a multiple of `STRANDS`, so the strands were equally long, and long enough.
                slot.write(unsafe { unlink(head) });
            }
        }
        self.heads = heads;
        self.pop_each(rows.into_remainder());
    }

    fn pop_each(&mut self, slots: &mut [MaybeUninit<Node>]) {
        for (slot, node) in slots
            .iter_mut()
            .rev()
            .zip(std::iter::from_fn(|| self.pop()))
        {
            slot.write(node);
        }
    }

    /// Removes the top `count` elements, or all if there are fewer. Their order is unspecified.
    pub(super) fn split_off(&mut self, count: usize) -> Self {
        if count >= self.len {
            return std::mem::take(self);
        }
        let mut taken = Self::default();
        self.pour(&mut taken, count);
        taken
    }

    /// Puts `upper` on top, in its order.
    pub(super) fn append(&mut self, mut upper: Self) {
        if self.len == 0 {
            *self = upper;
        } else {
            let mut reversed = Self::default();
            upper.pour(&mut reversed, usize::MAX);
            reversed.pour(self, usize::MAX);
        }
    }

    fn pour(&mut self, into: &mut Self, count: usize) {
        for node in std::iter::from_fn(|| self.pop()).take(count) {
            into.push(node);
        }
    }
}

#[inline(always)]
fn link(head: &mut Option<Node>, mut node: Node) {
    let below = head.take();
    node.set_next(below.map_or(ptr::null_mut(), |below| below.as_ptr().as_ptr()));
    *head = Some(node);
}

/// # Safety
///
/// The head is a node that [`link`] put there.
#[inline(always)]
unsafe fn unlink(head: &mut Option<Node>) -> Node {
    // SAFETY: `link` stored null or the node below, which has had no other owner since.
    unsafe {
        let node = head.take().unwrap_unchecked();
        *head = NonNull::new(node.next()).map(|below| Node::from_ptr(below));
        node
    }
}
