//! Parsing into one recycled value.

use serde::{Deserialize, Deserializer};

use super::blank::prepare;
use super::lending::{Lending, is_bincode};
use crate::clear::Clear;

/// Makes `object` equal to what `T::deserialize` would give, in its own buffers where serde can.
#[inline]
pub(super) fn fill<'de, T: Clear + Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    object: &mut T,
) -> Result<(), D::Error> {
    if !prepare(object) {
        T::deserialize(deserializer).map(|parsed| *object = parsed)
    } else if is_bincode::<D>() {
        T::deserialize_in_place(Lending(deserializer), object)
    } else {
        T::deserialize_in_place(deserializer, object)
    }
}
