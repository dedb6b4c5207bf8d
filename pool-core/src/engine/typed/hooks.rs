//! The user's code for one pool.

use std::any::Any;

pub use crate::engine::local::favourites::Place;
use crate::engine::node::header::Node;

pub type Hook<T> = Box<dyn Fn(&mut T) + Send + Sync>;
pub type Question<T, Answer> = Box<dyn Fn(&T) -> Answer + Send + Sync>;

/// What every release does to an object that may be kept. It is `Any` so that a routine can be made for its type.
pub trait Reset<T>: Any + Send + Sync {
    /// Returns false if the value cannot be made like a new one, and so must be destroyed.
    fn reset(&self, value: &mut T) -> bool;

    /// The first reset of an object. `is_from_user` says that a closure of the user's made it.
    fn reset_new(&self, value: &mut T, _is_from_user: bool) {
        self.reset(value);
    }

    fn heap_bytes(&self, value: &mut T) -> usize;

    /// A `keep_if` that is inlined.
    #[inline(always)]
    fn keeps(&self, _value: &T) -> bool {
        true
    }

    #[inline(always)]
    fn place(&self) -> Place
    where
        T: 'static,
    {
        Place::of::<T>(0)
    }

    /// The same, for a reset that can tell it sooner from an object that it keeps.
    #[inline(always)]
    fn place_of(&self, _value: &T) -> Place
    where
        T: 'static,
    {
        self.place()
    }
}

/// A reset that the user wrote, for a type that the pool cannot measure.
pub struct Unmeasured<R>(pub R);

impl<T, R: Fn(&mut T) + Send + Sync + 'static> Reset<T> for Unmeasured<R> {
    #[inline(always)]
    fn reset(&self, value: &mut T) -> bool {
        self.0(value);
        true
    }

    #[inline(always)]
    fn heap_bytes(&self, _: &mut T) -> usize {
        0
    }
}

/// A pool's `validate` and `on_acquire`.
///
/// # Safety
///
/// `finish_acquire` returns a node that came from an `Object<T>`.
pub unsafe trait AtAcquire<T>: Send + Sync {
    fn is_valid(&self, value: &T) -> bool;

    fn on_acquire(&self, value: &mut T);

    /// Both in one call. Returns whether the value is valid.
    fn run(&self, value: &mut T) -> bool {
        self.is_valid(value)
            .then(|| self.on_acquire(value))
            .is_some()
    }

    /// All that is left of an acquire that has popped `node`, so that it can end with a jump. In place of an invalid
    /// object it acquires another, so the caller must have a handle to the pool.
    ///
    /// # Safety
    ///
    /// The node came from an `Object<T>`.
    unsafe fn finish_acquire(&self, node: Node) -> Node;
}

/// A hook that is `Any`, as a [`Reset`] is.
pub trait OnRelease<T>: Fn(&mut T) + Any + Send + Sync {}

impl<T, H: Fn(&mut T) + Any + Send + Sync> OnRelease<T> for H {}

/// Several hooks of one kind are joined into one.
pub struct Hooks<T> {
    pub at_acquire: Option<Box<dyn AtAcquire<T>>>,
    pub on_release: Option<Box<dyn OnRelease<T>>>,
    pub keep_if: Option<Question<T, bool>>,
    pub reset: Box<dyn Reset<T>>,
    /// Takes the place of the reset's `heap_bytes`.
    pub measure: Option<Question<T, usize>>,
    pub create: Box<dyn Fn() -> T + Send + Sync>,
    /// Not joined, as each runs even if another panics.
    pub on_destroy: Box<[Hook<T>]>,
}

impl<T: 'static> Hooks<T> {
    /// The user's part of a release, after `on_release`. Returns the object's heap bytes, unless `keep_if` refuses it.
    #[inline(always)]
    pub fn recycle(&self, reset: &(impl Reset<T> + ?Sized), value: &mut T) -> Option<usize> {
        if !reset.keeps(value) || self.keep_if.as_ref().is_some_and(|keep| !keep(value)) {
            return None;
        }
        reset.reset(value).then(|| self.heap_bytes(reset, value))
    }

    #[inline(always)]
    pub fn heap_bytes(&self, reset: &(impl Reset<T> + ?Sized), value: &mut T) -> usize {
        match &self.measure {
            Some(measure) => measure(value),
            None => reset.heap_bytes(value),
        }
    }
}
