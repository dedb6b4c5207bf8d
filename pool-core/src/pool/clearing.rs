//! The reset of a pool whose objects have `Clear`.

use crate::clear::Clear;
use crate::clear::seen::Seen;
use crate::clear::shape::Shape;
use crate::clear::start::Source;
use crate::engine::typed::hooks::Reset;

/// Resets by [`Clear`], and refuses an object that this cannot make like a new one.
pub(crate) struct Clearing {
    /// The lengths that the boxed slices of new objects have had. A pool's objects are alike, so a few entries do.
    shapes: Seen<2>,
}

impl Clearing {
    pub fn new() -> Self {
        Self {
            shapes: Seen::new(),
        }
    }
}

impl<T: Clear> Reset<T> for Clearing {
    fn reset_new(&self, value: &mut T, is_from_user: bool) {
        if is_from_user {
            value.__start(Source::Factory).assert_kept(Source::Factory);
        }
        value.clear();
        let shape = value.__shape();
        if shape != Shape::NONE {
            self.shapes.insert(shape.lengths());
        }
    }

    #[inline(always)]
    fn reset(&self, value: &mut T) -> bool {
        value.clear();
        let shape = value.__shape();
        shape == Shape::NONE || !shape.is_locked() && self.shapes.contains(shape.lengths())
    }

    #[inline(always)]
    fn heap_bytes(&self, value: &mut T) -> usize {
        value.__measure()
    }
}
