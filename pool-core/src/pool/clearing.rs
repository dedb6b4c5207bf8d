//! The reset of a pool whose objects have `Clear`.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::clear::Clear;
use crate::clear::room::Keep;
use crate::clear::seen::Seen;
use crate::clear::shape::Shape;
use crate::clear::start::Source;
use crate::clear::support::rarely;
use crate::engine::policy::stats::Event;
use crate::engine::typed::hooks::Reset;

/// Resets by [`Clear`], and refuses an object that this cannot make like a new one.
pub(crate) struct Clearing {
    /// False if the factory is the type's own `Fresh::fresh`.
    has_users_factory: bool,
    /// The lengths that the boxed slices of new objects have had.
    lengths: Seen<2>,
    /// New objects have had more lengths than that, so the pool's users cannot be counting on any.
    lengths_vary: AtomicBool,
    /// The most empty parts that a new object has had.
    empty_parts: AtomicU32,
}

impl Clearing {
    pub fn new(has_users_factory: bool) -> Self {
        Self {
            has_users_factory,
            lengths: Seen::new(),
            lengths_vary: AtomicBool::new(false),
            empty_parts: AtomicU32::new(0),
        }
    }

    #[cold]
    fn note_new(&self, shape: Shape) {
        if !self.lengths.contains(shape.lengths()) {
            self.lengths_vary.store(self.lengths.is_full(), Relaxed);
            self.lengths.insert(shape.lengths());
        }
        if shape.empty_parts() > self.empty_parts.load(Relaxed) as usize {
            self.empty_parts
                .fetch_max(shape.empty_parts() as u32, Relaxed);
        }
    }

    /// A pool that has made nothing yet has only been given objects, and has none to compare them with.
    #[inline]
    fn is_like_new(&self, shape: Shape) -> bool {
        let has_lengths = self.lengths.contains(shape.lengths()) || self.lengths_vary.load(Relaxed);
        let has_parts = shape.empty_parts() <= self.empty_parts.load(Relaxed) as usize;
        !shape.is_locked() && (has_lengths && has_parts || self.lengths.is_empty())
    }
}

impl<T: Clear> Reset<T> for Clearing {
    #[inline]
    fn reset_new(&self, value: &mut T, is_given: bool) {
        if is_given || self.has_users_factory {
            rarely(|| value.__start(Source::Factory).assert_kept(Source::Factory));
        }
        value.clear();
        let shape = value.__shape();
        if shape != Shape::NONE || self.lengths.is_empty() {
            self.note_new(shape);
        }
    }

    #[inline(always)]
    fn reset(&self, value: &mut T) -> Result<usize, Event> {
        let used = value.__reset();
        let shape = value.__shape();
        match shape == Shape::NONE || self.is_like_new(shape) {
            true => Ok(used),
            false => Err(Event::Rejected),
        }
    }

    fn trim(&self, value: &mut T, initial_heap: usize) {
        value.__trim(Keep::new(initial_heap, self.has_users_factory));
    }

    #[inline(always)]
    fn heap_bytes(&self, value: &mut T) -> usize {
        value.__measure()
    }
}
