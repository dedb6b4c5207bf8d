//! Moving objects between a frozen cache and the depot.

use super::depot::{Depot, Idle, Mark};
use super::entry::CacheEntry;
use super::stack::Cache;
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;

/// A frozen cache, lent to its owner under the pool's lock or to a thief. The owner's gates open when this is dropped.
pub struct CacheMut<'a> {
    pub(super) entry: &'a mut CacheEntry,
    pub(super) depot: &'a mut Depot,
    /// The sum of the quotas of the pool's caches.
    pub(super) all_quotas: &'a mut Amount,
    /// For a visit by the owner: its cache, and the most heap that an object pushed to it may have.
    pub(super) own: Option<(&'a Cache, usize)>,
}

impl CacheMut<'_> {
    pub fn held(&self) -> Amount {
        self.entry.held()
    }

    /// How many objects the thread has created or fetched, and not sent back to the depot.
    pub fn demand(&self) -> usize {
        self.entry.demand
    }

    /// How much of the idle bound the depot and the other caches take.
    pub fn committed_elsewhere(&self) -> Amount {
        self.depot.held() + *self.all_quotas - self.entry.quota
    }

    /// Comes as near to `quota` as the contents and the array allow.
    pub fn set_quota(&mut self, mut quota: Amount) {
        quota.objects = quota.objects.min(self.entry.capacity());
        quota = quota.max(self.held());
        if quota.objects == 0 {
            quota = Amount::ZERO;
        }
        *self.all_quotas = *self.all_quotas - self.entry.quota + quota;
        self.entry.quota = quota;
    }

    /// Gives the cache an array for `capacity` objects, unless the one that it has is about that large.
    pub fn fit_array(&mut self, capacity: usize) {
        if !(capacity..=2 * capacity).contains(&self.entry.capacity()) {
            if self.entry.quota.objects > capacity {
                self.flush();
            }
            self.entry.resize(capacity);
        }
    }

    /// Adds an object to the cache. If the quota has no room for it, all go to the depot, so that the newest is on top.
    pub fn push(&mut self, node: Node, bytes: u64) {
        if (self.held() + Amount::new(1, bytes)).fits_in(self.entry.quota) {
            assert!(node.pool_id() == self.depot.pool);
            self.entry.extend(std::iter::once(Idle { node, bytes }));
        } else {
            self.flush();
            self.depot.push(node, bytes);
            self.entry.demand = self.entry.demand.saturating_sub(1);
        }
    }

    /// Takes the newest object from the cache. If that is empty, takes it from the depot, with up to `batch` more.
    pub fn pop(&mut self, mut batch: Amount) -> Option<Node> {
        if let Some(kept) = self.held().objects.checked_sub(1) {
            return self.entry.drain_above(kept).next().map(|idle| idle.node);
        }
        let newest = self.depot.pop_newest()?;
        // A cache that is in use keeps no marks, so an old object leaves the depot only to be used.
        let young = self.depot.len() - self.depot.count(Mark::Old);
        batch.objects = batch.objects.min(young).min(self.entry.capacity());
        let batch = self.depot.newest_within(batch);
        self.entry.extend(self.depot.take_newest(batch));
        self.entry.demand += 1 + batch.objects;
        self.set_quota(self.entry.quota);
        Some(newest)
    }

    /// Moves all the cache's objects to the depot, and gives up its quota.
    pub fn flush(&mut self) {
        let held = self.held();
        self.depot.extend(self.entry.drain_above(0), held.bytes);
        if std::mem::take(&mut self.entry.is_old) {
            self.depot.mark_newest_old(held.objects);
        }
        self.entry.demand = self.entry.demand.saturating_sub(held.objects);
        self.set_quota(Amount::ZERO);
    }
}

impl Drop for CacheMut<'_> {
    fn drop(&mut self) {
        if let Some((own, largest)) = self.own {
            self.entry.open(own, largest);
        }
    }
}
