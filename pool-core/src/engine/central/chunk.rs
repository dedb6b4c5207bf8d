//! A piece of the [deque](super::deque): an array of cells, or the same memory in the form that a cache uses.

use std::mem::replace;

use crate::engine::policy::quota;

/// The cells of a whole chunk: as many as the largest cache has, so that the two can be traded.
pub const CHUNK: usize = if cfg!(test) { 32 } else { quota::MANY.objects };

/// Another form of a whole chunk, which is either full or empty.
pub trait Packed<T> {
    /// An empty one. The `cells` have capacity for one more.
    fn in_place_of(cells: Vec<T>) -> Self;

    fn into_cells(self) -> Vec<T>;
}

/// It keeps its form until the other is needed.
pub enum Chunk<T, P> {
    Cells(Vec<T>),
    Packed(P),
}

impl<T: Default, P: Packed<T>> Chunk<T, P> {
    pub fn new(len: usize) -> Self {
        let mut chunk = Self::Cells(Vec::new());
        chunk.resize(len);
        chunk
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.len(),
            Self::Packed(_) => CHUNK,
        }
    }

    pub fn resize(&mut self, len: usize) {
        let (cells, capacity) = (self.cells(), len + usize::from(len == CHUNK));
        cells.reserve_exact(capacity.saturating_sub(cells.len()));
        cells.resize_with(len, T::default);
        cells.shrink_to(capacity);
    }

    pub fn cells(&mut self) -> &mut Vec<T> {
        if self.packed().is_some() {
            *self = Self::Cells(self.take_packed().into_cells());
        }
        match self {
            Self::Cells(cells) => cells,
            Self::Packed(_) => unreachable!("it has just been unpacked"),
        }
    }

    pub fn packed(&self) -> Option<&P> {
        match self {
            Self::Cells(_) => None,
            Self::Packed(packed) => Some(packed),
        }
    }

    /// For a whole chunk that is packed or unused.
    pub fn exchange(&mut self, exchange: impl FnOnce(P) -> P) {
        *self = Self::Packed(exchange(self.take_packed()));
    }

    fn take_packed(&mut self) -> P {
        match replace(self, Self::Cells(Vec::new())) {
            Self::Cells(cells) => P::in_place_of(cells),
            Self::Packed(packed) => packed,
        }
    }
}
