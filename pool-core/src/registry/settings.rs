//! The limits that hold for all listed pools.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::list::{pools, sum_over_pools};
use crate::engine::central::budget::{Budget, Evicts, Request};
use crate::engine::policy::amount::Amount;
use crate::engine::sys::unwind::Panics;
use crate::poolable::erased::ErasedPool;
use crate::poolable::process_wide;

/// Read only under a pool's lock, so the last of several racing calls decides for every pool.
static AUTO_TRIM: OnceLock<AtomicBool> = OnceLock::new();
/// From the first call of [`set_max_idle_bytes`].
static BUDGET: OnceLock<Arc<Budget>> = OnceLock::new();

/// Sets or removes one bound on the idle bytes of all listed pools together, those listed later too.
///
/// The bound is hard: a released object that does not fit is destroyed, and counted as `rejected`. Lowering it destroys
/// the excess at once, from the pools that hold most. A pool with nothing to [measure](crate::PoolBuilder::measure) by
/// counts only the size of its type.
///
/// A release never destroys another pool's objects. Instead, after a pool has been refused, [`tick`](super::tick) or the
/// [reaper](super::spawn_reaper) makes room by destroying objects that have stayed idle since the tick before, first in
/// the pool that was used longest ago.
///
/// # Panics
///
/// If a destructor or `on_destroy` panics, after the bound has been reached.
///
/// # Examples
///
/// ```standalone_crate
/// use pool_core::{Poolable, registry};
///
/// registry::set_max_idle_bytes(Some(1 << 20));
/// String::acquire().reserve(600_000);
/// Vec::<u8>::acquire().reserve(600_000);
/// assert_eq!(Vec::<u8>::pool().stats().rejected, 1);
/// ```
pub fn set_max_idle_bytes(limit: Option<usize>) {
    let budget = BUDGET.get_or_init(|| Arc::new(Budget::new(Amount::ANY, Evicts::AtTick)));
    budget.set_bound(Amount::at_most(None, limit));
    process_wide::adopt_with(adopt);
    Panics::finish(|panics| {
        sum_over_pools(panics, |pool| {
            pool.follow(budget);
            0
        });
        if !budget.make_room(Request::default(), panics) {
            let mut pools = pools();
            pools.sort_by_cached_key(|pool| Reverse(pool.stats().idle_bytes));
            for pool in &pools {
                panics.catch(|| pool.if_built(|pool| pool.shed(budget)));
            }
        }
    });
}

/// Sets [`auto_trim`](crate::PoolBuilder::auto_trim) for every listed pool that has no setting of its own, now
/// and later.
///
/// ```standalone_crate
/// use pool_core::{Poolable, registry};
///
/// registry::set_auto_trim(true);
/// String::acquire().reserve(16 << 20);
/// assert_eq!(String::pool().stats().trimmed, 1);
/// ```
pub fn set_auto_trim(on: bool) {
    AUTO_TRIM
        .get_or_init(|| AtomicBool::new(on))
        .store(on, Relaxed);
    process_wide::adopt_with(adopt);
    let inherit = |pool: &dyn ErasedPool| {
        inherit_auto_trim(pool);
        0
    };
    Panics::finish(|panics| sum_over_pools(panics, inherit));
}

fn inherit_auto_trim(pool: &dyn ErasedPool) {
    pool.set_limits(&|limits| {
        limits.auto_trim_by_default = AUTO_TRIM.get().map(|on| on.load(Relaxed))
    });
}

/// A pool that brings more than there is room for loses its own objects.
fn adopt(pool: &dyn ErasedPool) {
    inherit_auto_trim(pool);
    if let Some(budget) = BUDGET.get() {
        pool.follow(budget);
        if !Panics::finish(|panics| budget.make_room(Request::default(), panics)) {
            pool.shed(budget);
        }
    }
}

/// See [`Budget::make_room_for_refused`].
pub(super) fn make_room_for_refused(panics: &mut Panics) -> usize {
    BUDGET
        .get()
        .map_or(0, |budget| budget.make_room_for_refused(panics))
}

/// The most that can be idle.
pub(super) fn max_idle_bytes() -> u64 {
    BUDGET.get().map_or(u64::MAX, |budget| budget.bound().bytes)
}
