//! Types made of other values: options, ranges, tuples and number wrappers.

use core::num::{Saturating, Wrapping};
use core::ops::Range;

use super::container::{ask_content, starts_clear_if};
use super::refill::refill;
use super::room::{Asking, Keep};
use super::shape::Shape;
use super::start::{Source, Start};
use super::{Clear, Fresh, total_bytes};

impl<T> Clear for Option<T> {
    #[inline]
    fn clear(&mut self) {
        *self = None;
    }

    starts_clear_if!(|option| option.is_none());
}

refill!([T: Clone] Option<T>, T);

impl<T> Fresh for Option<T> {
    #[inline]
    fn fresh() -> Self {
        None
    }

    #[inline]
    fn __fresh_array<const N: usize>() -> [Self; N] {
        [const { None }; N]
    }
}

impl<T: Clear> Clear for Range<T> {
    #[inline]
    fn clear(&mut self) {
        self.start.clear();
        self.end.clear();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        total_bytes([self.start.heap_bytes(), self.end.heap_bytes()])
    }

    #[inline]
    fn __start(&mut self, source: Source) -> Start {
        Start::of_parts([self.start.__start(source), self.end.__start(source)])
    }

    fn __is_plain(asking: &Asking<'_>) -> bool {
        T::__is_plain(asking)
    }
}

impl<T: Fresh> Fresh for Range<T> {
    #[inline]
    fn fresh() -> Self {
        T::fresh()..T::fresh()
    }
}

macro_rules! number_wrappers {
    ($($wrapper:ident),+) => {$(
        impl<T: Clear> Clear for $wrapper<T> {
            #[inline]
            fn clear(&mut self) {
                T::clear(&mut self.0);
            }

            #[inline]
            fn heap_bytes(&self) -> usize {
                T::heap_bytes(&self.0)
            }

            ask_content!(|number| &mut number.0);

            fn __is_plain(asking: &Asking<'_>) -> bool {
                T::__is_plain(asking)
            }
        }

        impl<T: Fresh> Fresh for $wrapper<T> {
            #[inline]
            fn fresh() -> Self {
                Self(T::fresh())
            }
        }
    )+};
}

number_wrappers!(Saturating, Wrapping);

macro_rules! tuple {
    ($($index:tt $element:ident),+) => {
        impl<$($element: Clear),+> Clear for ($($element,)+) {
            #[inline]
            fn clear(&mut self) {
                $($element::clear(&mut self.$index);)+
            }

            #[inline]
            fn heap_bytes(&self) -> usize {
                total_bytes([$($element::heap_bytes(&self.$index)),+])
            }

            #[inline]
            fn __measure(&mut self) -> usize {
                total_bytes([$($element::__measure(&mut self.$index)),+])
            }

            #[inline]
            fn __used(&mut self) -> usize {
                total_bytes([$($element::__used(&mut self.$index)),+])
            }

            #[inline]
            fn __reset(&mut self) -> usize {
                0_usize $(.wrapping_add($element::__reset(&mut self.$index)))+
            }

            fn __trim(&mut self, keep: Keep) {
                $($element::__trim(&mut self.$index, keep);)+
            }

            fn __is_plain(asking: &Asking<'_>) -> bool {
                $($element::__is_plain(asking))&&+
            }

            #[inline]
            fn __start(&mut self, source: Source) -> Start {
                Start::of_parts([$($element::__start(&mut self.$index, source)),+])
            }

            #[inline]
            fn __shape(&mut self) -> Shape {
                Shape::of_parts([$($element::__shape(&mut self.$index)),+])
            }

            #[inline]
            fn __try_copy(&mut self, model: &Self) -> bool {
                $($element::__try_copy(&mut self.$index, &model.$index))&&+
            }
        }

        impl<$($element: Fresh),+> Fresh for ($($element,)+) {
            #[inline]
            fn fresh() -> Self {
                ($($element::fresh(),)+)
            }
        }
    };
}

tuple!(0 A);
tuple!(0 A, 1 B);
tuple!(0 A, 1 B, 2 C);
tuple!(0 A, 1 B, 2 C, 3 D);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K, 11 L);
