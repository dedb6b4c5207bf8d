//! The traits of strings and collections, which a guard has whenever its object does.

use std::fmt;

use super::mapped::MappedPooled;
use super::pooled::Pooled;
use super::shared::Shared;

/// Declares a trait that stands for `&T: IntoIterator`, or the same with `&mut`.
///
/// With that bound written directly, the compiler would try guards of guards without end whenever it meets a reference
/// to a type that it has not inferred yet, even in code that uses no pool.
macro_rules! iterable {
    ($name:ident $($mutable:ident)?) => {
        pub trait $name<'a> {
            type Iter: Iterator;

            fn iterate(this: &'a $($mutable)? Self) -> Self::Iter;
        }

        impl<'a, T: ?Sized + 'a> $name<'a> for T
        where
            &'a $($mutable)? T: IntoIterator,
        {
            type Iter = <&'a $($mutable)? T as IntoIterator>::IntoIter;

            #[inline]
            fn iterate(this: &'a $($mutable)? T) -> Self::Iter {
                this.into_iter()
            }
        }
    };
}

iterable!(IterableByRef);
iterable!(IterableByMut mut);

/// `$($unsized)*` relaxes `Sized` where the guard does.
macro_rules! forward_reading {
    ($guard:ident $(, $($unsized:tt)*)?) => {
        impl<'a, T: IterableByRef<'a> $(+ $($unsized)*)?> IntoIterator for &'a $guard<T> {
            type Item = <T::Iter as Iterator>::Item;
            type IntoIter = T::Iter;

            #[inline]
            fn into_iter(self) -> T::Iter {
                T::iterate(self)
            }
        }
    };
}

macro_rules! forward_writing {
    ($guard:ident $(, $($unsized:tt)*)?) => {
        impl<'a, T: IterableByMut<'a> $(+ $($unsized)*)?> IntoIterator for &'a mut $guard<T> {
            type Item = <T::Iter as Iterator>::Item;
            type IntoIter = T::Iter;

            #[inline]
            fn into_iter(self) -> T::Iter {
                T::iterate(self)
            }
        }

        impl<Item, T: Extend<Item> $(+ $($unsized)*)?> Extend<Item> for $guard<T> {
            #[inline]
            fn extend<I: IntoIterator<Item = Item>>(&mut self, items: I) {
                T::extend(self, items);
            }
        }

        impl<T: fmt::Write $(+ $($unsized)*)?> fmt::Write for $guard<T> {
            #[inline]
            fn write_str(&mut self, text: &str) -> fmt::Result {
                T::write_str(self, text)
            }

            #[inline]
            fn write_char(&mut self, character: char) -> fmt::Result {
                T::write_char(self, character)
            }

            #[inline]
            fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> fmt::Result {
                T::write_fmt(self, arguments)
            }
        }
    };
}

forward_reading!(Pooled);
forward_reading!(Shared);
forward_reading!(MappedPooled, ?Sized);
forward_writing!(Pooled);
forward_writing!(MappedPooled, ?Sized);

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
