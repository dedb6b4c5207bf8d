//! A vector that keeps its elements for reuse.

mod removal;
mod traits;

use alloc::vec::Vec;

use crate::clear::room::{Asking, Keep};
use crate::clear::start::{Source, Start};
use crate::clear::{Capacity, Clear, Fresh, total_bytes};

/// A `Vec` that keeps the elements that it would drop, so that their buffers are used again.
///
/// Resetting a `Vec<String>` frees the strings. This clears each in place instead, and leaves it past the length as a
/// *spare*, which [`push_fresh`](Self::push_fresh) and serde fill again. So nested data needs no allocation once warm.
///
/// ```
/// use pool_core::{Clear, Poolable, ReuseVec};
///
/// #[derive(Clear)]
/// struct Attribute {
///     key: String,
///     value: String,
/// }
///
/// #[derive(Poolable)]
/// struct Span {
///     attributes: ReuseVec<Attribute>,
/// }
///
/// Span::acquire().attributes.push_fresh().key.push_str("db.system");
///
/// let mut span = Span::acquire();
/// assert!(span.attributes.is_empty());
/// let attribute = span.attributes.push_fresh();
/// assert!(attribute.key.is_empty() && attribute.key.capacity() >= 9);
/// ```
///
/// For elements that have [`Clear`](trait@Clear), it otherwise behaves as a `Vec`, and dereferences to a slice.
///
/// Spares are never visible, and count in
/// [`heap_bytes`](Clear::heap_bytes). They have been cleared, so they hold no `Arc` or guard, except in a field that a
/// reset skips. A reset takes time only for the elements that were used.
///
/// | Methods | Spares |
/// |---|---|
/// | `push_fresh`, `extend_from_slice`, `clone_from` | are used again |
/// | `push`, `insert`, `extend` and others that bring a value | one is dropped for each value, so they do not pile up |
/// | `clear`, `truncate`, `retain`, `dedup` | are made of the elements that go |
/// | `pop`, `remove`, `drain` and others that hand elements over | stay as they are |
/// | `shrink_to_fit`, and turning it into a `Vec` | are dropped |
///
/// If an element's `clear` or `clone_from` panics, all spares are dropped. For elements with no heap, use a `Vec`.
pub struct ReuseVec<T> {
    /// The elements, and then the spares, which are cleared.
    items: Vec<T>,
    len: usize,
    /// The heap of the spares, so that measuring need not visit them.
    spare_bytes: usize,
}

impl<T> ReuseVec<T> {
    /// An empty vector, which has allocated nothing.
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self {
            items: Vec::new(),
            len: 0,
            spare_bytes: 0,
        }
    }

    /// An empty vector with room for `capacity` elements, and no spares.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    /// The number of elements. Spares do not count.
    #[inline]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element. There may be spares.
    #[inline]
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many elements fit with no reallocation.
    #[inline]
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// The elements.
    #[inline]
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    /// The elements, to be changed.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }

    /// See [`Vec::reserve`].
    #[inline]
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional.saturating_sub(self.spares()));
    }

    /// See [`Vec::reserve_exact`].
    #[inline]
    pub fn reserve_exact(&mut self, additional: usize) {
        self.items
            .reserve_exact(additional.saturating_sub(self.spares()));
    }

    /// Drops the spares, and gives up all room beyond the elements.
    pub fn shrink_to_fit(&mut self) {
        self.drop_spares();
        self.items.shrink_to_fit();
    }

    #[inline]
    fn spares(&self) -> usize {
        self.items.len() - self.len
    }

    fn drop_spares(&mut self) {
        self.spare_bytes = 0;
        self.items.truncate(self.len);
    }

    /// Runs user code that changes what lies past the length. A panic there must not leave a used value as a spare.
    #[inline]
    fn changing_spares(&mut self, change: impl FnOnce(&mut Self)) {
        struct Unwinding<'a, T>(&'a mut ReuseVec<T>);

        impl<T> Drop for Unwinding<'_, T> {
            fn drop(&mut self) {
                self.0.drop_spares();
            }
        }

        let guard = Unwinding(self);
        change(guard.0);
        core::mem::forget(guard);
    }
}

impl<T: Clear> ReuseVec<T> {
    /// Appends an element in its reset state, and returns it to be filled. It is a spare if there is one.
    ///
    /// ```
    /// let mut tags = pool_core::ReuseVec::<String>::new();
    /// tags.push_fresh().push_str("db");
    /// assert_eq!(tags, ["db"]);
    /// ```
    #[inline(always)]
    pub fn push_fresh(&mut self) -> &mut T
    where
        T: Fresh,
    {
        let at = self.len;
        if at >= self.items.len() {
            return self.push_new();
        }
        let spare = &mut self.items[at];
        self.spare_bytes = self.spare_bytes.saturating_sub(spare.__measure());
        self.len = at + 1;
        spare
    }

    #[cold]
    #[inline(never)]
    fn push_new(&mut self) -> &mut T
    where
        T: Fresh,
    {
        let mut element = T::fresh();
        element.clear();
        self.items.push(element);
        self.len += 1;
        &mut self.items[self.len - 1]
    }

