//! The warm path of a release. Its routines are compiled for the types of a pool's closures, and so inline them.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::hooks::{Hooks, OnRelease, Reset};
use super::object::{Object, Routine};
use super::release;
use crate::engine::local::{nesting, table};
use crate::engine::node::header::{Disposal, OwnsNode};
use crate::engine::sys::unwind::Payload;

/// All of a release but `on_release`, for a `Core<T>` with these hooks.
///
/// # Panics
///
/// If their reset is not an `R`.
pub fn for_reset<T: 'static, R: Reset<T>>(hooks: &Hooks<T>) -> Routine<T> {
    assert!(<dyn Any>::type_id(&*hooks.reset) == TypeId::of::<R>());
    if hooks.keep_if.is_some() || hooks.measure.is_some() {
        reset_and_push::<T, R, true>
    } else {
        reset_and_push::<T, R, false>
    }
}

/// A whole release, for a `Core<T>` with these hooks.
///
/// # Panics
///
/// If their `on_release` is not an `H`.
pub fn for_on_release<T: 'static, H: OnRelease<T>>(hooks: &Hooks<T>) -> Routine<T> {
    let hook = hooks.on_release.as_deref();
    assert!(hook.is_some_and(|hook| <dyn Any>::type_id(hook) == TypeId::of::<H>()));
    hook_and_go_on::<T, H>
}

/// # Safety
///
/// The pool's `on_release` is an `H`.
unsafe fn hook_and_go_on<T: 'static, H: OnRelease<T>>(mut object: Object<T>) {
    if !nesting::is_ordinary() {
        return nesting::dispose(object.into_node(), Disposal::Recycle);
    }
    let (core, value) = object.parts();
    let (hook, rest) = (
        core.hooks.on_release.as_deref(),
        core.after_on_release.release,
    );
    // SAFETY: the caller vouches for `H`.
    let hook = unsafe { &*std::ptr::from_ref(hook.unwrap_unchecked()).cast::<H>() };
    match run_nested(value, |value| hook(value)) {
        // SAFETY: the routine is of the object's pool.
        (Ok(()), false) => unsafe { rest(object.into_node()) },
        (Ok(()), true) => release::finish_after_hook(object),
        (Err(payload), _) => release::finish_panicked(object, payload),
    }
}

/// `ASKS` says whether the pool has a `keep_if` or a `measure`.
///
/// # Safety
///
/// The pool's reset is an `R`.
unsafe fn reset_and_push<T: 'static, R: Reset<T>, const ASKS: bool>(mut object: Object<T>) {
    if !nesting::is_ordinary() {
        return nesting::dispose(object.into_node(), Disposal::Recycle);
    }
    let (core, value) = object.parts();
    // SAFETY: the caller vouches for `R`.
    let reset = unsafe { &*(&raw const *core.hooks.reset).cast::<R>() };
    let place = reset.place_of(value);
    let recycle = |value: &mut T| {
        if ASKS {
            return core.hooks.recycle(reset, value);
        }
        (reset.keeps(value) && reset.reset(value)).then(|| reset.heap_bytes(value))
    };
    let heap_bytes = match run_nested(value, recycle) {
        (Ok(Some(heap_bytes)), false) => heap_bytes,
        (Ok(outcome), _) => return release::finish_recycled(object, outcome),
        (Err(payload), _) => return release::finish_panicked(object, payload),
    };
    if let Err(object) = table::push_favourite::<T, _>(place, object, heap_bytes) {
        release::finish_unfavoured(object, heap_bytes, place);
    }
}

/// Runs user code one level deeper. Also returns whether that left deferred releases for the caller to finish.
#[inline(always)]
fn run_nested<T, R, F: FnOnce(&mut T) -> R>(value: &mut T, work: F) -> (Result<R, Payload>, bool) {
    #[inline]
    fn run<T, R>(value: &mut T, work: impl FnOnce(&mut T) -> R) -> (Result<R, Payload>, bool) {
        nesting::nested_lightly(|| catch_unwind(AssertUnwindSafe(|| work(value))))
    }

    // Through a pointer, which keeps rustc from inlining it before LLVM has learnt from `&mut` that the value is not the
    // nesting state.
    (run as fn(&mut T, F) -> _)(value, work)
}
