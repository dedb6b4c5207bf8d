//! Going through the listed pools, process-wide or not.

use std::any::TypeId;
use std::collections::BTreeMap;

use super::any_pool::AnyPool;
use super::own;
use crate::engine::sys::unwind::Panics;
use crate::poolable::erased::ErasedPool;
use crate::poolable::listing::Listing;
use crate::poolable::{Poolable, catalog};

/// Lists the process-wide pool of `T` now, without building it. Calling it again changes nothing.
///
/// ```
/// # use pool_core::registry;
/// registry::register::<Vec<u16>>();
/// assert!(registry::find_by_name("Vec<u16>").is_ok());
/// ```
pub fn register<T: Poolable>() {
    catalog::add(Listing::of::<T>());
}

/// The process-wide pool of a type, if it is listed.
///
/// ```
/// # use pool_core::registry;
/// use std::any::TypeId;
///
/// registry::register::<String>();
/// assert!(registry::find(TypeId::of::<String>()).is_some());
/// assert!(registry::find(TypeId::of::<u8>()).is_none());
/// ```
#[must_use]
pub fn find(type_id: TypeId) -> Option<AnyPool> {
    catalog::find(type_id).map(AnyPool::process_wide)
}

/// Every listed pool, sorted by name.
#[must_use]
pub fn pools() -> Vec<AnyPool> {
    let own = own::all(|_| true).filter_map(AnyPool::own);
    let by_type = BTreeMap::from_iter(catalog::all().map(|listing| ((listing.type_id)(), listing)));
    let mut pools: Vec<_> = by_type
        .into_values()
        .map(AnyPool::process_wide)
        .chain(own)
        .collect();
    // Each name is read once, as another thread may build a pool and so rename it.
    pools.sort_by_cached_key(|pool| pool.name().to_owned());
    pools
}

/// Runs `operation` on every pool that is built, with no lock held and nothing allocated.
pub(super) fn sum_over_pools(
    panics: &mut Panics,
    mut operation: impl FnMut(&dyn ErasedPool) -> usize,
) -> usize {
    let mut sum = 0;
    for pool in catalog::built_pools() {
        sum += panics.catch(|| operation(pool)).unwrap_or(0);
    }
    for entry in own::all(|_| true) {
        sum += panics
            .catch(|| entry.apply(&mut operation))
            .flatten()
            .unwrap_or(0);
    }
    sum
}
