//! The rule for an array, tuple, `Box` or `Cell` that has none as a whole, such as `(String, Vec3)`.
//!
//! No impl can say "`Clear`, or else `Copy + Default`" of a part. So the derive probes each part that is written in the
//! field's type, and puts the answers together in a type of the same shape.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::cell::Cell;
use core::slice::from_mut;

use super::comparing::Inspects;
use super::requirements::{Creatable, Resettable};
use super::rules::{ByDefault, ByTraits, NoRule, NotFresh, stub};
use crate::clear::large_array::repeat_with;
use crate::clear::room::Keep;
use crate::clear::shape::Shape;
use crate::clear::start::{Source, Start};
use crate::clear::{Clear, Fresh, total_bytes};

/// Holds a tuple with the rule of each part.
pub struct ByParts<R>(pub R);

impl<R> ByParts<R> {
    #[doc(hidden)]
    #[inline]
    pub fn create<T>(self) -> T
    where
        Self: Creates<T, T>,
    {
        <Self as Creates<T, T>>::create_part()
    }

    #[doc(hidden)]
    #[inline]
    pub fn reset<T>(self, field: &mut T) -> usize
    where
        Self: Resets<T> + Measures<T>,
    {
        let used = Self::part_used(field);
        Self::reset_part(field);
        used
    }

    #[doc(hidden)]
    #[inline]
    pub fn heap_bytes<T>(self, field: &T) -> usize
    where
        Self: Measures<T>,
    {
        Self::part_bytes(field)
    }

    #[doc(hidden)]
    #[inline]
    pub fn measure<T>(self, field: &mut T) -> usize
    where
        Self: Measures<T>,
    {
        Self::measure_part(field)
    }

    #[doc(hidden)]
    #[inline]
    pub fn used<T>(self, field: &mut T) -> usize
    where
        Self: Measures<T>,
    {
        Self::part_used(field)
    }

    #[doc(hidden)]
    pub fn trim<T>(self, field: &mut T, keep: Keep)
    where
        Self: Measures<T>,
    {
        Self::trim_part(field, keep);
    }

    #[doc(hidden)]
    #[inline]
    pub fn shape<T>(self, field: &mut T) -> Shape
    where
        Self: Measures<T>,
    {
        Self::part_shape(field)
    }
}

pub trait Compound {}

/// What a standard `Box` or `Cell` holds. `WRAPS` says whether `Self` is one.
pub trait Content<const WRAPS: bool> {
    /// `()` for any other type.
    type Type;
}

impl<T: ?Sized> Content<false> for T {
    type Type = ();
}

#[cfg(feature = "alloc")]
impl<T> Content<true> for Box<T> {
    type Type = T;
}

impl<T> Content<true> for Cell<T> {
    type Type = T;
}

/// A rule that can create a `T` which is a part of the field `Whole`.
pub trait Creates<T, Whole> {
    fn create_part() -> T;
}

pub trait Resets<T> {
    fn reset_part(part: &mut T);
}

pub trait Measures<T> {
    #[inline]
    fn part_bytes(_: &T) -> usize {
        0
    }

    #[inline]
    fn measure_part(part: &mut T) -> usize {
        Self::part_bytes(part)
    }

    #[inline]
    fn part_used(_: &mut T) -> usize {
        0
    }

    fn trim_part(_: &mut T, _: Keep) {}

    #[inline]
    fn part_shape(_: &mut T) -> Shape {
        Shape::NONE
    }
}

macro_rules! leaves {
    ($($rule:ident: $trait:ident [$($bounds:tt)*] $body:expr;)*) => {$(
        leaves!(@ $trait $rule [$($bounds)*] $body);
    )*};
    (@ Creates $rule:ident [$($bounds:tt)*] $body:expr) => {
        impl<T, Whole> Creates<T, Whole> for $rule where $($bounds)* {
            #[inline]
            fn create_part() -> T {
                $body()
            }
        }
    };
    (@ Resets $rule:ident [$($bounds:tt)*] $body:expr) => {
        impl<T> Resets<T> for $rule where $($bounds)* {
            #[inline]
            fn reset_part(part: &mut T) {
                $body(part);
            }
        }
    };
}

leaves! {
    ByTraits: Creates [T: Fresh] T::fresh;
    ByDefault: Creates [T: Default] T::default;
    NotFresh: Creates [Whole: Creatable<false>] stub;
    NoRule: Creates [] stub;
    ByTraits: Resets [T: Clear] T::clear;
    ByDefault: Resets [T: Default] core::mem::take;
    NoRule: Resets [T: Resettable] |_| ();
}

impl<T: Clear> Measures<T> for ByTraits {
    #[inline]
    fn part_bytes(part: &T) -> usize {
        part.heap_bytes()
    }

    #[inline]
    fn measure_part(part: &mut T) -> usize {
        part.__measure()
    }

    #[inline]
    fn part_used(part: &mut T) -> usize {
        part.__used()
    }

    fn trim_part(part: &mut T, keep: Keep) {
        part.__trim(keep);
    }

    #[inline]
    fn part_shape(part: &mut T) -> Shape {
        part.__shape()
    }
}

impl<T> Measures<T> for ByDefault {}

impl<T> Measures<T> for NoRule {}

