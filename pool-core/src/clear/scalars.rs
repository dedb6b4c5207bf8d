//! Types that own nothing and have one obvious zero.

use core::marker::PhantomData;
use core::time::Duration;

use super::container::starts_clear_if;
use super::support::Zero;
use super::{Clear, Fresh};

macro_rules! reset_to {
    ($zero:expr => $($scalar:ty),+) => {$(
        impl Clear for $scalar {
            #[inline]
            fn clear(&mut self) {
                *self = $zero;
            }

            starts_clear_if!(|it| *it == $zero);

            #[inline]
            fn __try_copy(&mut self, model: &Self) -> bool {
                *self = *model;
                true
            }
        }

        impl Fresh for $scalar {
            #[inline]
            fn fresh() -> Self {
                $zero
            }

            #[inline]
            fn __fresh_array<const N: usize>() -> [Self; N] {
                [const { $zero }; N]
            }
        }
    )+};
}

macro_rules! primitives {
    ($zero:expr => $($primitive:ty),+) => {$(
        reset_to!($zero => $primitive);

        impl Zero for $primitive {
            const ZERO: Self = $zero;
        }
    )+};
}

primitives!(0 => u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
primitives!(0.0 => f32, f64);
primitives!(false => bool);
primitives!('\0' => char);
reset_to!(() => ());
reset_to!(Duration::ZERO => Duration);

impl<T: ?Sized> Clear for PhantomData<T> {
    #[inline]
    fn clear(&mut self) {}

    starts_clear_if!(|_| true);
}

impl<T: ?Sized> Fresh for PhantomData<T> {
    #[inline]
    fn fresh() -> Self {
        Self
    }
}

#[allow(unused_macros, reason = "some targets have no atomics")]
macro_rules! atomic {
    ([$($parameters:tt)*] $type:ty, $zero:expr) => {
        impl<$($parameters)*> Clear for $type {
            #[inline]
            fn clear(&mut self) {
                *self = Self::fresh();
            }

            starts_clear_if!(|it| it.get_mut() == Self::fresh().get_mut());
        }

        impl<$($parameters)*> Fresh for $type {
            #[inline]
            fn fresh() -> Self {
                Self::new($zero)
            }

            #[inline]
            fn __fresh_array<const N: usize>() -> [Self; N] {
                [const { Self::new($zero) }; N]
            }
        }
    };
}

macro_rules! atomics {
    ($width:literal, $zero:expr => $($atomic:ident),+) => {$(
        #[cfg(target_has_atomic = $width)]
        atomic!([] core::sync::atomic::$atomic, $zero);
    )+};
}

atomics!("8", false => AtomicBool);
atomics!("8", 0 => AtomicU8, AtomicI8);
atomics!("16", 0 => AtomicU16, AtomicI16);
atomics!("32", 0 => AtomicU32, AtomicI32);
atomics!("64", 0 => AtomicU64, AtomicI64);
atomics!("ptr", 0 => AtomicUsize, AtomicIsize);
#[cfg(target_has_atomic = "ptr")]
atomic!([T] core::sync::atomic::AtomicPtr<T>, core::ptr::null_mut());
