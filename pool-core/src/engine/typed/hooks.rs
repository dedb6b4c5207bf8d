//! The user's code in a pool: its reset, and its optional hooks.

pub use crate::engine::local::favourites::Favourite;
use crate::engine::policy::stats::Event;
use crate::engine::sys::unwind::Panics;

/// What every release does to an object that may be kept.
pub trait Reset<T>: Send + Sync + 'static {
    /// Returns the heap bytes that the value's contents filled. An error says what to count the value as, if it cannot
    /// be made like a new one.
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

    pub(super) fn run_on_destroy(&self, value: &mut T, panics: &mut Panics) {
        for hook in &self.on_destroy {
            panics.catch(|| hook(value));
        }
    }
}
