//! Giving a recycled object's `#[serde(skip)]` fields the values that a plain parse would.
//!
//! When serde fills a struct in place from a map, it leaves those fields as it finds them. From a sequence it assigns
//! their defaults. So before a parse, the object is filled from [`Blank`], which presents each struct as a sequence and
//! has no data for any field. That reaches every depth, and every type, whether or not it is derived by this crate.
//! Where nothing is skipped, the compiler removes the whole pass.

use std::any::type_name;
use std::fmt;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use crate::clear::Clear;
use crate::clear::support::probe::{Probe, Second};

/// Sets the skipped fields of `object`. Returns false if some could not be reached, so that it must be built anew.
#[inline]
pub(super) fn prepare<'de, T: Clear + Deserialize<'de>>(object: &mut T) -> bool {
    object.__prepare_fields() || fill_from_blank(object)
}

#[inline]
fn fill_from_blank<'de, T: Deserialize<'de>>(object: &mut T) -> bool {
    T::deserialize_in_place(Blank, object) != Err(Stop::Unfinished)
}

/// Whether `D` is the deserializer of that pass.
#[inline]
pub(super) fn is_blank<D>() -> bool {
    type_name::<D>() == type_name::<Blank>()
}

impl<'de, T: Clear + Deserialize<'de>> Probe<T> {
    /// What a derived `Clear::__prepare_fields` does with each field.
    #[inline]
    pub fn __pool_prepare(&self, field: &mut T) -> bool {
        prepare(field)
    }
}

impl<'de, T: Deserialize<'de>> Second<T> {
    /// The same for a type with no `Clear`.
    #[inline]
    pub fn __pool_prepare(&self, field: &mut T) -> bool {
        fill_from_blank(field)
    }
}

struct Blank;

#[derive(Debug, PartialEq)]
enum Stop {
    /// The value is not a struct that is filled in place, so the real parse will replace all of it.
    NoData,
    /// A struct gave up before its last field, as it does at one with `deserialize_with`.
    Unfinished,
}

/// `Some` if `T` is `()`, which is what serde's visitors and seeds return when they fill a value in place.
#[inline(always)]
fn unit<T>() -> Option<T> {
    let mut unit = None::<T>;
    if let Ok(slot) = castaway::cast!(&mut unit, &mut Option<()>) {
        *slot = Some(());
    }
    unit
}

impl<'de> Deserializer<'de> for Blank {
    type Error = Stop;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Stop> {
        Err(Stop::NoData)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        unit::<V::Value>().ok_or(Stop::NoData)?;
        visitor.visit_seq(Fields(len)).map_err(|_| Stop::Unfinished)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(names.len(), visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        unit::<V::Value>().ok_or(Stop::NoData)?;
        visitor.visit_newtype_struct(self)
    }

    /// Empties a `Vec`, whose old elements serde would otherwise fill in place.
    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        unit::<V::Value>().ok_or(Stop::NoData)?;
        visitor.visit_seq(NoElements)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct map
        enum identifier ignored_any
    }
}

/// Visits this many fields, and claims to have filled each.
struct Fields(usize);

impl<'de> SeqAccess<'de> for Fields {
    type Error = Stop;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let (Some(left), Some(filled)) = (self.0.checked_sub(1), unit()) else {
            return Ok(None);
        };
        self.0 = left;
        match seed.deserialize(Blank) {
            Err(Stop::Unfinished) => Err(Stop::Unfinished),
            _ => Ok(Some(filled)),
        }
    }
}

struct NoElements;

impl<'de> SeqAccess<'de> for NoElements {
    type Error = Stop;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        _: S,
    ) -> Result<Option<S::Value>, Stop> {
        Ok(None)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "pool-core is setting the skipped fields of a recycled object, and has no input yet",
        )
    }
}

impl std::error::Error for Stop {}

impl Error for Stop {
    #[inline]
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::NoData
    }
}
