//! `SmallVec`.

use smallvec::{Array, SmallVec};

use crate::clear::container::{starts_clear_if, trims};
use crate::clear::refill::refill;
use crate::clear::support::deep::Deep;
use crate::clear::{Capacity, Clear, Fresh, buffer_bytes};

impl<A: Array> Clear for SmallVec<A> {
    #[inline]
    fn clear(&mut self) {
        Self::clear(self);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        if self.spilled() {
            buffer_bytes::<A::Item>(self.capacity())
        } else {
            0
        }
    }

    starts_clear_if!(|vector| vector.is_empty());

    trims!(
        |vector| buffer_bytes::<A::Item>(vector.len()),
        |vector, keep| Capacity::shrink_to(vector, keep.elements::<A::Item>())
    );
}

impl<A: Array> Fresh for SmallVec<A> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

#[diagnostic::do_not_recommend]
impl<A: Array> Capacity for SmallVec<A> {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        self.reserve_exact(capacity.saturating_sub(self.len()));
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        let capacity = capacity.max(self.len());
        if self.spilled() && self.capacity() > capacity {
            // Despite its name, `grow` sets any capacity, and moves back inline if that fits.
            self.grow(capacity);
        }
    }

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        true
    }
}

refill!([A: Array<Item: Clone>] SmallVec<A>, A::Item);

impl<A: Array<Item: Deep>> Deep for SmallVec<A> {}
