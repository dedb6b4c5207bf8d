//! The standard traits that guards pass on to their object.

use core::borrow::{Borrow, BorrowMut};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::each::{each_exclusive_guard, each_guard};

/// What every guard forwards.
macro_rules! forward_reading {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<$($parameters)*> fmt::Debug for $guard where T: fmt::Debug {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<$($parameters)*> fmt::Display for $guard where T: fmt::Display {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<$($parameters)*> fmt::Pointer for $guard {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Pointer::fmt(&core::ptr::from_ref::<T>(self), f)
            }
        }

        impl<$($parameters)*> PartialEq for $guard where T: PartialEq {
            fn eq(&self, other: &Self) -> bool {
                T::eq(self, other)
            }
        }

        impl<$($parameters)*> Eq for $guard where T: Eq {}

        impl<$($parameters)*> PartialOrd for $guard where T: PartialOrd {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                T::partial_cmp(self, other)
            }
        }

        impl<$($parameters)*> Ord for $guard where T: Ord {
            fn cmp(&self, other: &Self) -> Ordering {
                T::cmp(self, other)
            }
        }

        impl<$($parameters)*> Hash for $guard where T: Hash {
            fn hash<H: Hasher>(&self, state: &mut H) {
                T::hash(self, state);
            }
        }

        impl<$($parameters)*> Borrow<T> for $guard {
            fn borrow(&self) -> &T {
                self
            }
        }

        impl<$($parameters)*, U: ?Sized> AsRef<U> for $guard where T: AsRef<U> {
            fn as_ref(&self) -> &U {
                T::as_ref(self)
            }
        }
    };
}

/// What the guards with exclusive access forward as well.
macro_rules! forward_writing {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<$($parameters)*> BorrowMut<T> for $guard {
            fn borrow_mut(&mut self) -> &mut T {
                self
            }
        }

        impl<$($parameters)*, U: ?Sized> AsMut<U> for $guard where T: AsMut<U> {
            fn as_mut(&mut self) -> &mut U {
                T::as_mut(self)
            }
        }
    };
}

each_guard!(forward_reading);
each_exclusive_guard!(forward_writing);
