//! What trimming and decay ask of a value. Not public API.

use super::seen::type_key;

/// The room that trimming leaves in each buffer.
#[derive(Clone, Copy)]
pub struct Keep {
    /// The heap of a whole new object. No buffer that creation has made is larger.
    initial_heap: usize,
    /// Whether creation may have given this part of the object any room.
    applies: bool,
}

impl Keep {
    /// No room at all.
    pub const NOTHING: Self = Self::new(0, false);

    /// A user's factory may have given room to any part. `Fresh` gives it only where an attribute says so.
    pub const fn new(initial_heap: usize, is_from_factory: bool) -> Self {
        Self {
            initial_heap,
            applies: is_from_factory,
        }
    }

    /// For a field with `capacity`, `init` or a `prototype`.
    #[must_use]
    pub fn as_created(self) -> Self {
        Self::new(self.initial_heap, true)
    }

    /// For each of `parts` equal parts of a whole that itself takes `own_bytes`.
    #[must_use]
    pub fn shared_by(self, parts: usize, own_bytes: usize) -> Self {
        Self::new(
            self.initial_heap.saturating_sub(own_bytes) / parts.max(1),
            self.applies,
        )
    }

    /// In bytes.
    pub fn bytes(self) -> usize {
        if self.applies { self.initial_heap } else { 0 }
    }

    /// In elements of a buffer.
    pub fn elements<T>(self) -> usize {
        self.bytes() / size_of::<T>().max(1)
    }
}

/// The derived types that are being asked whether they are plain, so that asking a recursive one ends.
pub struct Asking<'a>(Option<(usize, &'a Asking<'a>)>);

impl Asking<'_> {
    /// The start of the question.
    pub const NONE: Asking<'static> = Asking(None);

    /// What `ask` says about the parts of `T`. If those are being asked already, they have nothing to add.
    pub fn about<T: ?Sized>(&self, ask: impl FnOnce(&Asking<'_>) -> bool) -> bool {
        let key = type_key::<T>();
        let mut outer = core::iter::successors(self.0, |(_, outer)| outer.0);
        outer.any(|(asked, _)| asked == key) || ask(&Asking(Some((key, self))))
    }
}
