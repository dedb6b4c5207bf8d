//! The two measures of what a pool holds.

use std::ops::{Add, Sub};

/// No object counts as more than a tebibyte, whatever its `measure` says, so that sums stay exact.
const LARGEST_OBJECT: u64 = 1 << 40;

/// Some objects and their bytes, or a bound on both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub objects: usize,
    pub bytes: u64,
}

impl Amount {
    pub const ZERO: Self = Self::new(0, 0);

    /// The bound that limits nothing.
    pub const ANY: Self = Self::new(usize::MAX, u64::MAX);

    pub const fn new(objects: usize, bytes: u64) -> Self {
        Self { objects, bytes }
    }

    /// The bound of a `max_idle` and a `max_idle_bytes`.
    pub fn at_most(objects: Option<usize>, bytes: Option<usize>) -> Self {
        let bytes = bytes.map_or(u64::MAX, |bytes| bytes as u64);
        Self::new(objects.unwrap_or(usize::MAX), bytes)
    }

    /// The bytes of an object with this size and this much heap.
    pub fn bytes_of(size: usize, heap_bytes: usize) -> u64 {
        (size.saturating_add(heap_bytes) as u64).min(LARGEST_OBJECT)
    }

    pub fn fits_in(self, bound: Self) -> bool {
        self.objects <= bound.objects && self.bytes <= bound.bytes
    }

    /// In both measures.
    pub fn is_below(self, other: Self) -> bool {
        self.objects < other.objects && self.bytes < other.bytes
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.objects.min(other.objects), self.bytes.min(other.bytes))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.objects.max(other.objects), self.bytes.max(other.bytes))
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        self.max(other) - other
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.objects + other.objects, self.bytes + other.bytes)
    }
}

impl Sub for Amount {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.objects - other.objects, self.bytes - other.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::Amount;

    #[test]
    fn an_amount_fits_only_if_both_measures_do() {
        let bound = Amount::new(2, 100);
        assert!(bound.fits_in(bound));
        assert!(!Amount::new(3, 0).fits_in(bound) && !Amount::new(0, 101).fits_in(bound));
    }

    #[test]
    fn a_million_objects_of_the_largest_size_add_up() {
        let largest = Amount::bytes_of(usize::MAX, usize::MAX);
        assert!(largest >= u64::from(u32::MAX) && largest.checked_mul(1_000_000).is_some());
    }
}
