//! `Box`, the pointers that have an empty value, and `Cow`.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;

use super::container::{ask_content, replaced, wrapper};
use super::room::{Asking, Keep};
use super::start::{Source, Start};
use super::{Clear, Fresh};

replaced!([] Box<str>, |text| text.is_empty());
replaced!([T] alloc::rc::Weak<T>, |weak| Self::ptr_eq(weak, &Self::new()));
#[cfg(target_has_atomic = "ptr")]
replaced!([T] alloc::sync::Weak<T>, |weak| Self::ptr_eq(weak, &Self::new()));

impl<T: Clear + ?Sized> Clear for Box<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(self);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        size_of_val::<T>(self).saturating_add(T::heap_bytes(self))
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        size_of_val::<T>(self).saturating_add(T::__measure(self))
    }

    ask_content!(|boxed| &mut **boxed, takes size_of_val::<T>(boxed));
}

wrapper!(Box, |boxed| boxed);

impl<B: ToOwned<Owned: Fresh> + ?Sized> Clear for Cow<'_, B> {
    #[inline]
    fn clear(&mut self) {
        if let Self::Borrowed(_) = self {
            *self = Self::fresh();
        }
        self.to_mut().clear();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Borrowed(_) => 0,
            Self::Owned(owned) => owned.heap_bytes(),
        }
    }

    #[inline]
    fn __used(&mut self) -> usize {
        match self {
            Self::Borrowed(_) => 0,
            Self::Owned(owned) => owned.__used(),
        }
    }

    fn __trim(&mut self, keep: Keep) {
        if let Self::Owned(owned) = self {
            owned.__trim(keep);
        }
    }

    fn __is_plain(asking: &Asking<'_>) -> bool {
        B::Owned::__is_plain(asking)
    }

    #[inline]
    fn __start(&mut self, source: Source) -> Start {
        self.to_mut().__start(source)
    }
}

impl<B: ToOwned<Owned: Fresh> + ?Sized> Fresh for Cow<'_, B> {
    #[inline]
    fn fresh() -> Self {
        Self::Owned(Fresh::fresh())
    }
}
