//! The answers of a probe. Each has the methods that generated code goes on to call, and those of a
//! bad answer have a bound that fails with a helpful message.
//!
//! The methods take the field's type as a parameter so that errors underline it.

use super::requirements::{Creatable, Resettable};
use crate::clear::room::Keep;
use crate::clear::shape::Shape;
use crate::clear::start::Source;
use crate::clear::{Capacity, Clear, Fresh};

/// Use `Fresh` and `Clear`.
pub struct ByTraits;

impl ByTraits {
    #[inline]
    pub fn create<T: Fresh>(self) -> T {
        T::fresh()
    }

    #[inline]
    pub fn reset<T: Clear + ?Sized>(self, field: &mut T) -> usize {
        T::__reset(field)
    }

    #[inline]
    pub fn heap_bytes<T: Clear + ?Sized>(self, field: &T) -> usize {
        T::heap_bytes(field)
    }

    #[inline]
    pub fn measure<T: Clear + ?Sized>(self, field: &mut T) -> usize {
        T::__measure(field)
    }

    #[inline]
    pub fn used<T: Clear + ?Sized>(self, field: &mut T) -> usize {
        T::__used(field)
    }

    pub fn trim<T: Clear + ?Sized>(self, field: &mut T, keep: Keep) {
        T::__trim(field, keep);
    }

    #[inline]
    pub fn shape<T: Clear + ?Sized>(self, field: &mut T) -> Shape {
        T::__shape(field)
    }

    #[inline]
    pub fn reset_if_clear<T: Clear + ?Sized>(self, field: &mut T) {
        T::clear(field);
    }

    /// Lets the `init` fields inside a new value take their lengths for right, whatever their own `init` would make.
    #[inline]
    pub fn adopt<T: Clear + ?Sized>(self, field: &mut T) {
        let _ = T::__start(field, Source::Factory);
    }
}

/// The type is `Copy + Default`, so replacing it loses no capacity.
pub struct ByDefault;

impl ByDefault {
    #[inline]
    pub fn create<T: Default>(self) -> T {
        T::default()
    }

    #[inline]
    pub fn reset<T: Default>(self, field: &mut T) -> usize {
        *field = T::default();
        0
    }

    #[inline]
    pub fn heap_bytes<T>(self, _: &T) -> usize {
        0
    }

    #[inline]
    pub fn measure<T: ?Sized>(self, _: &mut T) -> usize {
        0
    }

    #[inline]
    pub fn used<T: ?Sized>(self, _: &mut T) -> usize {
        0
    }

    pub fn trim<T: ?Sized>(self, _: &mut T, _: Keep) {}

    #[inline]
    pub fn shape<T: ?Sized>(self, _: &mut T) -> Shape {
        Shape::NONE
    }

    #[inline]
    pub fn adopt<T: ?Sized>(self, _: &mut T) {}

    #[inline]
    pub fn reset_if_clear<T: ?Sized>(self, _: &mut T) {}
}

/// The type has `Clear` but not `Fresh`.
pub struct NotFresh;

impl NotFresh {
    /// Compiles only in an impl of `Fresh` that has the same false bound, and so never applies.
    pub fn create<T: Creatable<false>>(self) -> T {
        stub()
    }
}

/// The type can be neither created nor reset without an attribute.
pub struct NoRule;

#[doc(hidden)]
impl NoRule {
    /// Has no bound: `reset` reports the mistake, and one error is enough.
    pub fn create<T>(self) -> T {
        stub()
    }

    pub fn reset<T: Resettable + ?Sized>(self, _field: impl Sized) -> usize {
        0
    }

    /// Has no bound: `clone_field` reports the mistake.
    pub fn copy<T: ?Sized>(self, _: &mut T, _: &T) {}

    #[inline]
    pub fn heap_bytes<T: ?Sized>(self, _: &T) -> usize {
        0
    }

    #[inline]
    pub fn measure<T: ?Sized>(self, _: &mut T) -> usize {
        0
    }

    #[inline]
    pub fn used<T: ?Sized>(self, _: &mut T) -> usize {
        0
    }

    pub fn trim<T: ?Sized>(self, _: &mut T, _: Keep) {}

    #[inline]
    pub fn shape<T: ?Sized>(self, _: &mut T) -> Shape {
        Shape::NONE
    }

    #[inline]
    pub fn adopt<T: ?Sized>(self, _: &mut T) {}

    #[inline]
    pub fn reset_if_clear<T: ?Sized>(self, _: &mut T) {}
}

/// The room of a field with `capacity` can be restored.
pub struct ByCapacity;

impl ByCapacity {
    #[inline]
    pub fn restore<T: Capacity + ?Sized>(self, heap_bytes: usize, field: &mut T, capacity: usize) {
        if field.__knows_its_room() || heap_bytes == 0 {
            field.grow_to(capacity);
        }
    }

    pub fn trim<T: Capacity + ?Sized>(self, field: &mut T, keep: Keep) {
        field.__trim_table(keep);
    }
}

/// Creating the field reports the mistake, or the type's bounds do not show `Capacity`.
pub struct NoCapacity;

impl NoCapacity {
    #[inline]
    pub fn restore<T: ?Sized>(self, _: usize, _: &mut T, _: usize) {}

    pub fn trim<T: ?Sized>(self, _: &mut T, _: Keep) {}
}

/// Stands for a value in code that a compile error or a false bound keeps from running.
pub fn stub<T>() -> T {
    unreachable!("the derive has already rejected this type")
}
