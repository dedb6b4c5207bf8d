//! Elements that go: some are handed over, and the rest become spares.

use alloc::vec;
use core::iter::FusedIterator;
use core::mem::take;
use core::ops::{Bound, RangeBounds};

use super::ReuseVec;
use crate::clear::Clear;

impl<T> ReuseVec<T> {
    /// Hands over the last element.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items.swap_remove(self.len))
    }

    /// Hands over the last element, if `wanted` says so.
    pub fn pop_if(&mut self, wanted: impl FnOnce(&mut T) -> bool) -> Option<T> {
        wanted(self.as_mut_slice().last_mut()?).then(|| self.pop())?
    }

    /// Hands over the element at `index`, and closes the gap.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn remove(&mut self, index: usize) -> T {
        let last = self.last_at_or_after(index);
        self.items[index..=last].rotate_left(1);
        self.len = last;
        self.items.swap_remove(last)
    }

    /// Hands over the element at `index`, and puts the last in its place.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T {
        let last = self.last_at_or_after(index);
        self.items.swap(index, last);
        self.len = last;
        self.items.swap_remove(last)
    }

    #[track_caller]
    fn last_at_or_after(&self, index: usize) -> usize {
        let len = self.len;
        assert!(
            index < len,
            "removal index (is {index}) should be < len (is {len})"
        );
        len - 1
    }

    /// Hands over the elements in `range`. Those that the iterator does not yield are dropped with it.
    ///
    /// # Panics
    ///
    /// If the range is not within the length.
    #[track_caller]
    pub fn drain(
        &mut self,
        range: impl RangeBounds<usize>,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + FusedIterator {
        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        let count = self.as_slice()[(start, end)].len();
        let start = self.as_slice()[(Bound::Unbounded, end)].len() - count;
        // If the iterator is leaked, so is all that follows `start`.
        let afterwards = (self.len - count, take(&mut self.spare_bytes));
        self.len = start;
        Drain {
            items: self.items.drain(start..start + count),
            counts: (&mut self.len, &mut self.spare_bytes),
            afterwards,
        }
    }

    /// Hands over the elements from `at` on, as a new vector. The spares stay.
    ///
    /// # Panics
    ///
    /// If `at` is above the length.
    #[must_use = "to keep the elements as spares, use `truncate`"]
    #[track_caller]
    pub fn split_off(&mut self, at: usize) -> Self {
        self.drain(at..).collect()
    }
}

impl<T: Clear> ReuseVec<T> {
    /// Clears every element, and keeps them as spares.
    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Clears the elements beyond the first `len`, and keeps them as spares.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.make_spares(len);
    }

    /// Truncates, and returns the heap that those elements used.
    #[inline]
    pub(super) fn make_spares(&mut self, len: usize) -> usize {
        let (before, mut used) = (self.len, 0_usize);
        if len < before {
            self.len = len;
            self.changing_spares(|this| {
                let (mut bytes, mut is_locked) = (this.spare_bytes, false);
                // With no bounds check, an element whose reset cannot panic needs no code for unwinding.
                for element in this.items.get_mut(len..before).unwrap_or_default() {
                    used = used
                        .wrapping_add(element.__reset())
                        .wrapping_add(size_of::<T>());
                    bytes = bytes.saturating_add(element.__measure());
                    is_locked |= element.__shape().is_locked();
                }
                this.spare_bytes = bytes;
                // No reset can open a lock whose guard was forgotten.
                if is_locked {
                    this.drop_spares();
                }
            });
        }
        used
    }

    /// Keeps the elements that pass the test, in their order. The others become spares.
    pub fn retain(&mut self, mut test: impl FnMut(&T) -> bool) {
        self.sift(|element, _| test(element));
    }

    /// Like [`retain`](Self::retain), with a test that may change the elements.
    pub fn retain_mut(&mut self, mut test: impl FnMut(&mut T) -> bool) {
        self.sift(|element, _| test(element));
    }

    /// Keeps the first of each run of equal elements. The others become spares.
    pub fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.dedup_by(|later, earlier| later == earlier);
    }

    /// Like [`dedup`](Self::dedup), by the elements' keys.
    pub fn dedup_by_key<K: PartialEq>(&mut self, mut key: impl FnMut(&mut T) -> K) {
        self.dedup_by(|later, earlier| key(later) == key(earlier));
    }

    /// Like [`dedup`](Self::dedup). `is_same` is given the later element first.
    pub fn dedup_by(&mut self, mut is_same: impl FnMut(&mut T, &mut T) -> bool) {
        self.sift(|element, last_kept| last_kept.is_none_or(|last| !is_same(element, last)));
    }

    /// `keeps` is given each element, and the last one that it kept.
    fn sift(&mut self, mut keeps: impl FnMut(&mut T, Option<&mut T>) -> bool) {
        let mut sieve = Sieve {
            vector: self,
            kept: 0,
            seen: 0,
        };
        while let (before, [element, ..]) = sieve.vector.as_mut_slice().split_at_mut(sieve.seen) {
            if keeps(element, before[..sieve.kept].last_mut()) {
                sieve.vector.items.swap(sieve.kept, sieve.seen);
                sieve.kept += 1;
            }
            sieve.seen += 1;
        }
    }
}

/// Removes the elements from `kept` up to `seen` when dropped. So a panic keeps those that were not seen, as in a `Vec`.
struct Sieve<'a, T: Clear> {
    vector: &'a mut ReuseVec<T>,
    kept: usize,
    seen: usize,
}

impl<T: Clear> Drop for Sieve<'_, T> {
    fn drop(&mut self) {
        let refused = self.seen - self.kept;
        self.vector.as_mut_slice()[self.kept..].rotate_left(refused);
        self.vector.truncate(self.vector.len - refused);
    }
}

struct Drain<'a, T> {
    items: vec::Drain<'a, T>,
    /// The vector's `len` and `spare_bytes`.
    counts: (&'a mut usize, &'a mut usize),
    afterwards: (usize, usize),
}

impl<T> Iterator for Drain<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<T> DoubleEndedIterator for Drain<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.items.next_back()
    }
}

impl<T> ExactSizeIterator for Drain<'_, T> {}

impl<T> FusedIterator for Drain<'_, T> {}

/// `items` then closes the gap, even if an element's destructor panics.
impl<T> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        (*self.counts.0, *self.counts.1) = self.afterwards;
    }
}
