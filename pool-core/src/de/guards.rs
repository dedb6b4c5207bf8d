//! `Deserialize` for the guards.

use serde::{Deserialize, Deserializer};

use super::blank::is_blank;
use super::fill::fill;
use crate::guards::pooled::Pooled;
use crate::guards::shared::Shared;
use crate::poolable::Poolable;

/// serde reserves room for the length that the input claims. An object that a failed parse has grown beyond this much
/// heap is not kept. Less would let ordinary mistakes cost an object.
const BLOATED: usize = 16 << 10;

struct Failure<E> {
    error: E,
    is_bloated: bool,
}

#[inline]
fn fill_and_measure<'de, T: Poolable + Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    object: &mut T,
) -> Result<(), Failure<D::Error>> {
    let before = object.__measure();
    fill(deserializer, object).map_err(|error| Failure {
        error,
        is_bloated: object.__measure() > before.max(BLOATED),
    })
}

/// Fills an object from the process-wide pool in place. See [`de`](crate::de).
impl<'de, T: Poolable + Deserialize<'de>> Deserialize<'de> for Pooled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if is_blank::<D>() {
            return Err(serde::de::Error::custom("no input"));
        }
        let mut object = T::acquire();
        match fill_and_measure(deserializer, &mut *object) {
            Ok(()) => Ok(object),
            Err(Failure { error, is_bloated }) => {
                if is_bloated {
                    Pooled::discard(object);
                }
                Err(error)
            }
        }
    }

    fn deserialize_in_place<D: Deserializer<'de>>(
        deserializer: D,
        place: &mut Self,
    ) -> Result<(), D::Error> {
        // The real parse will come here too, and prepares this object then.
        if is_blank::<D>() {
            return Ok(());
        }
        T::clear(place);
        fill_and_measure(deserializer, &mut **place).map_err(|Failure { error, is_bloated }| {
            // Only the value is replaced, so the guard keeps its pool and its `max_live` slot.
            if is_bloated {
                place.lease.recreate();
                T::clear(place);
            }
            error
        })
    }
}

/// Fills a [`Pooled<T>`] and shares it.
impl<'de, T: Poolable + Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Pooled::deserialize(deserializer).map(Pooled::share)
    }
}