/// For each type with parts `T` under the rule `R`: how to create it, how to lend its parts, and its own heap.
macro_rules! with_one_part {
    ($([$($parameters:tt)*] $type:ty: $create:expr, $parts:expr, $parts_mut:expr, $own_bytes:expr;)*) => {$(
        impl<T, $($parameters)*> Compound for $type {}

        impl<T, Whole, R: Creates<T, Whole>, $($parameters)*> Creates<$type, Whole> for ByParts<(R,)> {
            #[inline]
            fn create_part() -> $type {
                $create
            }
        }

        impl<T, R: Resets<T>, $($parameters)*> Resets<$type> for ByParts<(R,)> {
            #[inline]
            fn reset_part(whole: &mut $type) {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                parts(whole).iter_mut().for_each(R::reset_part);
            }
        }

        impl<T, R: Measures<T>, $($parameters)*> Measures<$type> for ByParts<(R,)> {
            #[inline]
            fn part_bytes(whole: &$type) -> usize {
                let parts: fn(&$type) -> &[T] = $parts;
                total_bytes(parts(whole).iter().map(R::part_bytes)).saturating_add($own_bytes)
            }

            #[inline]
            fn measure_part(whole: &mut $type) -> usize {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                total_bytes(parts(whole).iter_mut().map(R::measure_part)).saturating_add($own_bytes)
            }

            #[inline]
            fn part_used(whole: &mut $type) -> usize {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                total_bytes(parts(whole).iter_mut().map(R::part_used)).saturating_add($own_bytes)
            }

            fn trim_part(whole: &mut $type, keep: Keep) {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                let each = keep.shared_by(parts(whole).len(), $own_bytes);
                parts(whole).iter_mut().for_each(|part| R::trim_part(part, each));
            }

            #[inline]
            fn part_shape(whole: &mut $type) -> Shape {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                Shape::of_parts(parts(whole).iter_mut().map(R::part_shape))
            }
        }

        impl<T, R: Inspects<T>, $($parameters)*> Inspects<$type> for ByParts<(R,)> {
            #[inline]
            fn start_of(whole: &mut $type, source: Source) -> Start {
                let parts: fn(&mut $type) -> &mut [T] = $parts_mut;
                Start::of_parts(parts(whole).iter_mut().map(|part| R::start_of(part, source)))
            }
        }
    )*};
}

with_one_part! {
    [const N: usize] [T; N]: repeat_with(R::create_part), |array| array, |array| array, 0;
    [] Cell<T>: Cell::new(R::create_part()), |_| &[], |cell| from_mut(cell.get_mut()), 0;
}

#[cfg(feature = "alloc")]
with_one_part! {
    [] Box<T>: Box::new(R::create_part()), |boxed| core::slice::from_ref(&**boxed), |boxed| from_mut(&mut **boxed), size_of::<T>();
}

/// Takes the index, type and rule of each part of the longest tuple, and does the shorter ones too.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($index:tt $part:ident $rule:ident)*] $next:tt $next_part:ident $next_rule:ident $($rest:tt)*) => {
        tuples!(@ $($index $part $rule)* $next $next_part $next_rule);
        tuples!([$($index $part $rule)* $next $next_part $next_rule] $($rest)*);
    };
    (@ $($index:tt $part:ident $rule:ident)+) => {
        impl<$($part),+> Compound for ($($part,)+) {}

        impl<Whole, $($part, $rule: Creates<$part, Whole>),+> Creates<($($part,)+), Whole> for ByParts<($($rule,)+)> {
            #[inline]
            fn create_part() -> ($($part,)+) {
                ($($rule::create_part(),)+)
            }
        }

        impl<$($part, $rule: Resets<$part>),+> Resets<($($part,)+)> for ByParts<($($rule,)+)> {
            #[inline]
            fn reset_part(tuple: &mut ($($part,)+)) {
                $($rule::reset_part(&mut tuple.$index);)+
            }
        }

        impl<$($part, $rule: Measures<$part>),+> Measures<($($part,)+)> for ByParts<($($rule,)+)> {
            #[inline]
            fn part_bytes(tuple: &($($part,)+)) -> usize {
                total_bytes([$($rule::part_bytes(&tuple.$index)),+])
            }

            #[inline]
            fn measure_part(tuple: &mut ($($part,)+)) -> usize {
                total_bytes([$($rule::measure_part(&mut tuple.$index)),+])
            }

            #[inline]
            fn part_used(tuple: &mut ($($part,)+)) -> usize {
                total_bytes([$($rule::part_used(&mut tuple.$index)),+])
            }

            fn trim_part(tuple: &mut ($($part,)+), keep: Keep) {
                $($rule::trim_part(&mut tuple.$index, keep);)+
            }

            #[inline]
            fn part_shape(tuple: &mut ($($part,)+)) -> Shape {
                Shape::of_parts([$($rule::part_shape(&mut tuple.$index)),+])
            }
        }

        impl<$($part, $rule: Inspects<$part>),+> Inspects<($($part,)+)> for ByParts<($($rule,)+)> {
            #[inline]
            fn start_of(tuple: &mut ($($part,)+), source: Source) -> Start {
                Start::of_parts([$($rule::start_of(&mut tuple.$index, source)),+])
            }
        }
    };
}

tuples!([] 0 A RA 1 B RB 2 C RC 3 D RD 4 E RE 5 F RF 6 G RG 7 H RH 8 I RI 9 J RJ 10 K RK 11 L RL);
