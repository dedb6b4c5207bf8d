//! See and control every pool in the program.
//!
//! The registry lists the process-wide pool of each [`Poolable`] type, and the pools of your own that you [`add`]. A
//! non-generic derived type is listed from program start, wherever it is declared. Generic and standard types are
//! listed from their first use, or from [`register`]; so are all types without the `auto-register` feature, and on
//! targets with no link-time registration, such as WebAssembly.
//!
//! Looking at a pool does not build it: one that has not been used yet shows zeros.
//!
//! ```standalone_crate
//! use pool_core::{Poolable, registry};
//! use std::time::Duration;
//!
//! #[derive(Poolable)]
//! struct Enemy {
//!     path: Vec<u32>,
//! }
//! # registry::register::<Enemy>();
//!
//! registry::find_by_name("Enemy")?.prewarm(8); // as a level loads
//! registry::tick(Duration::from_millis(16)); // once a frame
//! println!("{}", registry::report());
//! assert_eq!(registry::clear_all(), 8); // as it unloads
//! # Ok::<(), registry::LookupError>(())
//! ```

mod any_pool;
mod lookup;
mod own;
mod reaper;
mod report;

use std::any::TypeId;
use std::time::Duration;

pub use any_pool::AnyPool;
pub use lookup::{LookupError, find_by_name};
pub use own::add;
pub use reaper::{Reaper, spawn_reaper};
pub use report::{Report, Row, report};

use crate::Poolable;
use crate::engine::{Panics, repeat_while_guards_return};
use crate::poolable::ErasedPool;
use crate::poolable::listing::Listing;

/// Lists the process-wide pool of `T` now, without building it. Calling it again changes nothing.
///
/// ```
/// # use pool_core::registry;
/// registry::register::<Vec<u16>>();
/// assert!(registry::find_by_name("Vec<u16>").is_ok());
/// ```
pub fn register<T: Poolable>() {
    Listing::of::<T>().add();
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
    Listing::find(type_id).map(AnyPool::process_wide)
}

/// Every listed pool, sorted by name.
#[must_use]
pub fn pools() -> Vec<AnyPool> {
    let own = own::all()
        .filter_map(|pool| pool.upgrade())
        .map(AnyPool::own);
    let mut pools: Vec<_> = Listing::all()
        .map(AnyPool::process_wide)
        .chain(own)
        .collect();
    // Each name is read once, as another thread may build a pool and so rename it.
    pools.sort_by_cached_key(|pool| pool.name().to_owned());
    pools
}

/// Destroys the idle objects of every listed pool, and returns how many.
///
/// That includes the objects which those that it destroys give back, through guards in fields that reset skips.
/// Objects in use, and all counters, stay.
///
/// # Panics
///
/// If a destructor or `on_destroy` panics, after all pools have been cleared.
#[doc(alias = "ClearAll")]
pub fn clear_all() -> usize {
    let mut panics = Panics::default();
    let mut destroyed = 0;
    repeat_while_guards_return(|| {
        destroyed += sum_over_pools(&mut panics, |pool| pool.remove(usize::MAX));
    });
    panics.resume();
    destroyed
}

/// Calls [`Pool::tick`](crate::Pool::tick) on every listed pool, and returns how many objects expired.
///
/// Call it once a frame. With nothing to expire, it allocates nothing and makes no system call. It does nothing while a
/// [reaper](spawn_reaper) runs, so that time is counted once.
///
/// # Panics
///
/// If a destructor or `on_destroy` panics, after all pools have been ticked.
pub fn tick(elapsed: Duration) -> usize {
    if reaper::is_running() {
        return 0;
    }
    let mut panics = Panics::default();
    let expired = sum_over_pools(&mut panics, |pool| pool.tick(elapsed));
    panics.resume();
    expired
}

/// Where the objects in use of all listed pools were acquired, the largest count first. Needs the `track` feature.
///
/// ```
/// # use pool_core::{Poolable, registry};
/// std::mem::forget(String::acquire());
/// for leak in registry::outstanding() {
///     eprintln!("{leak}"); // 1 of alloc::string::String acquired at src/main.rs:4:18
/// }
/// # assert_eq!(registry::outstanding().len(), 1);
/// ```
#[cfg(feature = "track")]
#[must_use]
pub fn outstanding() -> Vec<crate::Outstanding> {
    let mut sites: Vec<_> = pools().iter().flat_map(AnyPool::outstanding).collect();
    sites.sort_by_key(|site| std::cmp::Reverse(site.count));
    sites
}

/// Runs `operation` on every pool that is built, with no lock held and nothing allocated.
fn sum_over_pools(panics: &mut Panics, operation: impl Fn(&dyn ErasedPool) -> usize) -> usize {
    let mut sum = 0;
    for pool in Listing::built_pools() {
        sum += panics.catch(|| operation(pool)).unwrap_or(0);
    }
    for pool in own::all() {
        sum += panics.catch(|| pool.apply(&operation)).unwrap_or(0);
    }
    sum
}
