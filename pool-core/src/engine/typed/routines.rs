//! What is compiled for each pool's type: a release's warm path, creation, destruction, and the calls of its hooks.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::core::{Core, Destroy, UserCode, Value};
use super::hooks::{Favourite, OptionalHooks, Reset};
use super::object::{self, value_of};
use super::release::{Outcome, dispose, finish_push, finish_release};
use crate::engine::local::nesting::{self, Disposal};
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::policy::trim::Usage;
use crate::engine::sys::seldom;
#[cfg(feature = "serde-impls")]
use crate::engine::sys::unwind::Panics;

/// The warm path of a release: the reset, inlined, and a push.
///
/// # Safety
///
/// The code of the node's pool is a `Code<T, R, F>`.
unsafe fn release<T: 'static, R: Reset<T>, F, const HAS_HOOKS: bool>(node: Node) {
    if nesting::is_too_deep() {
        return nesting::defer(node, Disposal::Recycle);
    }
    // SAFETY: the caller vouches for the types. Neither reference is used once the node has been given away.
    let (code, value) = unsafe { Code::<T, R, F>::with_value(&node) };
    let favourite = code.reset.favourite();
    // The call is through a pointer, which keeps rustc from inlining it before LLVM has learnt from the `&mut` that the
    // value is not the nesting state. LLVM can then drop the counting of depth from a reset that releases nothing.
    let reset: fn(_, &mut T) -> (Outcome, bool) = reset_nested::<T, R, F, HAS_HOOKS>;
    let (outcome, has_deferred) = reset(code, value);
    // Only `finish_release` can get a panic's payload. With nothing to drop here, the outcome stays in registers.
    let outcome = ManuallyDrop::new(outcome);
    let (&Ok(Ok(usage)), false) = (&*outcome, has_deferred) else {
        return finish_release(node, ManuallyDrop::into_inner(outcome));
    };
    if let Err(node) = favourite.push(node, size_of::<T>(), usage.heap) {
        finish_push(node, usage);
    }
}

/// Also returns whether the reset has left deferred releases to finish.
#[inline]
fn reset_nested<T: 'static, R: Reset<T>, F, const HAS_HOOKS: bool>(
    code: &Code<T, R, F>,
    value: &mut T,
) -> (Outcome, bool) {
    let work = AssertUnwindSafe(|| match HAS_HOOKS {
        true => code.run_release(value, true),
        false => {
            let used = code.reset.reset(value)?;
            let heap = code.reset.heap_bytes(value);
            Ok(Usage { used, heap })
        }
    });
    nesting::one_level_deeper(|| catch_unwind(work))
}

/// Counts the `event` if there is one, runs `on_destroy`, drops the value and frees its block, whichever of them
/// panics. Then it passes on the first panic. It is not a method, as the pool may end during the call.
///
/// # Safety
///
/// The code of the node's pool is a `Code<T, R, F>`.
unsafe fn destroy<T: 'static, R: Reset<T>, F>(
    node: Node,
    event: Option<Event>,
    frees_permit: bool,
) {
    nesting::nested(dispose, |panics| {
        if let Some(event) = event {
            Core::of(&node).count(event);
        }
        // SAFETY: the caller vouches for the types. Neither reference is used once the object is retired.
        let (code, value) = unsafe { Code::<T, R, F>::with_value(&node) };
        if seldom(!code.hooks.on_destroy.is_empty()) {
            code.hooks.run_on_destroy(value, panics);
        }
        // SAFETY: the value is not used again, and its block does not drop it.
        panics.catch(|| unsafe { std::ptr::drop_in_place(value) });
        // SAFETY: the caller vouches for the type.
        drop(unsafe { object::retire::<T>(node, frees_permit, panics) });
    });
}

/// A pool's code, the two routines that are compiled for it, and the favourite that they use.
pub(super) type Compiled = (Box<dyn UserCode>, unsafe fn(Node), Destroy, Favourite);

pub(super) fn compile<T: 'static, R: Reset<T>, F: Fn() -> T + Send + Sync + 'static>(
    create: F,
    reset: R,
    hooks: OptionalHooks<T>,
) -> Compiled {
    let release = match hooks.affect_release() {
        true => release::<T, R, F, true>,
        false => release::<T, R, F, false>,
    };
    let favourite = reset.favourite();
    let code = Code {
        create,
        reset,
        hooks,
    };
    (Box::new(code), release, destroy::<T, R, F>, favourite)
}

