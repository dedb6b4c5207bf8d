//! What the derive needs from a type, as traits whose errors say what to write.

use crate::clear::{Clear, Fresh};

/// Has no impl: a probe has already found that the field has no rule.
#[diagnostic::on_unimplemented(
    message = "the derive does not know how to reset a field of type `{Self}`",
    label = "this type has neither `Clear` nor `Copy + Default`",
    note = "say how with `#[pool(default)]`, `#[pool(value = ...)]` or `#[pool(with = ...)]`, or \
            keep the field as it is with `#[pool(skip)]`",
    note = "`with` and `skip` create the field by `Default`, or by `init = ...` beside them",
    note = "or reset the whole struct to a value of your own with `#[pool(prototype = ...)]` on it, \
            under which a field needs only `Clone`",
    note = "a type of your own may need `#[derive(Clear)]`, and a generic one \
            `#[pool(bound = \"...\")]`"
)]
pub trait Resettable {}

/// Compiles only for a type that is `Send`.
pub const fn require_send<T: Sendable>() {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be `Poolable`, because it is not `Send`",
    label = "all threads share the pool of a `Poolable` type",
    note = "look for a field that holds an `Rc`, a raw pointer, or a `dyn Trait` without `+ Send`",
    note = "to pool it on one thread, write `#[derive(Clear)]` and build a pool with \
            `PoolBuilder::new(Fresh::fresh)`"
)]
pub trait Sendable {}

#[diagnostic::do_not_recommend]
impl<T: Send> Sendable for T {}

/// "`Fresh`, or else creatable in another way" as one bound. `OTHERWISE` says whether probes have found such a way.
#[diagnostic::on_unimplemented(
    message = "the derive does not know how to create a field of type `{Self}`",
    label = "this type does not implement `Fresh`",
    note = "say how with `#[pool(init = ...)]` on the field, or implement `Fresh` for its type"
)]
pub trait Creatable<const OTHERWISE: bool>: Sized {}

#[diagnostic::do_not_recommend]
impl<T: Fresh> Creatable<false> for T {}

#[diagnostic::do_not_recommend]
impl<T> Creatable<true> for T {}

/// The value of a `default` field, and the first value of a `with` or `skip` field without `init`.
#[inline]
pub fn default<T: DefaultField>() -> T {
    T::default_field()
}

#[diagnostic::on_unimplemented(
    message = "the derive has no value for this field, because `{Self}` has no `Default`",
    label = "this type does not implement `Default`",
    note = "beside `with` or `skip`, add `init = ...`; in place of `default`, write `value = ...`"
)]
pub trait DefaultField {
    fn default_field() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultField for T {
    #[inline]
    fn default_field() -> T {
        T::default()
    }
}

/// Resets an `init` field that has neither `with` nor `skip`.
#[inline]
pub fn clear_after_init<T: InitField + ?Sized>(field: &mut T) {
    T::clear_field(field);
}

#[diagnostic::on_unimplemented(
    message = "`init` only creates this field, and `{Self}` has no `Clear` to reset it",
    label = "this type does not implement `Clear`",
    note = "write `value = ...` to set the field at every reset, or add `with = ...` or `skip`"
)]
pub trait InitField {
    fn clear_field(field: &mut Self);
}

#[diagnostic::do_not_recommend]
impl<T: Clear + ?Sized> InitField for T {
    #[inline]
    fn clear_field(field: &mut T) {
        T::clear(field);
    }
}

#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot be reset to the prototype's, because it is not `Clone`",
    label = "this type does not implement `Clone`",
    note = "say how with `#[pool(with = Clear::clear)]`, `#[pool(default)]` or `#[pool(value = ...)]`, or keep the \
            field as it is with `#[pool(skip)]`"
)]
pub trait PrototypeField {
    fn copy_field(field: &mut Self, model: &Self);
}

#[diagnostic::do_not_recommend]
impl<T: Clone> PrototypeField for T {
    #[inline]
    fn copy_field(field: &mut T, model: &T) {
        field.clone_from(model);
    }
}

/// Clones a field for `#[pool(clone)]`.
#[inline]
pub fn clone_field<T: CloneField>(field: &T) -> T {
    T::clone_field(field)
}

#[diagnostic::on_unimplemented(
    message = "`#[pool(clone)]` cannot copy a field of type `{Self}`, because it is not `Clone`",
    label = "this type does not implement `Clone`",
    note = "give the field's type `#[pool(clone)]` or `#[derive(Clone)]`, or remove `clone` from this type"
)]
pub trait CloneField {
    fn clone_field(field: &Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> CloneField for T {
    #[inline]
    fn clone_field(field: &T) -> T {
        field.clone()
    }
}

/// Takes the copy through which a field of a packed struct is reset.
#[inline]
pub fn unpack<T: PackedField>(field: T) -> T {
    field
}

#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot be reset in place in a `repr(packed)` struct",
    label = "this field may be unaligned, and is not `Copy`",
    note = "replace it at each reset with `#[pool(default)]` or `#[pool(value = ...)]`, or remove \
            `repr(packed)`"
)]
pub trait PackedField {}

#[diagnostic::do_not_recommend]
impl<T: Copy> PackedField for T {}

/// Calls a closure given to `with` or `before_clear`, so that its parameter needs no type.
#[inline]
pub fn call<T: ?Sized>(function: impl FnOnce(&mut T), target: &mut T) {
    function(target);
}

/// The same for `heap_bytes`.
#[inline]
pub fn measure_by<T: ?Sized>(function: impl FnOnce(&T) -> usize, field: &T) -> usize {
    function(field)
}
