//! Resetting and creating values.

mod arrays;
mod capacity;
mod cells;
#[cfg(feature = "alloc")]
mod collections;
mod compound;
pub mod container;
#[cfg(feature = "std")]
mod cursor;
#[cfg(feature = "std")]
mod hash_tables;
mod large_array;
#[cfg(feature = "std")]
mod locks;
mod outside;
#[cfg(feature = "alloc")]
mod pointers;
pub mod refill;
pub mod room;
mod scalars;
pub mod seen;
pub mod shape;
pub mod start;
pub mod support;
#[cfg(any(feature = "std", feature = "hashbrown-0_17", feature = "indexmap-2"))]
mod table_layout;
#[cfg(feature = "alloc")]
mod text;

pub use capacity::Capacity;
use room::{Asking, Keep};
use shape::Shape;
use start::{Source, Start};

/// A value that can return to its fresh state and keep its heap capacity.
///
/// Prefer deriving it: a derived reset cannot forget a field.
///
/// | Types | After `clear` |
/// |---|---|
/// | numbers, `bool`, `char`, `Duration`, atomics | zero, `false` or null |
/// | strings, paths and collections | empty, with the same buffer and hasher |
/// | `Cow` | owned and empty, with the same buffer |
/// | `Range`, `Cursor` | `0..0`; at position 0, with the content cleared |
/// | `Option`, `OnceCell`, `OnceLock`, `Weak`, `Box<str>` | empty; the content is dropped |
/// | `Box`, `Cell`, `RefCell`, `UnsafeCell`, `Wrapping`, `Saturating` | the content is cleared in place |
/// | `Mutex`, `RwLock` | the same, and no longer poisoned |
/// | slices, arrays and tuples | each element is cleared in place |
///
/// A boxed slice keeps its length, and a lock whose guard was forgotten stays locked. A pool notices both, and does not
/// hand out an object that differs from a new one in that way.
///
/// `Rc`, `Arc`, references and the guards do not implement it, as clearing one could mean either
/// letting go of the target or emptying it.
///
/// # Examples
///
/// ```
/// use pool_core::Clear;
///
/// struct Histogram {
///     buckets: Vec<u64>,
/// }
///
/// impl Clear for Histogram {
///     fn clear(&mut self) {
///         self.buckets.fill(0);
///     }
///
///     fn heap_bytes(&self) -> usize {
///         self.buckets.heap_bytes()
///     }
/// }
///
/// let mut histogram = Histogram { buckets: vec![3, 1, 4] };
/// histogram.clear();
/// assert_eq!(histogram.buckets, [0, 0, 0]);
/// assert_eq!(histogram.heap_bytes(), 24);
/// ```
#[diagnostic::on_unimplemented(
    note = "a type of your own gets `Clear` from `#[derive(Clear)]` or `#[derive(Poolable)]`",
    note = "a field of a derived type can do without it: `#[pool(default)]`, \
            `#[pool(value = ...)]`, `#[pool(with = ...)]` or `#[pool(skip)]`"
)]
pub trait Clear {
    /// Returns to the fresh state, keeping heap capacity.
    fn clear(&mut self);

    /// An estimate of the heap capacity that this value keeps through [`clear`](Self::clear), in
    /// bytes.
    ///
    /// A `Vec<String>` counts its own buffer and not the strings, which `clear` drops. What cannot
    /// be reached without waiting counts as 0: the content of a `Cell`, of a held lock, or of a
    /// `RefCell` that is borrowed mutably. A pool does count those, in derived and standard types.
    #[inline]
    fn heap_bytes(&self) -> usize {
        0
    }

    // Not public API. What a pool calls: with the only reference, it sees into cells and takes no lock.
    #[doc(hidden)]
    #[inline]
    fn __measure(&mut self) -> usize {
        self.heap_bytes()
    }

    // Not public API. The part of the heap that the content fills.
    #[doc(hidden)]
    #[inline]
    fn __used(&mut self) -> usize {
        0
    }

    // Not public API. `__used` and then `clear`, which nested data does in one pass.
    #[doc(hidden)]
    #[inline]
    fn __reset(&mut self) -> usize {
        let used = self.__used();
        self.clear();
        used
    }

    // Not public API. Frees spares, and the room that the content does not fill.
    #[doc(hidden)]
    #[inline]
    fn __trim(&mut self, _keep: Keep) {}

    // Not public API. Whether a cleared value has nothing but memory to lose.
    #[doc(hidden)]
    fn __is_plain(_asking: &Asking<'_>) -> bool
    where
        Self: Sized,
    {
        false
    }

    // Not public API. Whether `clear` would change this value, which is new.
    #[doc(hidden)]
    #[inline]
    fn __start(&mut self, _source: Source) -> Start {
        Start::Unknown
    }

    // Not public API. What `clear` leaves as it finds it.
    #[doc(hidden)]
    #[inline]
    fn __shape(&mut self) -> Shape {
        Shape::NONE
    }

    // Not public API. A `clone_from` that keeps the buffers in a tuple, as the standard one does not. Returns false if
    // the type has no such copy.
    #[doc(hidden)]
    #[inline]
    fn __try_copy(&mut self, _model: &Self) -> bool
    where
        Self: Sized,
    {
        false
    }

    // Not public API. Readies each field to be deserialized in place. Returns false if that cannot be done field by field.
    #[doc(hidden)]
    #[inline]
    fn __prepare_fields(&mut self) -> bool {
        false
    }
}

/// A value that can be created in the state that [`Clear::clear`] leaves.
///
/// It differs from [`Default`] in that promise: a default may be any useful value, while a fresh
/// value is one that a recycled value cannot be told from. So `Box<[T]>`, which keeps its length
/// when cleared, has no fresh value.
///
/// A derived `fresh` leaves a field with `#[pool(init)]` or `#[pool(with)]` as it was created. A
/// pool clears each new object; without one, call `clear` before the first use of such a type.
///
/// # Examples
///
/// ```
/// use pool_core::{Clear, Fresh};
///
/// let mut used = (7_u32, String::from("text"), [true; 100]);
/// used.clear();
/// assert_eq!(used, Fresh::fresh());
/// ```
#[diagnostic::on_unimplemented(
    note = "`#[derive(Clear)]` implements `Fresh` only if every field can be created; \
            `#[pool(init = ...)]` on a field says how"
)]
pub trait Fresh: Clear + Sized {
    /// Creates a fresh value.
    fn fresh() -> Self;

    // Not public API. Lets scalars write an array as a repeat expression, which needs no temporary.
    #[doc(hidden)]
    #[inline]
    fn __fresh_array<const N: usize>() -> [Self; N] {
        large_array::repeat_with(Self::fresh)
    }
}

/// The size of a buffer with room for `capacity` values of `T`. It exists, so this cannot overflow.
#[cfg(feature = "alloc")]
#[inline]
fn buffer_bytes<T>(capacity: usize) -> usize {
    capacity.wrapping_mul(size_of::<T>())
}

/// Adds up sizes. Estimates come from any impl, so the sum saturates.
#[inline]
pub fn total_bytes(parts: impl IntoIterator<Item = usize>) -> usize {
    parts.into_iter().fold(0, usize::saturating_add)
}
