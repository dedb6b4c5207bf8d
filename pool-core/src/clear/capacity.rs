//! Growing and shrinking a container's buffer.

/// A container whose room can be set, as `#[pool(capacity = n)]` and `#[pool(max_capacity = n)]`
/// do.
///
/// Room is counted in the container's own unit: elements for a `Vec`, bytes for a `String`. Neither
/// method changes the content. A `Box`, cell or lock passes both on to the container inside it.
///
/// # Examples
///
/// ```
/// use pool_core::{Capacity, Clear, Fresh};
///
/// #[derive(Clear)]
/// struct Points {
///     xs: Vec<f32>,
///     ys: Vec<f32>,
/// }
///
/// impl Capacity for Points {
///     fn grow_to(&mut self, capacity: usize) {
///         self.xs.grow_to(capacity);
///         self.ys.grow_to(capacity);
///     }
///
///     fn shrink_to(&mut self, capacity: usize) {
///         self.xs.shrink_to(capacity);
///         self.ys.shrink_to(capacity);
///     }
/// }
///
/// #[derive(Clear)]
/// struct Outline {
///     #[pool(capacity = 64, max_capacity = 1024)]
///     points: Points,
/// }
///
/// assert!(Outline::fresh().points.ys.capacity() >= 64);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no capacity to set",
    label = "`capacity` and `max_capacity` need a container such as `Vec`, `String` or `HashMap`",
    note = "remove the option, or implement `pool_core::Capacity` for the type"
)]
pub trait Capacity {
    /// Makes room for at least `capacity` elements in all. Does nothing if there is that much.
    ///
    /// This runs at creation, and again after a reset that finds the room gone. For an impl of your own, that means
    /// no [`heap_bytes`](crate::Clear::heap_bytes) at all.
    ///
    /// # Panics
    ///
    /// If the container cannot be that large.
    fn grow_to(&mut self, capacity: usize);

    /// Gives up the room beyond `capacity` elements, as far as the content and the container's
    /// layout allow. A hash table, for one, rounds up to its next size.
    ///
    /// This runs at every reset, so it should be cheap, and must not allocate, when there is
    /// nothing to give up.
    fn shrink_to(&mut self, capacity: usize);

    // Not public API. Whether `grow_to` is known to cost nothing when there is the room, and so may run at every reset.
    #[doc(hidden)]
    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        false
    }

    // Not public API. `Clear::__trim` for a hash table, which cannot shrink without the bounds that it has here.
    #[doc(hidden)]
    #[inline]
    fn __trim_table(&mut self, _keep: super::room::Keep) {}
}
