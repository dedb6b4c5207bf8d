//! Listing the pools that are made of several.

use std::sync::Arc;

use super::own;
use crate::buffers::BufferPool;
use crate::engine::sys::type_map::TypeMap;
use crate::group::{Group, Kind};
use crate::keyed::KeyedPool;

fn list<K: Kind>(group: &Arc<Group<K>>) {
    group.on_close(own::remove);
    own::insert(&**group, Arc::downgrade(group));
}

impl<T: Send + 'static> BufferPool<T> {
    /// The process-wide pool for vectors of `T`. It is listed in the [registry](crate::registry), has no limits of its own,
    /// and is never dropped.
    ///
    /// ```
    /// let packet = pool_core::BufferPool::<u8>::global().acquire(1500);
    /// assert!(packet.capacity() >= 1500);
    /// ```
    #[inline]
    #[must_use]
    pub fn global() -> &'static Self {
        GLOBALS.get().unwrap_or_else(Self::build_global)
    }

    /// Threads that race may each get here. The pools of those that lose are dropped, and so leave the list.
    #[cold]
    fn build_global() -> &'static Self {
        let pool = Self::new();
        pool.register();
        GLOBALS.insert(pool)
    }

    /// Lists this pool in the [registry](crate::registry), as one row, until its last handle is dropped. Calling it again
    /// changes nothing.
    ///
    /// There, `add`, `prewarm` and `acquire` concern the smallest size.
    pub fn register(&self) {
        list(&self.group);
    }
}

static GLOBALS: TypeMap = TypeMap::new();

impl<K: Send + Sync + 'static, T: Send + 'static> KeyedPool<K, T> {
    /// Lists this pool in the [registry](crate::registry), as one row, until its last handle is dropped. Calling it again
    /// changes nothing.
    ///
    /// The registry has no key to give. So there, `add` and `prewarm` create nothing, and `acquire` panics.
    pub fn register(&self) {
        list(&self.group);
    }
}
