//! All of a thread's caches, by their pools. No other thread reads or writes the table.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::fast::FixedState;

use super::favourites::LocalCache;
use crate::engine::node::header::{Node, PoolId};
use crate::engine::sys::is_process_exiting;
use crate::engine::sys::sync::per_thread;
use crate::engine::sys::unwind::Panics;

/// Counts the pools that have ended and the caches that have been made. Either may leave a table with a dead cache.
static CHANGES: AtomicUsize = AtomicUsize::new(0);

struct Table {
    /// A caller shares its cache for as long as it uses it, since the user's code may change the table meanwhile.
    caches: HashMap<PoolId, Rc<LocalCache>, FixedState>,
    /// [`CHANGES`] at the last sweep.
    swept_at: usize,
}

per_thread! {
    static TABLE: RefCell<Table> = RefCell::new(Table {
        caches: HashMap::with_hasher(FixedState::with_seed(0)),
        swept_at: 0,
    });
}

/// This thread's cache in `pool`, if it has one.
#[inline(always)]
pub fn find(pool: PoolId) -> Option<Rc<LocalCache>> {
    let find = |table: &RefCell<Table>| table.borrow().caches.get(&pool).cloned();
    // The cache may be that of an earlier pool at the same address.
    TABLE.try_with(find).ok()?.filter(|cache| cache.is_of(pool))
}

/// An object from this thread's cache in `pool`, which becomes its favourite.
#[inline]
pub fn pop(pool: PoolId) -> Option<Node> {
    let pop = |table: &RefCell<Table>| table.borrow().caches.get(&pool)?.favour().pop(pool);
    TABLE.try_with(pop).ok()?
}

/// Gives this thread the cache that `create` makes. `None` if the thread is exiting, and has already lost its table.
#[cold]
pub fn insert(pool: PoolId, create: impl FnOnce() -> LocalCache) -> Option<Rc<LocalCache>> {
    note_change_and_sweep();
    let insert = |table: &RefCell<Table>| {
        let cache = Rc::new(create());
        table.borrow_mut().caches.insert(pool, Rc::clone(&cache));
        cache
    };
    TABLE.try_with(insert).ok()
}

/// Frees the caches of the pools that have ended, once there may be enough of those to pay for the search.
pub fn note_change_and_sweep() {
    let changes = CHANGES.fetch_add(1, Relaxed);
    let _ = TABLE.try_with(|table| {
        let Table { caches, swept_at } = &mut *table.borrow_mut();
        // A loom model must not depend on other models.
        if changes.wrapping_sub(*swept_at) >= caches.len() / 2 && !cfg!(pool_core_loom) {
            *swept_at = changes;
            caches.retain(|&pool, cache| cache.is_of(pool));
            caches.shrink_to(2 * caches.len());
        }
    });
}

/// Returns the thread's caches to their pools as it exits. Destructors that run after this one use the depots.
impl Drop for Table {
    fn drop(&mut self) {
        if is_process_exiting() {
            return;
        }
        let caches = self.caches.drain();
        // A loom model must not depend on the order of addresses.
        #[cfg(pool_core_loom)]
        let caches = {
            let mut sorted = Vec::from_iter(caches);
            sorted.sort_by_key(|(_, cache)| cache.favourite);
            sorted
        };
        for (_, cache) in caches {
            if let Some(pool) = cache.pool() {
                pool.visit(&cache, true);
                // This may have become the last reference to the pool, whose closures have destructors. A panic in a
                // thread-local's destructor would abort the process.
                Panics::default().catch(|| drop(pool));
            }
        }
    }
}
