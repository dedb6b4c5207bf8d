//! One key, and the pool of its objects.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::engine::policy::recency::LastUse;
use crate::engine::policy::stats::Event;
use crate::engine::typed::hooks::Reset;
use crate::pool::Pool;

pub struct Member<K, T> {
    pub key: K,
    pub pool: Pool<T>,
    pub last_use: Arc<LastUse>,
    /// Its number in the group.
    pub number: usize,
    /// How many callers may be about to create an object.
    pins: AtomicUsize,
}

impl<K, T> Member<K, T> {
    pub fn new(key: K, (number, pool): (usize, Pool<T>), last_use: Arc<LastUse>) -> Self {
        Self {
            key,
            pool,
            last_use,
            number,
            pins: AtomicUsize::new(0),
        }
    }

    pub fn is_pinned(&self) -> bool {
        self.pins.load(Acquire) > 0
    }
}

/// Keeps a member from being retired. It is made under the lock that retiring holds.
pub struct Pinned<K, T>(pub Arc<Member<K, T>>);

impl<K, T> Pinned<K, T> {
    pub fn new(member: &Arc<Member<K, T>>) -> Self {
        member.pins.fetch_add(1, Relaxed);
        Self(Arc::clone(member))
    }
}

impl<K, T> Drop for Pinned<K, T> {
    fn drop(&mut self) {
        self.0.pins.fetch_sub(1, Release);
    }
}

/// A member's reset, which also counts as a use of its key.
pub struct Touching<R>(pub R, pub Arc<LastUse>);

impl<T, R: Reset<T>> Reset<T> for Touching<R> {
    fn reset_new(&self, value: &mut T, is_given: bool) {
        self.0.reset_new(value, is_given);
    }

    #[inline(always)]
    fn reset(&self, value: &mut T) -> Result<usize, Event> {
        let used = self.0.reset(value);
        self.1.touch();
        used
    }

    fn trim(&self, value: &mut T, initial_heap: usize) {
        self.0.trim(value, initial_heap);
    }

    #[inline(always)]
    fn heap_bytes(&self, value: &mut T) -> usize {
        self.0.heap_bytes(value)
    }
}
