//! Pointers that have an empty value, and `Cow`.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;

use super::container::{ask_content, replaced};
use super::{Clear, Fresh};

replaced!([] Box<str>, |text| text.is_empty());
replaced!([T] alloc::rc::Weak<T>, |weak| Self::ptr_eq(weak, &Self::new()));
#[cfg(target_has_atomic = "ptr")]
replaced!([T] alloc::sync::Weak<T>, |weak| Self::ptr_eq(weak, &Self::new()));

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

    ask_content!(|cow| cow.to_mut());
}

impl<B: ToOwned<Owned: Fresh> + ?Sized> Fresh for Cow<'_, B> {
    #[inline]
    fn fresh() -> Self {
        Self::Owned(Fresh::fresh())
    }
}
