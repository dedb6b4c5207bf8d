//! What is compiled for each pool's type: the warm path of a release, creation, destruction, and the calls of its hooks.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::core::{Core, Destroy, UserCode, Value};
use super::create::Reservation;
use super::object::{self, Block, value_of};
use super::release::{Outcome, dispose, finish_push, finish_release};
pub use crate::engine::local::favourites::Favourite;
use crate::engine::local::nesting::{self, Disposal};
use crate::engine::node::header::Node;
use crate::engine::policy::stats::Event;
use crate::engine::policy::trim::Usage;
use crate::engine::sys::seldom;
use crate::engine::sys::unwind::Panics;

/// What every release does to an object that may be kept.
pub trait Reset<T>: Send + Sync + 'static {
    /// Returns the heap bytes that the value's contents filled. An error says what to count the value as, if it cannot be
    /// made like a new one.
    fn reset(&self, value: &mut T) -> Result<usize, Event>;

    /// The first reset of an object. One that `is_given` is not from the pool's factory.
    fn reset_new(&self, value: &mut T, _is_given: bool) {
        let _ = self.reset(value);
    }

    /// Frees the room in a value, beyond what a new one of `initial_heap` bytes could have.
    fn trim(&self, _value: &mut T, _initial_heap: usize) {}

    #[inline(always)]
    fn heap_bytes(&self, _value: &mut T) -> usize {
        0
    }

    #[inline(always)]
    fn favourite(&self) -> Favourite
    where
        T: 'static,
    {
        Favourite::of::<T>(0)
    }
}

/// A reset that the user wrote, for a type that the pool cannot measure.
impl<T, F: Fn(&mut T) + Send + Sync + 'static> Reset<T> for F {
    #[inline(always)]
    fn reset(&self, value: &mut T) -> Result<usize, Event> {
        self(value);
        Ok(0)
    }
}

/// The warm path of a release: the reset, inlined, and a push.
///
/// # Safety
///
/// The code of the node's pool is a `Hooks<T, R, F>`.
unsafe fn release<T: 'static, R: Reset<T>, F, const HAS_HOOKS: bool>(node: Node) {
    if nesting::is_too_deep() {
        return nesting::defer(node, Disposal::Recycle);
    }
    // SAFETY: the caller vouches for the types. The node is ours, so its value is too, and it keeps the pool allocated.
    // Neither reference is used once the node has been given away.
    let (hooks, value) = unsafe {
        let hooks = &*(&raw const *Core::of(&node).code).cast::<Hooks<T, R, F>>();
        (hooks, &mut *value_of::<T>(node.as_ptr()))
    };
    let favourite = hooks.reset.favourite();
    // The call is through a pointer, which keeps rustc from inlining it before LLVM has learnt from the `&mut` that the
    // value is not the nesting state. LLVM can then drop the counting of depth from a reset that releases nothing.
    let reset: fn(_, &mut T) -> (Outcome, bool) = reset_nested::<T, R, F, HAS_HOOKS>;
    let (outcome, has_deferred) = reset(hooks, value);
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
    hooks: &Hooks<T, R, F>,
    value: &mut T,
) -> (Outcome, bool) {
    let work = AssertUnwindSafe(|| match HAS_HOOKS {
        true => hooks.run_release(value, true),
        false => (hooks.reset.reset(value)).map(|used| Usage {
            used,
            heap: hooks.reset.heap_bytes(value),
        }),
    });
    nesting::one_level_deeper(|| catch_unwind(work))
}

/// Counts the `event` if there is one, runs `on_destroy`, drops the value and frees its block, whichever of them panics.
/// Then it passes on the first panic. It is not a method, as the pool may end during the call.
///
/// # Safety
///
/// The code of the node's pool is a `Hooks<T, R, F>`.
unsafe fn destroy<T: 'static, R: Reset<T>, F>(
    node: Node,
    event: Option<Event>,
    frees_permit: bool,
) {
    let free = |core: &Core, mut node: Node, panics: &mut Panics| {
        // SAFETY: the caller vouches for the type.
        let hooks = unsafe { &*(&raw const *core.code).cast::<Hooks<T, R, F>>() };
        if let Some(event) = event {
            core.count(event);
        }
        if seldom(!hooks.optional.on_destroy.is_empty()) {
            hooks.on_destroy(hooks.typed(Core::code_and_value(&mut node).1), panics);
        }
        // SAFETY: so the value is a `T`. It is ours, and the block does not touch it again.
        panics.catch(|| unsafe { Block::<T>::of(node).value.assume_init_drop() });
    };
    // SAFETY: `free` frees the node.
    nesting::nested(dispose, |panics| unsafe {
        object::retire(node, frees_permit, panics, free)
    });
}

type Hook<T> = Box<dyn Fn(&mut T) + Send + Sync>;
type Question<T, Answer> = Box<dyn Fn(&T) -> Answer + Send + Sync>;

