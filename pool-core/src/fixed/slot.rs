//! The place of one object, and its creation and reset.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

use crate::clear::Fresh;
use crate::clear::seen::Seen;
use crate::clear::shape::{Shape, mix};

/// All zeros are a vacant slot. On a 64-bit target, neighbours share no cache line, as two threads may be using them.
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
pub struct Slot<T>(pub UnsafeCell<Content<T>>);

/// An `Option` whose `None` is known to be zeros, so that a `static` pool takes no room in the program's file.
pub struct Content<T> {
    /// Whether `value` is initialised.
    is_live: bool,
    value: MaybeUninit<T>,
}

/// What a reset cannot undo, such as the lengths of boxed slices, as a pool's new objects have had it.
pub type NewShapes = Seen<2>;

fn hash(shape: Shape) -> usize {
    mix(shape.lengths(), shape.empty_parts())
}

impl<T> Slot<T> {
    pub const fn vacant() -> Self {
        let (is_live, value) = (false, MaybeUninit::uninit());
        Self(UnsafeCell::new(Content { is_live, value }))
    }

    /// It is initialised while a guard has the slot.
    #[inline(always)]
    pub fn value(&self) -> *mut T {
        // SAFETY: the pointer is to our own content, and this only computes the address of a field.
        unsafe { &raw mut (*self.0.get()).value }.cast()
    }
}

impl<T: Fresh> Content<T> {
    /// Creates the object unless there is one. If that panics, there is none.
    #[inline(always)]
    pub fn fill(&mut self, shapes: &NewShapes) {
        if !self.is_live {
            self.create(shapes);
        }
    }

    #[cold]
    #[inline(never)]
    fn create(&mut self, shapes: &NewShapes) {
        self.value.write(T::fresh());
        self.is_live = true;
        self.clear().inspect(|&shape| shapes.insert(hash(shape)));
    }

    /// Makes the object like a new one. If that panics, there is none.
    #[inline(always)]
    pub fn reset(&mut self, shapes: &NewShapes) {
        // If new objects differ among themselves, no user can be counting on one shape.
        let is_like_new = |shape| shapes.contains(hash(shape)) || shapes.is_full();
        if self
            .clear()
            .is_some_and(|it| it.is_locked() || it != Shape::NONE && !is_like_new(it))
        {
            self.vacate();
            self.create(shapes);
        }
    }

    /// Returns the object's shape afterwards, if there is an object.
    #[inline(always)]
    fn clear(&mut self) -> Option<Shape> {
        struct Unwinding<'a, T>(&'a mut Content<T>);

        impl<T> Drop for Unwinding<'_, T> {
            fn drop(&mut self) {
                self.0.vacate();
            }
        }

        let content = self.is_live.then(|| Unwinding(self))?;
        // SAFETY: the value is live.
        let value = unsafe { content.0.value.assume_init_mut() };
        value.clear();
        let shape = value.__shape();
        core::mem::forget(content);
        Some(shape)
    }
}

impl<T> Content<T> {
    fn vacate(&mut self) {
        if core::mem::take(&mut self.is_live) {
            // SAFETY: the value was live, and is no longer marked so, even if its destructor panics.
            unsafe { self.value.assume_init_drop() };
        }
    }
}

impl<T> Drop for Content<T> {
    fn drop(&mut self) {
        self.vacate();
    }
}
