//! Asking a field's type whether it is plain: whether a cleared value has nothing but memory to lose.

use core::cell::{Cell, RefCell, UnsafeCell};

use super::probe::{Anything, Probe, Second};
use crate::clear::Clear;
use crate::clear::room::Asking;

/// A wrapper that may hold an unsized value. Its `Clear` cannot ask the content, as only a sized type can be asked.
pub trait Wrapper {
    type Content: Clear;
}

macro_rules! wrappers {
    ($($wrapper:ty),+) => {$(
        impl<T: Clear> Wrapper for $wrapper {
            type Content = T;
        }
    )+};
}

wrappers!(Cell<T>, RefCell<T>, UnsafeCell<T>);
#[cfg(feature = "alloc")]
wrappers!(alloc::boxed::Box<T>, alloc::boxed::Box<[T]>);
#[cfg(feature = "std")]
wrappers!(std::sync::Mutex<T>, std::sync::RwLock<T>);

impl<T: Wrapper> Probe<T> {
    /// Asks the content.
    pub fn __pool_is_plain(&self, asking: &Asking<'_>) -> bool {
        T::Content::__is_plain(asking)
    }
}

impl<T: Clear> Second<T> {
    /// Asks the type.
    pub fn __pool_is_plain(&self, asking: &Asking<'_>) -> bool {
        T::__is_plain(asking)
    }
}

#[allow(
    drop_bounds,
    reason = "the question is whether the type itself has an impl"
)]
impl<T: Drop + ?Sized> Probe<T> {
    /// The type has a `Drop` of its own.
    pub fn __pool_has_drop(&self) -> bool {
        true
    }
}

impl<T: ?Sized> Anything<T> {
    /// Nothing is known of its destructor, if it has one.
    pub fn __pool_is_plain(&self, _: &Asking<'_>) -> bool {
        !core::mem::needs_drop::<T>()
    }

    /// Only its fields are dropped.
    pub fn __pool_has_drop(&self) -> bool {
        false
    }
}
