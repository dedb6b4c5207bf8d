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
//! wraps. The counts only keep the order.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::AtomicUsize;

/// All zeros are a new ring. If it `STARTS_FULL`, that has every index in it.
pub struct Ring<const N: usize, const STARTS_FULL: bool> {
    /// The turn, above the index. The index is stored xor the cell's position, so that zero means the cell's own.
    cells: [AtomicUsize; N],
    takes: Hint,
    puts: Hint,
}

/// Where a front was last seen. Where threads are likely to have caches, it has a cache line to itself.
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
struct Hint(AtomicUsize);

impl<const N: usize, const STARTS_FULL: bool> Ring<N, STARTS_FULL> {
    const TURN: usize = N.next_power_of_two();
    const LAP: usize = 2 * Self::TURN;
    /// The lowest bit of the turn, in a cell that has an index.
    const FULL: usize = if STARTS_FULL { 0 } else { Self::TURN };
    const EMPTY: usize = Self::FULL ^ Self::TURN;

    pub const fn new() -> Self {
        const {
            assert!(
                N <= usize::MAX >> 4,
                "the capacity is too large for this target"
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
        (N > 0).then(|| self.exchange(&self.takes, Self::FULL, 0))?
    }

    /// Adds an index that is not in the ring, so there is room for it.
    #[inline]
    pub fn put(&self, index: usize) {
        debug_assert!(index < N);
        while self.exchange(&self.puts, Self::EMPTY, index).is_none() {}
    }

    /// Exact unless an operation is under way.
    pub fn len(&self) -> usize {
        let Some(first) = self.cells.first() else {
            return 0;
        };
        match (self.search(Self::EMPTY) + N - self.search(Self::FULL)) % N {
            0 if first.load(Relaxed) & Self::TURN == Self::FULL => N,
            len => len,
        }
    }

    /// Swaps `index` with that of the cell at the front of the operations which `need` a full or an empty cell. `None` if
    /// that cell is not as they need it.
    #[inline(always)]
    fn exchange(&self, hint: &Hint, need: usize, index: usize) -> Option<usize> {
        let mut at = hint.0.load(Relaxed);
        loop {
            // The cell before is read first. Laps only rise, so it is still a lap ahead when this cell is read.
            let ahead = match at.checked_sub(1) {
                Some(before) => self.cells[before].load(Acquire),
                None => self.cells[N - 1].load(Acquire).wrapping_add(Self::LAP),
            };
            let cell = self.cells[at].load(Acquire);
            if Self::laps(ahead, need) == Self::laps(cell, need).wrapping_add(Self::LAP) {
                if cell & Self::TURN != need {
                    return None;
                }
                let next = (cell | (Self::TURN - 1)).wrapping_add(1) | (index ^ at);
                if self.cells[at]
                    .compare_exchange(cell, next, AcqRel, Acquire)
                    .is_ok()
                {
                    hint.0.store(if at + 1 < N { at + 1 } else { 0 }, Relaxed);
                    return Some((cell & (Self::TURN - 1)) ^ at);
                }
            }
            at = self.search(need);
        }
    }

    /// How often those operations have passed a cell, in units of [`LAP`](Self::LAP).
    #[inline(always)]
    fn laps(cell: usize, need: usize) -> usize {
        cell.wrapping_add(Self::TURN - need) & !(Self::LAP - 1)
    }

    /// Finds their front by bisection. It may be wrong if another operation got in between.
    #[cold]
    fn search(&self, need: usize) -> usize {
        let laps = |cell: &AtomicUsize| Self::laps(cell.load(Acquire), need);
        let first = laps(&self.cells[0]);
        self.cells.partition_point(|cell| laps(cell) == first) % N
    }
}
