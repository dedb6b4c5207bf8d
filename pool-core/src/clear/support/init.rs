//! Noticing that what `#[pool(init)]` made has gone, as after `mem::take`.

use crate::clear::seen::Seen;
use crate::clear::shape::{Shape, mix};

/// What a field's `init` has been seen to make. The derive has one in a `static` for each such field, since the object
/// has no place for it. The instantiations of a generic type share it, each under its own `key`.
///
/// More entries would serve more instantiations at once. Too few cost only time: `init` then runs when it need not.
pub struct InitRecord(Seen<32>);

/// What a reset in place keeps of a field.
#[derive(Clone, Copy)]
pub struct Outline {
    shape: Shape,
    has_heap: bool,
}

impl Outline {
    /// That of a field of type `T`.
    #[inline]
    pub fn of<T: ?Sized>(shape: Shape, heap_bytes: usize) -> Self {
        Self {
            shape,
            // A type with no destructor has no heap to lose.
            has_heap: heap_bytes > 0 || !core::mem::needs_drop::<T>(),
        }
    }

    /// For a field that `with` resets. The record is shared by all pools, so each checks this against its own objects.
    #[inline]
    pub fn into_shape(self) -> Shape {
        Shape::of_parts([self.shape, Shape::empty_if(!self.has_heap)])
    }

    #[inline]
    fn hash(self, key: usize) -> usize {
        mix(mix(key, self.shape.lengths()), self.has_heap.into())
    }
}

impl InitRecord {
    /// An empty record.
    #[allow(clippy::new_without_default, reason = "only ever a static")]
    pub const fn new() -> Self {
        Self(Seen::new())
    }

    /// Notes the outline of a new field.
    #[inline]
    pub fn note(&self, key: usize, made: Outline) {
        self.0.insert(made.hash(key));
    }

    /// Whether the field must be made again.
    #[inline]
    pub fn is_gone(&self, key: usize, found: Outline) -> bool {
        let is_known = |outline: Outline| self.0.contains(outline.hash(key));
        let other_heap = Outline {
            has_heap: !found.has_heap,
            ..found
        };
        if found.shape.is_locked() {
            true
        } else if found.has_heap {
            // A buffer that a use has grown is welcome. Other lengths are not.
            found.shape.lengths() != 0 && !is_known(found) && !is_known(other_heap)
        } else {
            !is_known(found) && (found.shape.lengths() != 0 || is_known(other_heap))
        }
    }
}

/// Runs `remake` out of line, so that its temporaries take no room in the frame of every reset.
#[cold]
#[inline(never)]
pub fn rarely(remake: impl FnOnce()) {
    remake();
}
