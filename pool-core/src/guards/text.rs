//! Guards of strings and vectors, as keys and in comparisons.

use std::borrow::Borrow;

use super::mapped::MappedPooled;
use super::pooled::Pooled;
use super::shared::Shared;

/// Lets a map whose keys are guards be searched by `&str` or by a slice.
macro_rules! forward_keys {
    ($($guard:ident),*) => {$(
        impl Borrow<str> for $guard<String> {
            fn borrow(&self) -> &str {
                self
            }
        }

        impl<T> Borrow<[T]> for $guard<Vec<T>> {
            fn borrow(&self) -> &[T] {
                self
            }
        }
    )*};
}

forward_keys!(Pooled, Shared);

// One impl for any pair of types would overlap with the one that compares two guards.
macro_rules! compare_text {
    ($($guard:ty),*) => {$(
        compare_text!(@ $guard, str; str, $guard; $guard, &str; &str, $guard);
    )*};
    (@ $($left:ty, $right:ty);*) => {$(
        impl PartialEq<$right> for $left {
            #[inline]
            fn eq(&self, other: &$right) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

compare_text!(Pooled<String>, Shared<String>, MappedPooled<String>);
