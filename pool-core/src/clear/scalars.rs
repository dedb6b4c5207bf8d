//! Types that own nothing and have one obvious zero.

use core::marker::PhantomData;
use core::time::Duration;

use super::support::Zero;
use super::{Clear, Fresh};

macro_rules! reset_to {
    ($zero:expr => $($scalar:ty),+) => {$(
        impl Clear for $scalar {
            #[inline]
            fn clear(&mut self) {
                *self = $zero;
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
}

impl<T: ?Sized> Fresh for PhantomData<T> {
    #[inline]
    fn fresh() -> Self {
        Self
    }
}

macro_rules! atomics {
    ($width:literal, $zero:expr => $($atomic:ident),+) => {$(
        #[cfg(target_has_atomic = $width)]
        reset_to!(Self::new($zero) => core::sync::atomic::$atomic);
    )+};
}

atomics!("8", false => AtomicBool);
atomics!("8", 0 => AtomicU8, AtomicI8);
atomics!("16", 0 => AtomicU16, AtomicI16);
atomics!("32", 0 => AtomicU32, AtomicI32);
atomics!("64", 0 => AtomicU64, AtomicI64);
atomics!("ptr", 0 => AtomicUsize, AtomicIsize);

#[cfg(target_has_atomic = "ptr")]
impl<T> Clear for core::sync::atomic::AtomicPtr<T> {
    #[inline]
    fn clear(&mut self) {
        *self = Self::fresh();
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<T> Fresh for core::sync::atomic::AtomicPtr<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new(core::ptr::null_mut())
    }
}
