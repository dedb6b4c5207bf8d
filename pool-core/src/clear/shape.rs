//! What a reset in place cannot undo. Not public API.

/// The state that `Clear::clear` leaves as it finds it: the length of each boxed slice, and any lock or `RefCell` whose
/// guard was forgotten. A value whose shape is not a new one's must be made again.
///
/// For most types it is the constant [`NONE`](Self::NONE), so checking it costs nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    /// A hash of the lengths. Zero if there are none.
    lengths: usize,
    /// How many slices have no element, and how many `with` fields have none of the heap that `init` may have given.
    empty_parts: usize,
    is_locked: bool,
}

impl Shape {
    /// The value has no slice, and nothing in it is locked.
    pub const NONE: Self = Self::locked_if(false);

    /// That of a lock, without its content.
    #[inline]
    pub const fn locked_if(is_locked: bool) -> Self {
        Self {
            lengths: 0,
            empty_parts: 0,
            is_locked,
        }
    }

    /// That of a slice, without its elements.
    #[inline]
    pub fn of_length(len: usize) -> Self {
        Self {
            lengths: len.wrapping_add(1),
            ..Self::empty_if(len == 0)
        }
    }

    /// That of a buffer which may have been taken.
    #[inline]
    pub fn empty_if(is_empty: bool) -> Self {
        Self {
            empty_parts: is_empty.into(),
            ..Self::NONE
        }
    }

    /// That of a whole with these parts.
    #[inline]
    pub fn of_parts(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::NONE, |whole, part| Self {
            lengths: mix(whole.lengths, part.lengths),
            empty_parts: whole.empty_parts + part.empty_parts,
            is_locked: whole.is_locked | part.is_locked,
        })
    }

    /// Whether a guard of a lock or a `RefCell` in the value was forgotten.
    #[inline]
    pub fn is_locked(self) -> bool {
        self.is_locked
    }

    /// More than a new value has means that a use has taken something.
    #[inline]
    pub fn empty_parts(self) -> usize {
        self.empty_parts
    }

    /// Equal for equal lengths, and zero if there are none.
    #[inline]
    pub fn lengths(self) -> usize {
        self.lengths
    }
}

/// Adds `next` to a hash. Zeros give zero, so the compiler can drop a loop over parts that have no shape.
#[inline]
pub fn mix(hash: usize, next: usize) -> usize {
    // 2^64 divided by the golden ratio.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash.rotate_left(5) ^ next).wrapping_mul(SPREAD as usize)
}
