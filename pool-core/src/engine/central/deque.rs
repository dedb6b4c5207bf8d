//! A deque in chunks. Its room is set ahead of use, and changing that never copies more than one chunk.

use std::collections::VecDeque;
use std::mem::{replace, take};
use std::ops::Range;

use super::chunk::{CHUNK, Chunk, Packed};

/// The cells beyond the length hold leftovers or defaults.
pub struct Deque<T, P> {
    /// Each has `CHUNK` cells, unless it is the only one.
    chunks: VecDeque<Chunk<T, P>>,
    /// Where the front element is in the first chunk.
    start: usize,
    len: usize,
}

/// A large deque grows by several chunks at once. One at a time, they would lie between the objects in the heap, which
/// defeats the processor's prefetching in long bursts. More would waste memory, and make a step take longer.
fn ample_chunks(cells: usize) -> usize {
    match cells.div_ceil(CHUNK) {
        needed @ 0..=1 => needed,
        // In pairs, as glibc merges small freed blocks only when 64 KiB come free together. Otherwise one tick would pay
        // for all the objects that expired before it.
        needed => (needed + (needed / 32).min(16)).next_multiple_of(2),
    }
}

impl<T: Default, P: Packed<T>> Deque<T, P> {
    pub const fn new() -> Self {
        Self {
            chunks: VecDeque::new(),
            start: 0,
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `count` elements. Each that is then removed from the front takes its room with it.
    pub fn reserve(&mut self, count: usize) {
        let end = self.start + count;
        if let Some(first) = self
            .chunks
            .front_mut()
            .filter(|first| first.len() < end.min(CHUNK))
        {
            first.resize(end.next_power_of_two().min(CHUNK));
        }
        if self.chunks.len() < end.div_ceil(CHUNK) {
            let new = || Chunk::new(end.min(CHUNK));
            self.chunks.resize_with(ample_chunks(end), new);
        }
    }

    /// Frees most of the room beyond `count` elements, which must not be fewer than there are.
    pub fn shrink_to(&mut self, count: usize) {
        debug_assert!(count >= self.len);
        let end = self.start + count;
        self.chunks.truncate(ample_chunks(end));
        if self.chunks.len() < self.chunks.capacity() / 4 {
            self.chunks.shrink_to(2 * self.chunks.len());
        }
        if let Some(only) = self.chunks.front_mut().filter(|only| end <= only.len() / 4) {
            only.resize(2 * end);
        }
    }

    fn cell(&mut self, index: usize) -> &mut T {
        let at = self.start + index;
        &mut self.chunks[at / CHUNK].cells()[at % CHUNK]
    }

    /// The first cells of `range`, as far as they are in one chunk.
    fn run(&mut self, range: Range<usize>) -> &mut [T] {
        let at = self.start + range.start;
        let rest = &mut self.chunks[at / CHUNK].cells()[at % CHUNK..];
        let len = rest.len().min(range.len());
        &mut rest[..len]
    }

    /// There must be room.
    pub fn extend(&mut self, mut elements: impl ExactSizeIterator<Item = T>) {
        let end = self.len + elements.len();
        while self.len < end {
            let run = self.run(self.len..end);
            let filled = run.len();
            for (cell, element) in run.iter_mut().zip(&mut elements) {
                *cell = element;
            }
            self.len += filled;
        }
    }

    pub fn pop_back(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(take(self.cell(self.len)))
    }

    pub fn pop_front(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let front = take(self.cell(0));
        self.start = if self.len == 0 { 0 } else { self.start + 1 };
        if self.start == CHUNK {
            self.start = 0;
            self.chunks.rotate_left(1);
        }
        Some(front)
    }

    /// Shows `visit` the last `count` elements in order, a run at a time.
    pub fn visit_back(&mut self, count: usize, mut visit: impl FnMut(&mut [T])) {
        let mut at = self.len - count;
        while at < self.len {
            let run = self.run(at..self.len);
            at += run.len();
            visit(run);
        }
    }

    /// The same, and then they no longer count.
    pub fn drain_back(&mut self, count: usize, receive: impl FnMut(&mut [T])) {
        self.visit_back(count, receive);
        self.len -= count;
    }

    /// How far the end is past the last boundary between chunks.
    pub fn overhang(&self) -> usize {
        (self.start + self.len) % CHUNK
    }

    /// Adds a chunk of elements, which `fill` gives for an empty one. There must be room, and the deque must end at a
    /// boundary.
    pub fn push_packed(&mut self, fill: impl FnOnce(P) -> P) {
        debug_assert_eq!(self.overhang(), 0);
        self.chunks[(self.start + self.len) / CHUNK].exchange(fill);
        self.len += CHUNK;
    }

    /// The last chunk before the overhang, if it is still as `push_packed` left it.
    pub fn last_packed(&self) -> Option<&P> {
        let last = ((self.start + self.len) / CHUNK).checked_sub(1)?;
        self.chunks[last].packed()
    }

    /// Gives that chunk to `empty`, which returns another for it. There must be no overhang.
    pub fn pop_packed(&mut self, empty: impl FnOnce(P) -> P) {
        debug_assert!(self.overhang() == 0 && self.last_packed().is_some());
        self.len -= CHUNK;
        self.chunks[(self.start + self.len) / CHUNK].exchange(empty);
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            let first = take(self.cell(a));
            *self.cell(a) = replace(self.cell(b), first);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reversed, so that a chunk that is read in the wrong form shows.
    struct Reversed<T>(Vec<T>);

    impl<T> Packed<T> for Reversed<T> {
        fn in_place_of(cells: Vec<T>) -> Self {
            assert_eq!((cells.len(), cells.capacity()), (CHUNK, CHUNK + 1));
            Self(cells)
        }

        fn into_cells(mut self) -> Vec<T> {
            self.0.reverse();
            self.0
        }
    }

    /// Leaves each chunk in its form.
    fn contents<T: Copy>(deque: &Deque<T, Reversed<T>>) -> Vec<T> {
        let cells = deque.chunks.iter().flat_map(|chunk| match chunk {
            Chunk::Cells(cells) => cells.clone(),
            Chunk::Packed(packed) => packed.0.iter().rev().copied().collect(),
        });
        cells.skip(deque.start).take(deque.len).collect()
    }

    #[test]
    fn it_matches_the_standard_deque_with_only_the_room_that_was_reserved() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut deque, mut expected) = (Deque::<_, Reversed<_>>::new(), VecDeque::new());
        // As in a pool: those that leave from the back may return, and those that leave from the front do not.
        let (mut live, mut popped_packed) = (0, 0);
        for serial in 0..40_000_u32 {
            let (len, count) = (expected.len(), random.usize(..3 * CHUNK));
            match random.u8(..9) {
                0 => {
                    live += count;
                    deque.reserve(live);
                }
                1 => {
                    let new = (0..count.min(live - len)).map(|n| (serial, n));
                    deque.extend(new.clone());
                    expected.extend(new);
                }
                2 => assert_eq!(deque.pop_back(), expected.pop_back()),
                3 => {
                    for _ in 0..(2 * count).min(len) {
                        assert_eq!(deque.pop_front(), expected.pop_front());
                        live -= 1;
                    }
                }
                4 => {
                    let (count, mut taken) = (count.min(len) / 4, Vec::new());
                    deque.drain_back(count, |run| taken.extend(run.iter().copied()));
                    assert_eq!(expected.split_off(len - count), taken);
                }
                5 if len > 0 => {
                    let (a, b) = (random.usize(..len), random.usize(..len));
                    deque.swap(a, b);
                    expected.swap(a, b);
                }
                6 if len + 2 * CHUNK <= live => {
                    let padding = (0..(CHUNK - deque.overhang()) % CHUNK).map(|n| (serial, n));
                    let new = (CHUNK..2 * CHUNK).map(|n| (serial, n));
                    expected.extend(padding.clone().chain(new.clone()));
                    deque.extend(padding);
                    deque.push_packed(|mut packed| {
                        packed.0.splice(.., new.rev());
                        packed
                    });
                }
                7 if deque.last_packed().is_some() => {
                    expected.truncate(len - deque.overhang());
                    deque.drain_back(deque.overhang(), |_| ());
                    let last = expected.split_off(expected.len() - CHUNK);
                    deque.pop_packed(|packed| {
                        assert!(packed.0.iter().rev().eq(&last));
                        packed
                    });
                    popped_packed += 1;
                }
                _ => deque.shrink_to(live),
            }
            assert_eq!(deque.len(), expected.len());
            assert_eq!(expected, contents(&deque));
            // Not each time, as it unpacks every chunk.
            if random.u8(..4) == 0 {
                let mut all = Vec::new();
                deque.visit_back(deque.len(), |run| all.extend(run.iter().copied()));
                assert_eq!(expected, all);
            }
        }
        assert!(popped_packed > 100);
    }
}
