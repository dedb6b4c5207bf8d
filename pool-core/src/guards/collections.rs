//! The traits of strings and collections, which a guard has whenever its object does.

use core::fmt;

use super::each::{each_exclusive_guard, each_guard};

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

macro_rules! forward_reading {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<'a, $($parameters)*> IntoIterator for &'a $guard where T: IterableByRef<'a> {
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
    ([$($parameters:tt)*] $guard:ty) => {
        impl<'a, $($parameters)*> IntoIterator for &'a mut $guard where T: IterableByMut<'a> {
            type Item = <T::Iter as Iterator>::Item;
            type IntoIter = T::Iter;

            #[inline]
            fn into_iter(self) -> T::Iter {
                T::iterate(self)
            }
        }

        impl<Item, $($parameters)*> Extend<Item> for $guard where T: Extend<Item> {
            #[inline]
            fn extend<I: IntoIterator<Item = Item>>(&mut self, items: I) {
                T::extend(self, items);
            }
        }

        impl<$($parameters)*> fmt::Write for $guard where T: fmt::Write {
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

each_guard!(forward_reading);
each_exclusive_guard!(forward_writing);
