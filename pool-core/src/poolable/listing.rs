//! The types whose process-wide pools are known, built or not.

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{ErasedPool, linked, process_wide};
use crate::Poolable;

/// What is known of a type before its pool is built.
#[derive(Clone, Copy)]
pub struct Listing {
    pub(crate) type_id: fn() -> TypeId,
    pub(crate) type_name: fn() -> &'static str,
    pub(crate) name: fn() -> Cow<'static, str>,
    pub(crate) built: fn() -> Option<&'static dyn ErasedPool>,
    pub(crate) build: fn() -> &'static dyn ErasedPool,
}

/// Every type that was registered or has a pool.
static ADDED: Mutex<BTreeMap<TypeId, Listing>> = Mutex::new(BTreeMap::new());

fn added() -> MutexGuard<'static, BTreeMap<TypeId, Listing>> {
    ADDED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Listing {
    /// Describes `T`.
    pub const fn of<T: Poolable>() -> Self {
        Self {
            type_id: TypeId::of::<T>,
            type_name: std::any::type_name::<T>,
            name: T::__name,
            built: || process_wide::built::<T>().map(|pool| pool as _),
            build: || {
                // A hand-written `pool` may return one that was never published.
                let pool = T::pool();
                process_wide::built::<T>().unwrap_or_else(|| process_wide::publish(pool.clone()))
            },
        }
    }

    pub(crate) fn add(self) {
        added().entry((self.type_id)()).or_insert(self);
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let mut all = added().clone();
        all.extend(
            linked::listings()
                .iter()
                .map(|listing| ((listing.type_id)(), *listing)),
        );
        all.into_values()
    }

    pub(crate) fn find(type_id: TypeId) -> Option<Self> {
        let linked = linked::listings()
            .iter()
            .find(|listing| (listing.type_id)() == type_id);
        linked.copied().or_else(|| added().get(&type_id).copied())
    }

    /// Allocates nothing, and holds no lock between items.
    pub(crate) fn built_pools() -> impl Iterator<Item = &'static dyn ErasedPool> {
        entries(added).filter_map(|listing| (listing.built)())
    }
}

/// Walks a locked map that may change meanwhile, taking the lock for each step.
pub(crate) fn entries<K: Ord + Copy + 'static, V: Clone + 'static>(
    lock: fn() -> MutexGuard<'static, BTreeMap<K, V>>,
) -> impl Iterator<Item = V> {
    let mut after = Bound::Unbounded;
    std::iter::from_fn(move || {
        let map = lock();
        let (&key, value) = map.range((after, Bound::Unbounded)).next()?;
        after = Bound::Excluded(key);
        Some(value.clone())
    })
}
