//! The standard traits. Each sees the elements alone.

use alloc::vec::{self, Vec};
use core::borrow::{Borrow, BorrowMut};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut, Index, IndexMut};
use core::slice::{self, SliceIndex};

use super::ReuseVec;
use crate::clear::Clear;
use crate::clear::refill::refill;
use crate::clear::support::deep::Deep;

impl<T> Deref for ReuseVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> DerefMut for ReuseVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for ReuseVec<T> {
    type Output = I::Output;

    #[inline]
    fn index(&self, index: I) -> &I::Output {
        &self.as_slice()[index]
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for ReuseVec<T> {
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        &mut self.as_mut_slice()[index]
    }
}

macro_rules! lend_the_slice {
($($trait:ident::$method:ident($($mutable:tt)?)),*) => {$(
impl<T> $trait<[T]> for ReuseVec<T> {
#[inline]
fn $method(&$($mutable)? self) -> &$($mutable)? [T] {
self
}
}
)*};
}

lend_the_slice!(AsRef::as_ref(), AsMut::as_mut(mut), Borrow::borrow(), BorrowMut::borrow_mut(mut));

impl<T> Default for ReuseVec<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clear + Clone> Clone for ReuseVec<T> {
    /// The clone has no spares.
    fn clone(&self) -> Self {
        self.to_vec().into()
    }

    /// Copies into the elements and then the spares, as [`extend_from_slice`](Self::extend_from_slice) does.
    fn clone_from(&mut self, model: &Self) {
        self.clear();
        self.extend_from_slice(model);
    }
}

refill!([T: Clear + Clone] ReuseVec<T>, T);

impl<T: Deep> Deep for ReuseVec<T> {}

impl<T: fmt::Debug> fmt::Debug for ReuseVec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}

impl<T: Hash> Hash for ReuseVec<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

macro_rules! compare_as_slices {
($([$($parameters:tt)*] $left:ty, $right:ty;)*) => {$(
impl<T: PartialEq<U>, U, $($parameters)*> PartialEq<$right> for $left {
#[inline]
fn eq(&self, other: &$right) -> bool {
self[..] == other[..]
}
}
)*};
}

compare_as_slices! {
    [] ReuseVec<T>, ReuseVec<U>;
    [] ReuseVec<T>, Vec<U>;
    [] ReuseVec<T>, [U];
    [] ReuseVec<T>, &[U];
    [const N: usize] ReuseVec<T>, [U; N];
    [const N: usize] ReuseVec<T>, &[U; N];
    [] Vec<T>, ReuseVec<U>;
    [] [T], ReuseVec<U>;
    [] &[T], ReuseVec<U>;
}

impl<T: Eq> Eq for ReuseVec<T> {}

impl<T: PartialOrd> PartialOrd for ReuseVec<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.as_slice().partial_cmp(other)
    }
}

impl<T: Ord> Ord for ReuseVec<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_slice().cmp(other)
    }
}

impl<T> From<Vec<T>> for ReuseVec<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        Self {
            len: items.len(),
            items,
            spare_bytes: 0,
        }
    }
}

impl<T, const N: usize> From<[T; N]> for ReuseVec<T> {
    fn from(elements: [T; N]) -> Self {
        Vec::from(elements).into()
    }
}

impl<T: Clone> From<&[T]> for ReuseVec<T> {
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}

impl<T> From<ReuseVec<T>> for Vec<T> {
    fn from(mut vector: ReuseVec<T>) -> Self {
        vector.drop_spares();
        vector.items
    }
}

impl<T> FromIterator<T> for ReuseVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<T: Clear> Extend<T> for ReuseVec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, elements: I) {
        let elements = elements.into_iter();
        self.reserve(elements.size_hint().0);
        elements.for_each(|element| self.push(element));
    }
}

impl<'a, T: Clear + Copy> Extend<&'a T> for ReuseVec<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, elements: I) {
        self.extend(elements.into_iter().copied());
    }
}

impl<T> IntoIterator for ReuseVec<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(self).into_iter()
    }
}

impl<'a, T> IntoIterator for &'a ReuseVec<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut ReuseVec<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
