//! A queue of indices below `N`, in which no operation waits for another.
//!
//! Each cell holds an index, or none, and counts its *turns*: one for each put and each take. Both go round the cells in
//! order, so each has one *front*, where a cell is a lap behind the cell before it:
//!
//! ```text
//!   turn     2   2   1   1   1   0   0      A ring that starts full has an index in each cell whose turn is even.
//!   index    4   0   -   -   -   5   6
//!                    ^ puts      ^ takes
//! ```
//!
//! An operation is one compare-and-swap, on the cell at its front. So one that is interrupted has either happened or not,
//! and holds nobody up. That swap alone moves an index in or out, so no index is ever doubled or lost, even if a count
//! wraps. Progress does rest on the counts: it needs that no operation is suspended while a quarter of `usize::MAX` others
//! happen.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use super::AtomicUsize;

/// All zeros are a new ring. If it `STARTS_FULL`, that has every index in it.
pub struct Ring<const N: usize, const STARTS_FULL: bool> {
    /// The turn, above the index or else zero. The index is stored xor the cell's position, so that zero means the cell's own.
    cells: [AtomicUsize; N],
    takes: Hint,
    puts: Hint,
}

/// Where a front was last seen: the lap in the high bits, and the cell's position in the low ones. On a 64-bit target it has
/// a cache line to itself, so that the thread which takes and the one which puts do not slow each other.
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
struct Hint(AtomicUsize);

impl<const N: usize, const STARTS_FULL: bool> Ring<N, STARTS_FULL> {
    const TURN: usize = N.next_power_of_two();
    const INDEX: usize = Self::TURN - 1;
    const LAP: usize = 2 * Self::TURN;
    /// The lowest bit of the turn, in a cell that has an index.
    const FULL: usize = if STARTS_FULL { 0 } else { Self::TURN };
    const EMPTY: usize = Self::FULL ^ Self::TURN;

    pub const fn new() -> Self {
        const {
            assert!(
                usize::BITS >= 32 && N <= usize::MAX >> 4,
                "a `FixedPool` needs 32-bit words, with four bits to spare beside its capacity"
            )
        };
        Self {
            cells: [const { AtomicUsize::new(0) }; N],
            takes: Hint(AtomicUsize::new(0)),
            puts: Hint(AtomicUsize::new(0)),
        }
    }

    /// The oldest index. `None` only if the ring was empty at some moment during the call.
    #[inline]
    pub fn take(&self) -> Option<usize> {
        let mut front = self.takes.0.load(Acquire);
        loop {
            let (at, turn) = (front & Self::INDEX, front & !Self::INDEX | Self::FULL);
            let cell = self.cells.get(at)?.load(SeqCst);
            if cell == turn.wrapping_sub(Self::TURN) {
                return None;
            }
            if self.advance(&self.takes, front, turn | cell & Self::INDEX, 0) {
                return Some(cell & Self::INDEX ^ at);
            }
            front = self.search(Self::FULL);
        }
    }

    /// Adds an index that is not in the ring, so there is room for it.
    #[inline]
    pub fn put(&self, index: usize) {
        debug_assert!(index < N);
        let mut front = self.puts.0.load(Acquire);
        while !self.advance(
            &self.puts,
            front,
            front & !Self::INDEX | Self::EMPTY,
            index ^ front & Self::INDEX,
        ) {
            front = self.search(Self::EMPTY);
        }
    }

    /// Exact unless an operation is under way.
    pub fn len(&self) -> usize {
        let Some(first) = self.cells.first() else {
            return 0;
        };
        let [puts, takes] = [Self::EMPTY, Self::FULL].map(|need| self.search(need) & Self::INDEX);
        match (puts + N - takes) % N {
            0 if first.load(Relaxed) & Self::TURN == Self::FULL => N,
            len => len,
        }
    }

    /// If the cell at `front` is as `expected`, gives it its next turn and `content`.
    #[inline(always)]
    fn advance(&self, hint: &Hint, front: usize, expected: usize, content: usize) -> bool {
        let (at, next) = (
            front & Self::INDEX,
            (expected | Self::INDEX).wrapping_add(1) | content,
        );
        let has_swapped = self.cells[at]
            .compare_exchange(expected, next, SeqCst, Relaxed)
            .is_ok();
        if has_swapped {
            hint.0.store(
                if at + 1 < N {
                    front + 1
                } else {
                    (front - at).wrapping_add(Self::LAP)
                },
                Release,
            );
        }
        has_swapped
    }

    /// Finds, by bisection, the front of the operations that `need` a full cell, or an empty one.
    #[cold]
    fn search(&self, need: usize) -> usize {
        let lap = |cell: &AtomicUsize| {
            cell.load(Acquire).wrapping_add(Self::TURN - need) & !(Self::LAP - 1)
        };
        loop {
            let first = lap(&self.cells[0]);
            let passed = self.cells.partition_point(|cell| lap(cell) == first);
            // Other operations may have got in between. But if this cell has had that lap, the front has been just after it.
            if let Some(last) = passed
                .checked_sub(1)
                .filter(|&it| lap(&self.cells[it]) == first)
            {
                return if last + 1 < N {
                    first.wrapping_sub(Self::LAP) | passed
                } else {
                    first
                };
            }
        }
    }
}
