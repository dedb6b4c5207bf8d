//! `Deserialize` for `ReuseVec`. The input's size hint is not used: a warm vector has its room, and a false hint would
//! stay in the pool.

use std::fmt;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::fill::fill;
use crate::clear::Fresh;
use crate::reuse_vec::ReuseVec;

/// A sequence. In place, it fills the spares before it creates elements.
impl<'de, T: Fresh + Deserialize<'de>> Deserialize<'de> for ReuseVec<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut vector = Self::new();
        deserializer.deserialize_seq(Filler::<T, false>(&mut vector))?;
        Ok(vector)
    }

    #[inline]
    fn deserialize_in_place<D: Deserializer<'de>>(
        deserializer: D,
        place: &mut Self,
    ) -> Result<(), D::Error> {
        place.clear();
        deserializer.deserialize_seq(Filler::<T, true>(place))
    }
}

/// Appends a whole sequence as a visitor, and one element as a seed.
struct Filler<'a, T, const IN_PLACE: bool>(&'a mut ReuseVec<T>);

impl<'de, T: Fresh + Deserialize<'de>, const IN_PLACE: bool> Visitor<'de>
    for Filler<'_, T, IN_PLACE>
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while elements
            .next_element_seed(Filler::<T, IN_PLACE>(self.0))?
            .is_some()
        {}
        Ok(())
    }
}

impl<'de, T: Fresh + Deserialize<'de>, const IN_PLACE: bool> DeserializeSeed<'de>
    for Filler<'_, T, IN_PLACE>
{
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if IN_PLACE {
            return fill(deserializer, self.0.push_fresh());
        }
        self.0.push(T::deserialize(deserializer)?);
        Ok(())
    }
}