struct Code<T, R, F> {
    create: F,
    reset: R,
    hooks: OptionalHooks<T>,
}

impl<T: 'static, R: Reset<T>, F> Code<T, R, F> {
    /// # Safety
    ///
    /// This is the type of the code of the node's pool. The references are used only while the caller keeps the node,
    /// which keeps that pool allocated, and leaves its value alone.
    #[inline(always)]
    unsafe fn with_value<'a>(node: &Node) -> (&'a Self, &'a mut T) {
        let code = &raw const *Core::of(node).code;
        // SAFETY: the caller vouches for the types and for the lifetime.
        unsafe { (&*code.cast(), &mut *value_of(node.as_ptr())) }
    }

    #[inline]
    fn typed<'a>(&self, value: Value<'a>) -> &'a mut T {
        // SAFETY: this is the code of the value's pool, so it is a `T`. A `Value` borrows it exclusively.
        unsafe { &mut *value_of(value.header_for(self)) }
    }

    #[inline(always)]
    fn run_release(&self, value: &mut T, may_stay: bool) -> Result<Usage, Event> {
        self.hooks.on_release.iter().for_each(|hook| hook(value));
        if !may_stay {
            return Err(Event::Discarded);
        } else if !self.hooks.keep_if.iter().all(|test| test(value)) {
            return Err(Event::Rejected);
        }
        let used = self.reset.reset(value)?;
        let heap = self.heap_bytes(value);
        Ok(Usage { used, heap })
    }

    #[inline]
    fn heap_bytes(&self, value: &mut T) -> usize {
        match &self.hooks.measure {
            Some(measure) => measure(value),
            None => self.reset.heap_bytes(value),
        }
    }
}

impl<T: 'static, R: Reset<T>, F: Fn() -> T> UserCode for Code<T, R, F> {
    fn create(&self, core: &Core, given: Option<Node>, is_for_acquire: bool) -> (Node, usize) {
        assert!(std::ptr::addr_eq(self, &*core.code));
        let permit = core.permit();
        let is_given = seldom(given.is_some());
        // SAFETY: this is the pool's code, so its objects are of type `T`.
        let mut node = given.unwrap_or_else(|| unsafe { object::allocate(core, &self.create) });
        std::mem::forget(permit);
        let value = self.typed(Core::code_and_value(&mut node).1);
        let mut if_it_panics = Event::Unwanted;
        let prepare = AssertUnwindSafe(|| {
            self.reset.reset_new(value, is_given);
            let heap = self.heap_bytes(value);
            // Trimming leaves the room that a typical object has. A group is given all its objects.
            let is_typical = || !is_given || core.central.group.is_some();
            if seldom(heap > core.initial_heap.load(Relaxed)) && is_typical() {
                core.initial_heap.fetch_max(heap, Relaxed);
            }
            if is_for_acquire {
                core.count(Event::Missed);
                if_it_panics = Event::Discarded;
                self.hooks.on_acquire.iter().for_each(|hook| hook(value));
            }
            heap
        });
        match catch_unwind(prepare) {
            Ok(heap) => (node, heap),
            Err(payload) => object::destroy_and_resume(node, if_it_panics, payload),
        }
    }

    #[cfg(feature = "serde-impls")]
    fn recreate(&self, value: Value<'_>) {
        let mut old = std::mem::replace(self.typed(value), (self.create)());
        Panics::finish(|panics| {
            self.hooks.run_on_destroy(&mut old, panics);
            panics.catch(|| drop(old));
        });
    }

    fn check_out(&self, value: Value<'_>) -> bool {
        let value = self.typed(value);
        let is_valid = self.hooks.validate.iter().all(|test| test(value));
        if is_valid {
            self.hooks.on_acquire.iter().for_each(|hook| hook(value));
        }
        is_valid
    }

    fn check_in(&self, value: Value<'_>, may_stay: bool) -> Result<Usage, Event> {
        self.run_release(self.typed(value), may_stay)
    }

    fn trim(&self, value: Value<'_>, initial_heap: usize) -> usize {
        let value = self.typed(value);
        self.reset.trim(value, initial_heap);
        self.heap_bytes(value)
    }
}