    /// The first spare, which no longer counts as one. The caller raises the length.
    #[inline]
    fn take_spare(&mut self) -> Option<&mut T> {
        let spare = self.items.get_mut(self.len)?;
        self.spare_bytes = self.spare_bytes.saturating_sub(spare.__measure());
        Some(spare)
    }

    /// Appends `value`, in place of a spare if there is one. To use that spare, call [`push_fresh`](Self::push_fresh).
    #[inline]
    pub fn push(&mut self, value: T) {
        let _replaced = match self.take_spare() {
            Some(spare) => Some(core::mem::replace(spare, value)),
            None => {
                self.items.push(value);
                None
            }
        };
        self.len += 1;
    }

    /// See [`Vec::insert`].
    ///
    /// # Panics
    ///
    /// If `index` is above the length.
    #[track_caller]
    pub fn insert(&mut self, index: usize, value: T) {
        let len = self.len;
        assert!(
            index <= len,
            "insertion index (is {index}) should be <= len (is {len})"
        );
        // Dropped last, so that its panic finds the elements in order.
        let _replaced = self
            .take_spare()
            .is_some()
            .then(|| self.items.swap_remove(len));
        self.items.push(value);
        let last = self.items.len() - 1;
        self.items.swap(len, last);
        self.len += 1;
        self.items[index..=len].rotate_right(1);
    }

    /// Appends a clone of each of `values`. It is made in a spare, by `clone_from`, while there are any.
    ///
    /// That keeps the buffers of strings, vectors, tuples of strings and numbers, and types with `#[pool(clone)]`. The
    /// `clone_from` of `#[derive(Clone)]` replaces the whole value.
    pub fn extend_from_slice(&mut self, values: &[T])
    where
        T: Clone,
    {
        self.reserve(values.len());
        self.changing_spares(|this| {
            for value in values {
                match this.take_spare() {
                    Some(spare) => {
                        if !spare.__try_copy(value) {
                            spare.clone_from(value);
                        }
                    }
                    None => this.items.push(value.clone()),
                }
                this.len += 1;
            }
        });
    }

    /// Moves all elements of `other` to the end. Its spares stay with it.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(other.drain(..));
    }

    /// See [`Vec::resize`].
    pub fn resize(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.truncate(len);
        self.extend(core::iter::repeat_n(value, len - self.len));
    }

    /// See [`Vec::resize_with`].
    pub fn resize_with(&mut self, len: usize, mut create: impl FnMut() -> T) {
        self.truncate(len);
        self.extend((self.len..len).map(|_| create()));
    }

    /// Gives up the room beyond `capacity` elements, and drops the spares that are in it.
    pub fn shrink_to(&mut self, capacity: usize) {
        let kept = capacity.max(self.len);
        if let Some(excess) = self.items.get_mut(kept..) {
            let bytes = total_bytes(excess.iter_mut().map(T::__measure));
            self.spare_bytes = self.spare_bytes.saturating_sub(bytes);
            self.items.truncate(kept);
        }
        self.items.shrink_to(kept);
    }

    #[inline]
    fn bytes_but_for_the_elements(&self) -> usize {
        self.items.heap_bytes().saturating_add(self.spare_bytes)
    }
}

impl<T: Clear> Clear for ReuseVec<T> {
    #[inline]
    fn clear(&mut self) {
        self.truncate(0);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.bytes_but_for_the_elements()
            .saturating_add(self.as_slice().heap_bytes())
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        // A spare has no elements, and for a recursive type the sum over them would be a call.
        let elements = if self.is_empty() {
            0
        } else {
            self.as_mut_slice().__measure()
        };
        self.bytes_but_for_the_elements().saturating_add(elements)
    }

    #[inline]
    fn __used(&mut self) -> usize {
        size_of_val(self.as_slice()).saturating_add(self.as_mut_slice().__used())
    }

    #[inline]
    fn __reset(&mut self) -> usize {
        self.make_spares(0)
    }

    fn __trim(&mut self, keep: Keep) {
        self.as_mut_slice().__trim(keep);
        let mut room = keep.bytes();
        let fits = |spare: &mut T| {
            room.checked_sub(spare.__measure().saturating_add(size_of::<T>()))
                .map(|left| room = left)
        };
        let kept = self.len + self.items[self.len..].iter_mut().map_while(fits).count();
        self.changing_spares(|this| {
            this.spare_bytes = this.items[this.len..kept].__measure();
            this.items.truncate(kept);
        });
        self.items.shrink_to(keep.elements::<T>());
    }

    fn __is_plain(asking: &Asking<'_>) -> bool {
        T::__is_plain(asking)
    }

    #[inline]
    fn __start(&mut self, _: Source) -> Start {
        Start::kept_if(self.is_empty())
    }
}

impl<T: Clear> Fresh for ReuseVec<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clear> Capacity for ReuseVec<T> {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        self.reserve_exact(capacity.saturating_sub(self.len));
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        Self::shrink_to(self, capacity);
    }

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        true
    }
}
