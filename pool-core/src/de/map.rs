use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::clear::container::ask_content;
use crate::clear::refill::Refill;
use crate::clear::room::{Asking, Keep};
use crate::clear::support::deep::Deep;
use crate::clear::{Capacity, Clear, Fresh};
use crate::poolable::Poolable;

/// A map that keeps its table when it is deserialized in place. serde alone would build a new one.
///
/// `M` is a `HashMap` with any hasher, or a map of `hashbrown` or `indexmap` with that crate's feature. With guards or
/// plain data for keys and values, filling a warm map allocates nothing. In all else it behaves as `M`, to which it
/// dereferences: of two equal keys, the last value wins.
///
/// Use it as a field of a pooled type, or pool it on its own:
///
/// ```
/// use pool_core::Pooled;
/// use pool_core::de::InPlaceMap;
/// use std::collections::HashMap;
///
/// type Query = InPlaceMap<HashMap<Pooled<String>, Pooled<String>>>;
///
/// let query: Pooled<Query> = serde_json::from_str(r#"{"sort": "price"}"#)?;
/// assert_eq!(*query["sort"], "price");
/// drop(query);
///
/// let query: Pooled<Query> = serde_json::from_str("{}")?;
/// assert!(query.is_empty() && query.capacity() > 0);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct InPlaceMap<M>(pub M);

impl<'de, M, K, V> Deserialize<'de> for InPlaceMap<M>
where
    M: Fresh + IntoIterator<Item = (K, V)> + Extend<(K, V)>,
    K: Deserialize<'de>,
    V: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut map = Self::fresh();
        Self::deserialize_in_place(deserializer, &mut map)?;
        Ok(map)
    }

    fn deserialize_in_place<D: Deserializer<'de>>(
        deserializer: D,
        place: &mut Self,
    ) -> Result<(), D::Error> {
        place.0.clear();
        deserializer.deserialize_map(Filler(&mut place.0))
    }
}

struct Filler<'a, M>(&'a mut M);

impl<'de, M, K, V> Visitor<'de> for Filler<'_, M>
where
    M: IntoIterator<Item = (K, V)> + Extend<(K, V)>,
    K: Deserialize<'de>,
    V: Deserialize<'de>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    // The input's size hint is not used: a warm map has its room, and a hostile hint would stay in the pool.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(entry) = entries.next_entry::<K, V>()? {
            self.0.extend([entry]);
        }
        Ok(())
    }
}

impl<M: Serialize> Serialize for InPlaceMap<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<M: Clear> Clear for InPlaceMap<M> {
    #[inline]
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }

    ask_content!(|map| &mut map.0);

    fn __is_plain(asking: &Asking<'_>) -> bool {
        M::__is_plain(asking)
    }
}

impl<M: Fresh> Fresh for InPlaceMap<M> {
    #[inline]
    fn fresh() -> Self {
        Self(M::fresh())
    }
}

#[diagnostic::do_not_recommend]
impl<M: Capacity> Capacity for InPlaceMap<M> {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        self.0.grow_to(capacity);
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        self.0.shrink_to(capacity);
    }

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        self.0.__knows_its_room()
    }

    fn __trim_table(&mut self, keep: Keep) {
        self.0.__trim_table(keep);
    }
}

impl<M: Refill> Refill for InPlaceMap<M> {
    #[inline]
    fn refill(&mut self, model: &Self) {
        self.0.refill(model);
    }

    #[inline]
    fn refill_and_empty(&mut self, donor: &mut Self) {
        self.0.refill_and_empty(donor);
    }

    #[inline]
    fn is_flat(&self) -> bool {
        self.0.is_flat()
    }
}

impl<M: Deep> Deep for InPlaceMap<M> {}

impl<M: Fresh + Send + 'static> Poolable for InPlaceMap<M> {}

impl<M> Deref for InPlaceMap<M> {
    type Target = M;

    #[inline]
    fn deref(&self) -> &M {
        &self.0
    }
}

impl<M> DerefMut for InPlaceMap<M> {
    #[inline]
    fn deref_mut(&mut self) -> &mut M {
        &mut self.0
    }
}

impl<M> From<M> for InPlaceMap<M> {
    fn from(map: M) -> Self {
        Self(map)
    }
}

impl<M: fmt::Debug> fmt::Debug for InPlaceMap<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
