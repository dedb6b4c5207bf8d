//! Copying into a container without giving up its buffer, for `prototype` and `#[pool(clone)]`.

/// A standard container. Not public API.
pub trait Refill {
    /// Makes `self` equal to `model`, and keeps its room.
    fn refill(&mut self, model: &Self);

    /// Like `refill`, and then empties `donor`, so that the two share nothing.
    fn refill_and_empty(&mut self, donor: &mut Self);

    /// Whether a copy shares nothing with `self`, because it has no element that can own anything.
    fn is_flat(&self) -> bool;
}

/// Implements `Refill` for a container of `$element`s. It copies by `clone_from`, unless it is given another way.
macro_rules! refill {
    ([$($parameters:tt)*] $type:ty, $element:ty) => {
        $crate::clear::refill::refill!([$($parameters)*] $type, $element, Self::clone_from);
    };
    ([$($parameters:tt)*] $type:ty, $element:ty, $refill:expr) => {
        impl<$($parameters)*> $crate::clear::refill::Refill for $type {
            #[inline]
            fn refill(&mut self, model: &Self) {
                let refill: fn(&mut Self, &Self) = $refill;
                refill(self, model);
            }

            #[inline]
            fn refill_and_empty(&mut self, donor: &mut Self) {
                self.refill(donor);
                $crate::clear::Clear::clear(donor);
            }

            #[inline]
            fn is_flat(&self) -> bool {
                !::core::mem::needs_drop::<$element>() || self.iter().next().is_none()
            }
        }
    };
}

/// `Refill` for a hash table, which keeps its hasher too. Its `clone_from` would take on the model's size.
#[cfg(any(feature = "std", feature = "hashbrown-0_17", feature = "indexmap-2"))]
macro_rules! refill_table {
    ($table:ident<$key:ident $(, $value:ident)?>, $clone_entry:expr) => {
        $crate::clear::refill::refill!(
            [$key: Clone + Eq + ::core::hash::Hash, $($value: Clone,)? S: ::core::hash::BuildHasher]
            $table<$key, $($value,)? S>,
            ($key, $($value)?),
            |table, model| {
                $crate::clear::Clear::clear(table);
                table.extend(model.iter().map($clone_entry));
            }
        );
    };
    (map $map:ident) => {
        $crate::clear::refill::refill_table!($map<K, V>, |(key, value)| (key.clone(), value.clone()));
    };
    (set $set:ident) => {
        $crate::clear::refill::refill_table!($set<T>, T::clone);
    };
}

pub(crate) use refill;
#[cfg(any(feature = "std", feature = "hashbrown-0_17", feature = "indexmap-2"))]
pub(super) use refill_table;
