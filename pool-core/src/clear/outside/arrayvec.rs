//! `ArrayVec` and `ArrayString`, whose room is fixed and inline.

use arrayvec::{ArrayString, ArrayVec};

use crate::clear::Capacity;
use crate::clear::container::container;
use crate::clear::refill::refill;

macro_rules! fixed {
    ([$($parameters:tt)*] $type:ty) => {
        container!([$($parameters)*] $type);

        #[diagnostic::do_not_recommend]
        impl<$($parameters)*> Capacity for $type {
            #[inline]
            fn grow_to(&mut self, capacity: usize) {
                let fixed = self.capacity();
                assert!(
                    capacity <= fixed,
                    "cannot make room for {capacity} elements in a fixed capacity of {fixed}"
                );
            }

            #[inline]
            fn shrink_to(&mut self, _capacity: usize) {}
        }
    };
}

fixed!([T, const N: usize] ArrayVec<T, N>);
fixed!([const N: usize] ArrayString<N>);

refill!([T: Clone, const N: usize] ArrayVec<T, N>, T);
