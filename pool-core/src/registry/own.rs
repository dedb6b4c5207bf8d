//! The listed pools that are not process-wide.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::engine::typed::handle::WeakHandle;
use crate::pool::Pool;
use crate::poolable::erased::ErasedPool;
use crate::poolable::{catalog, process_wide};

/// A pool that may have closed.
pub(super) trait WeakPool: Send + Sync + 'static {
    type Strong: Send;

    fn upgrade(&self) -> Option<Self::Strong>;

    fn erase(pool: &Self::Strong) -> &dyn ErasedPool;
}

impl<T: Send + 'static> WeakPool for WeakHandle<T> {
    type Strong = Pool<T>;

    fn upgrade(&self) -> Option<Pool<T>> {
        self.upgrade().map(|handle| Pool { handle })
    }

    fn erase(pool: &Pool<T>) -> &dyn ErasedPool {
        pool
    }
}

impl<P: ErasedPool + 'static> WeakPool for Weak<P> {
    type Strong = Arc<P>;

    fn upgrade(&self) -> Option<Arc<P>> {
        self.upgrade()
    }

    fn erase(pool: &Arc<P>) -> &dyn ErasedPool {
        &**pool
    }
}

/// A pool in the list.
pub(super) struct Entry<A: ?Sized = dyn Access> {
    pub name: String,
    pub object_type: (TypeId, &'static str),
    access: A,
}

pub(super) trait Access: Send + Sync {
    /// Does nothing if the pool has closed.
    fn apply(&self, operation: &mut dyn FnMut(&dyn ErasedPool));

    /// Keeps the pool open until `let_go`, unless it has closed.
    fn hold(&self) -> bool;

    fn let_go(&self);
}

/// The handle that all [`Held`] of one pool share is kept here, so that making one allocates nothing.
struct Holder<W: WeakPool> {
    weak: W,
    held: Mutex<Option<(W::Strong, usize)>>,
}

impl<W: WeakPool> Access for Holder<W> {
    fn apply(&self, operation: &mut dyn FnMut(&dyn ErasedPool)) {
        if let Some(pool) = self.weak.upgrade() {
            operation(W::erase(&pool));
        }
    }

    fn hold(&self) -> bool {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut *held {
            Some((_, count)) => *count += 1,
            None => *held = self.weak.upgrade().map(|pool| (pool, 1)),
        }
        held.is_some()
    }

    fn let_go(&self) {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let last = held.take_if(|(_, count)| {
            *count -= 1;
            *count == 0
        });
        // Closing the pool runs destructors.
        drop(held);
        drop(last);
    }
}

impl Entry {
    /// `None` if the pool has closed.
    pub fn apply<R>(&self, operation: impl FnOnce(&dyn ErasedPool) -> R) -> Option<R> {
        let (mut operation, mut result) = (Some(operation), None);
        self.access
            .apply(&mut |pool| result = operation.take().map(|operation| operation(pool)));
        result
    }
}

/// Keeps a listed pool open.
pub(super) struct Held(pub Arc<Entry>);

impl Held {
    pub fn new(entry: Arc<Entry>) -> Option<Self> {
        entry.access.hold().then(|| Self(entry))
    }
}

impl Clone for Held {
    fn clone(&self) -> Self {
        self.0.access.hold();
        Self(Arc::clone(&self.0))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.access.let_go();
    }
}

type ById = BTreeMap<usize, Arc<Entry>>;

fn lock() -> MutexGuard<'static, ById> {
    static POOLS: Mutex<ById> = Mutex::new(BTreeMap::new());
    POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lists a pool of your own until its last handle is dropped. Adding a listed pool again changes nothing.
///
/// To [find it by name](super::find_by_name), give it a [name](crate::PoolBuilder::name) of its own.
///
/// ```
/// use pool_core::{Pool, registry};
///
/// let pool = Pool::<String>::builder().name("lines").build();
/// registry::add(&pool);
/// assert!(registry::find_by_name("lines").is_ok());
/// drop(pool);
/// assert!(registry::find_by_name("lines").is_err());
/// ```
pub fn add<T: Send + 'static>(pool: &Pool<T>) {
    let id = pool.handle.id().0;
    if process_wide::built::<T>().is_some_and(|process_wide| process_wide.handle.id().0 == id) {
        return;
    }
    _ = pool.handle.on_close.set(remove);
    insert(pool, pool.handle.downgrade());
}

/// The pool must call [`remove`] when it closes.
pub(super) fn insert(pool: &dyn ErasedPool, weak: impl WeakPool) {
    lock().entry(pool.id()).or_insert_with(|| {
        Arc::new(Entry {
            name: pool.name().to_owned(),
            object_type: pool.object_type(),
            access: Holder {
                weak,
                held: Mutex::new(None),
            },
        })
    });
    process_wide::adopt(pool);
}

pub(super) fn remove(id: usize) {
    lock().remove(&id);
}

/// `wanted` runs under the list's lock.
pub(super) fn all(wanted: impl Fn(&Entry) -> bool) -> impl Iterator<Item = Arc<Entry>> {
    catalog::entries(lock, move |entry| wanted(entry))
}
