//! Keeps `derive(Poolable)` on a type that is not `Send` to one error.
//!
//! The derive's statics would each fail for such a type, in words about this crate's internals. So
//! they are written for a stand-in, which is the type itself whenever it is `Send`.

use super::slot::PoolSlot;
use crate::clear::support::stub;

/// Picks the type that a derive's statics are written for. `SEND` says whether `Self` is `Send`.
pub trait StandIn<const SEND: bool>: Sized + 'static {
    /// `Self`, or any `Poolable` type.
    type Type;

    /// The slot of `Self`, given that of the stand-in.
    fn own_slot(slot: &'static PoolSlot<Self::Type>) -> &'static PoolSlot<Self>;
}

impl<T: 'static> StandIn<true> for T {
    type Type = T;

    #[inline]
    fn own_slot(slot: &'static PoolSlot<T>) -> &'static PoolSlot<T> {
        slot
    }
}

impl<T: 'static> StandIn<false> for T {
    type Type = String;

    fn own_slot(_: &'static PoolSlot<String>) -> &'static PoolSlot<T> {
        stub()
    }
}
