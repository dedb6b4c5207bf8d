//! The idle objects that no thread has cached.

use std::collections::VecDeque;

use crate::engine::node::header::{Node, PoolId};
use crate::engine::policy::amount::Amount;

/// An idle object with its bytes beside it, so that moving a batch touches no object.
pub(super) struct Idle {
    pub node: Node,
    pub bytes: u64,
}

/// The depot is a stack, so the objects that have been idle since some moment are a number of them at its bottom.
#[derive(Clone, Copy)]
pub enum Mark {
    /// Idle since the expiry period began.
    Old,
    /// Idle for all of the period before that too, and so due to expire.
    Expired,
    /// Idle since the last tick.
    SinceTick,
    /// Idle since the tick before that.
    Unused,
}

pub struct Depot {
    /// The pool of all the objects.
    pub(super) pool: PoolId,
    /// Roughly the oldest first.
    idle: VecDeque<Idle>,
    bytes: u64,
    /// By [`Mark`].
    marks: [usize; 4],
}

impl Depot {
    pub(super) fn new(pool: PoolId) -> Self {
        Self {
            pool,
            idle: VecDeque::new(),
            bytes: 0,
            marks: [0; 4],
        }
    }

    pub fn len(&self) -> usize {
        self.idle.len()
    }

    pub fn held(&self) -> Amount {
        Amount::new(self.len(), self.bytes)
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.marks[mark as usize]
    }

    /// What had the `younger` mark gets the `older`, and all that is here gets the `younger`.
    pub fn advance(&mut self, younger: Mark, older: Mark) {
        self.marks[older as usize] = self.count(younger);
        self.marks[younger as usize] = self.len();
    }

    /// A mark covers the bottom of the stack, so they trade places with the oldest of the young objects.
    pub(super) fn mark_newest_old(&mut self, count: usize) {
        let first_young = self.count(Mark::Old);
        let first_new = self.len() - count;
        for at in 0..count {
            self.idle.swap(first_young + at, first_new + at);
        }
        self.marks[Mark::Old as usize] += count;
    }

    pub fn unmark(&mut self, mark: Mark) {
        self.marks[mark as usize] = 0;
    }

    /// Makes room for the `most` objects that could be idle now, so that releases in a steady pool never allocate.
    pub fn reserve(&mut self, most: usize) {
        let capacity = self.idle.capacity();
        if most > capacity {
            // Growing by a fraction keeps the copying linear, and wastes less than doubling.
            let wanted = most.max(capacity + capacity / 32);
            self.idle.reserve_exact(wanted - self.len());
        }
    }

    /// Frees the room if that is for far more than `live` objects.
    pub fn shrink_to(&mut self, live: usize) {
        if live < self.idle.capacity() / 2 {
            self.idle.shrink_to(live + 1);
        }
    }

    pub fn push(&mut self, node: Node, bytes: u64) {
        assert!(node.pool_id() == self.pool);
        self.extend(std::iter::once(Idle { node, bytes }), bytes);
    }

    /// Adds objects, the oldest first.
    pub(super) fn extend(&mut self, objects: impl Iterator<Item = Idle>, bytes_of_all: u64) {
        self.idle.extend(objects);
        self.bytes += bytes_of_all;
    }

    /// How many of the newest objects fit in `most`, and their bytes. A cache that is in use keeps no marks, so this
    /// leaves out the old objects.
    pub fn newest_within(&self, most: Amount) -> Amount {
        let mut sum = Amount::ZERO;
        let young = self.idle.range(self.count(Mark::Old)..);
        for idle in young.rev().take(most.objects) {
            if sum.bytes + idle.bytes > most.bytes {
                break;
            }
            sum = sum + Amount::new(1, idle.bytes);
        }
        sum
    }

    /// Takes out what [`newest_within`](Self::newest_within) has found, the oldest first.
    pub(super) fn take_newest(&mut self, amount: Amount) -> impl Iterator<Item = Idle> {
        let kept = self.len() - amount.objects;
        self.bytes -= amount.bytes;
        self.marks = self.marks.map(|count| count.min(kept));
        self.idle.drain(kept..)
    }

    pub fn pop_newest(&mut self) -> Option<Node> {
        let newest = Amount::new(1, self.idle.back()?.bytes);
        Some(self.take_newest(newest).next()?.node)
    }

    pub fn pop_oldest(&mut self) -> Option<Node> {
        let idle = self.idle.pop_front()?;
        self.bytes -= idle.bytes;
        self.marks = self.marks.map(|count| count.saturating_sub(1));
        Some(idle.node)
    }
}
