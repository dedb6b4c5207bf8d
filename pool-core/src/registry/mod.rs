//! See and control every pool in the program.
//!
//! The registry lists the process-wide pool of each [`Poolable`](crate::Poolable) type, and the pools of your own that
//! you [`add`]. A non-generic derived type is listed from program start. These are listed only from their first use, or
//! from [`register`]:
//!
//! - generic and standard types;
//! - the types of a dependency that no code names, which is not linked: `use the_dependency as _;` mends that;
//! - those of a static or dynamic library, where the linker may leave out what nothing refers to;
//! - all types without the `auto-register` feature, and on WebAssembly.
//!
//! Looking at a pool does not build it: one that has not been used yet shows zeros.
//!
//! ```standalone_crate
//! use pool_core::{Poolable, registry};
//! use std::time::Duration;
//!
//! #[derive(Poolable)]
//! #[pool(name = "Enemy")]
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
mod groups;
mod list;
mod lookup;
mod own;
mod reaper;
mod report;
mod setters;
mod settings;
mod table;

use std::collections::BTreeMap;
use std::time::Duration;

pub use any_pool::AnyPool;
pub use list::{find, pools, register};
pub use lookup::{LookupError, find_by_name};
pub use own::add;
pub use reaper::{Reaper, spawn_reaper};
pub use report::{Report, Row, report};
pub use settings::{set_auto_trim, set_max_idle_bytes};

use crate::engine::sys::unwind::Panics;
#[cfg(feature = "track")]
use crate::pool::outstanding::Outstanding;
use crate::poolable::erased::ErasedPool;
use list::sum_over_pools;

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
    Panics::finish(|panics| {
        let (mut fewest_in_use, mut destroyed) = (BTreeMap::new(), 0);
        have_guards_returned(&mut fewest_in_use, panics);
        loop {
            destroyed += sum_over_pools(panics, |pool| pool.remove(usize::MAX));
            if !have_guards_returned(&mut fewest_in_use, panics) {
                return destroyed;
            }
        }
    })
}

/// Whether any pool has fewer objects in use than at any earlier call. That cannot go on for ever, even if destructors
/// keep acquiring objects.
fn have_guards_returned(fewest_in_use: &mut BTreeMap<usize, u64>, panics: &mut Panics) -> bool {
    let is_new_low = |pool: &dyn ErasedPool| {
        let in_use = pool.stats().in_use;
        let fewest = fewest_in_use.entry(pool.id()).or_insert(in_use);
        usize::from(in_use < std::mem::replace(fewest, in_use.min(*fewest)))
    };
    sum_over_pools(panics, is_new_low) > 0
}

/// Calls [`Pool::tick`](crate::Pool::tick) on every listed pool, and returns how many objects that destroyed.
///
/// Under [`set_max_idle_bytes`], it also has objects that stayed idle make way for those that were refused.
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
    Panics::finish(|panics| {
        sum_over_pools(panics, |pool| pool.tick(elapsed)) + settings::make_room_for_refused(panics)
    })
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
pub fn outstanding() -> Vec<Outstanding> {
    let mut sites: Vec<_> = pools().iter().flat_map(AnyPool::outstanding).collect();
    sites.sort_by_key(|site| std::cmp::Reverse(site.count));
    sites
}