/// Hooks of one kind run in the order in which they were given.
pub struct OptionalHooks<T> {
    pub validate: Vec<Question<T, bool>>,
    pub on_acquire: Vec<Hook<T>>,
    pub on_release: Vec<Hook<T>>,
    pub keep_if: Vec<Question<T, bool>>,
    pub on_destroy: Vec<Hook<T>>,
    /// Takes the place of the reset's `heap_bytes`.
    pub measure: Option<Question<T, usize>>,
}

impl<T> OptionalHooks<T> {
    pub(super) fn affect_release(&self) -> bool {
        self.on_release.len() + self.keep_if.len() > 0 || self.measure.is_some()
    }
}

/// A pool's code, the two routines that are compiled for it, and the favourite that they use.
pub(super) type Compiled = (Box<dyn UserCode>, unsafe fn(Node), Destroy, Favourite);

pub(super) fn compile<T: 'static, R: Reset<T>, F: Fn() -> T + Send + Sync + 'static>(
    create: F,
    reset: R,
    optional: OptionalHooks<T>,
) -> Compiled {
    let release = match optional.affect_release() {
        true => release::<T, R, F, true>,
        false => release::<T, R, F, false>,
    };
    let favourite = reset.favourite();
    let hooks = Hooks {
        create,
        reset,
        optional,
    };
    (Box::new(hooks), release, destroy::<T, R, F>, favourite)
}

struct Hooks<T, R, F> {
    create: F,
    reset: R,
    optional: OptionalHooks<T>,
}

impl<T: 'static, R: Reset<T>, F> Hooks<T, R, F> {
    #[inline]
    fn assert_is_code_of(&self, core: &Core) {
        assert!(std::ptr::addr_eq(self, &raw const *core.code));
    }

    #[inline]
    fn typed<'a>(&self, value: Value<'a>) -> &'a mut T {
        self.assert_is_code_of(value.core);
        // SAFETY: these hooks are the code of the value's pool, so it is a `T`. A `Value` borrows it exclusively.
        unsafe { &mut *value_of(value.header) }
    }

    #[inline(always)]
    fn run_release(&self, value: &mut T, may_stay: bool) -> Result<Usage, Event> {
        self.optional.on_release.iter().for_each(|hook| hook(value));
        if !may_stay {
            return Err(Event::Discarded);
        } else if !self.optional.keep_if.iter().all(|test| test(value)) {
            return Err(Event::Rejected);
        }
        let (used, heap) = (self.reset.reset(value)?, self.heap_bytes(value));
        Ok(Usage { used, heap })
    }

    fn on_destroy(&self, value: &mut T, panics: &mut Panics) {
        for hook in &self.optional.on_destroy {
            panics.catch(|| hook(value));
        }
    }

    #[inline]
    fn heap_bytes(&self, value: &mut T) -> usize {
        match &self.optional.measure {
            Some(measure) => measure(value),
            None => self.reset.heap_bytes(value),
        }
    }
}

impl<T: 'static, R: Reset<T>, F: Fn() -> T> UserCode for Hooks<T, R, F> {
    fn create(&self, core: &Core, given: Option<Node>, is_for_acquire: bool) -> (Node, usize) {
        self.assert_is_code_of(core);
        let permit = Reservation(core);
        let is_given = seldom(given.is_some());
        // SAFETY: these hooks are the pool's code, so its objects are of type `T`.
        let mut node = given.unwrap_or_else(|| unsafe { object::allocate(core, &self.create) });
        std::mem::forget(permit);
        let value = self.typed(Core::code_and_value(&mut node).1);
        let first_reset = AssertUnwindSafe(|| {
            self.reset.reset_new(value, is_given);
            self.heap_bytes(value)
        });
        let heap = match catch_unwind(first_reset) {
            Ok(heap) => heap,
            Err(payload) => {
                Panics::default().catch(|| object::destroy(node, Some(Event::Unused), true));
                resume_unwind(payload)
            }
        };
        // Trimming leaves the room that a typical object has. A group is given all its objects.
        let is_typical = || !is_given || core.central.group.is_some();
        if seldom(heap > core.initial_heap.load(Relaxed)) && is_typical() {
            core.initial_heap.fetch_max(heap, Relaxed);
        }
        // Most misses have no hook to run, and are counted here with no call.
        let try_to_count = || self.reset.favourite().count(core.id(), Event::Missed);
        if is_for_acquire && (core.has_acquire_hooks || !try_to_count()) {
            node = core.hand_out_new(node);
        }
        (node, heap)
    }

    #[cfg(feature = "serde-impls")]
    fn recreate(&self, value: Value<'_>) {
        let old = &mut std::mem::replace(self.typed(value), (self.create)());
        Panics::finish(|panics| self.on_destroy(old, panics));
    }

    fn check_out(&self, value: Value<'_>, was_idle: bool) -> bool {
        let value = self.typed(value);
        let is_valid = !was_idle || self.optional.validate.iter().all(|test| test(value));
        if is_valid {
            self.optional.on_acquire.iter().for_each(|hook| hook(value));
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
