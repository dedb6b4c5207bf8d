//! The least that reusing nested data can cost.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use pool_core::{Clear, Fresh};
use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A vector that only forgets its length. Unlike a `ReuseVec`, it keeps old data past that, and does not know its bytes.
#[derive(Default)]
pub struct Overwritten<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Default> Overwritten<T> {
    /// Appends an element that holds whatever it held before.
    #[inline]
    pub fn push_stale(&mut self) -> &mut T {
        if self.len == self.items.len() {
            self.items.push(T::default());
        }
        self.len += 1;
        &mut self.items[self.len - 1]
    }

    #[inline]
    pub fn push_cleared(&mut self) -> &mut T
    where
        T: Clear,
    {
        let element = self.push_stale();
        element.clear();
        element
    }
}

impl<T> Deref for Overwritten<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Overwritten<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

impl<T> Clear for Overwritten<T> {
    #[inline]
    fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T: Default> Fresh for Overwritten<T> {
    fn fresh() -> Self {
        Self::default()
    }
}

impl<T: Hash> Hash for Overwritten<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for Overwritten<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut vector = Self::default();
        Self::deserialize_in_place(deserializer, &mut vector).map(|()| vector)
    }

    #[inline]
    fn deserialize_in_place<D: Deserializer<'de>>(
        deserializer: D,
        place: &mut Self,
    ) -> Result<(), D::Error> {
        place.clear();
        deserializer.deserialize_seq(place)
    }
}

impl<'de, T: Default + Deserialize<'de>> Visitor<'de> for &mut Overwritten<T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while elements.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }
}

impl<'de, T: Default + Deserialize<'de>> DeserializeSeed<'de> for &mut Overwritten<T> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        T::deserialize_in_place(deserializer, self.push_stale())
    }
}
