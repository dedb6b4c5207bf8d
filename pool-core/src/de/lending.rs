//! Making bincode lend its strings.
//!
//! A `String` asks for `deserialize_string`, to which bincode answers with a new allocation. To `deserialize_str` it
//! answers with a borrow, which serde copies into the recycled buffer. Only bincode is asked in that way: most formats
//! lend of their own accord, and ciborium's `deserialize_str` fails for a long string.

use std::any::type_name;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, SeqAccess, Visitor};

#[inline]
pub(super) fn is_bincode<D>() -> bool {
    let name = type_name::<D>();
    name.starts_with("&mut bincode::") || name.starts_with("bincode::")
}

/// Wraps bincode's deserializer, and with it the visitors, accessors and seeds of the structs and tuples in a value.
///
/// It goes no deeper than that: a `ReuseVec` or a guard inside wraps the deserializer again. So a recursive type does
/// not need wrappers of wrappers without end.
pub(super) struct Lending<T>(pub T);

/// Passes each method on, with its visitor as `$wrap` leaves it.
macro_rules! forward {
    ($wrap:expr; $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* $wrap(visitor))
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lending<D> {
    type Error = D::Error;

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_str(visitor)
    }

    forward! {
        Lending;
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: Names)
    }

    forward! {
        std::convert::identity;
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool() deserialize_char()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_str() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_seq() deserialize_map() deserialize_unit()
        deserialize_unit_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: Names)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

/// Has only the methods that bincode calls for a struct or a tuple.
impl<'de, V: Visitor<'de>> Visitor<'de> for Lending<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Lending(content))
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Lending(fields))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lending<A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Lending(seed))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lending<S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Lending(deserializer))
    }
}
