//! The rules for copying one field into another: from a prototype, or in the `clone_from` of `#[pool(clone)]`.

use super::requirements::PrototypeField;
use crate::clear::refill::Refill;

/// A container that takes on the content in its own buffer.
pub struct ByRefill;

impl ByRefill {
    #[inline]
    pub fn copy<T: Refill>(self, field: &mut T, model: &T) {
        field.refill(model);
    }

    #[inline]
    pub fn reset<T: Refill, P>(self, field: &mut T, source: PrototypeSource<'_, P, T>) {
        if source.is_deep || source.kept.is_flat() {
            field.refill(source.kept);
        } else {
            field.refill_and_empty(source.evaluated_again());
        }
    }
}

/// Any other type.
pub struct ByClone;

impl ByClone {
    #[inline]
    pub fn copy<T: Clone>(self, field: &mut T, model: &T) {
        field.clone_from(model);
    }

    #[inline]
    pub fn reset<T: PrototypeField, P>(self, field: &mut T, source: PrototypeSource<'_, P, T>) {
        // A type with no destructor owns nothing that its clone could share.
        if source.is_deep || !core::mem::needs_drop::<T>() {
            T::copy_field(field, source.kept);
        } else {
            // Swapped and not cloned, so that the struct's own `Drop` acts on the old value and not on the new one.
            core::mem::swap(field, source.evaluated_again());
        }
    }
}

/// The two places from which a field `T` of a struct `P` can get its prototype's value.
pub struct PrototypeSource<'a, P, T> {
    /// Whether `T` is known to be `Deep`.
    pub is_deep: bool,
    /// The field of the one prototype that is kept.
    pub kept: &'a T,
    /// A new evaluation, made when the first field of this reset needs it.
    pub again: &'a mut Option<P>,
    /// The `prototype` expression.
    pub evaluate: fn() -> P,
    /// Finds the field.
    pub field: fn(&mut P) -> &mut T,
}

impl<'a, P, T> PrototypeSource<'a, P, T> {
    #[inline]
    fn evaluated_again(self) -> &'a mut T {
        (self.field)(self.again.get_or_insert_with(self.evaluate))
    }
}
