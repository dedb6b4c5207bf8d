//! A release that the thread's cache could not serve, and the stocking of new objects.

use std::sync::atomic::Ordering::Relaxed;

use super::budget::Shortage;
use super::state::{Central, State};
use crate::engine::node::header::Node;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::likely_use;
use crate::engine::sys::unwind::Panics;

/// Why an object was not stored. Nothing has been counted for it.
pub enum Refusal {
    /// One of the pool's own limits forbids it.
    Final,
    /// A budget that several pools share has no room, and may be able to make some.
    Shortage(Shortage),
}

impl Central {
    /// Whether the pool's own limits certainly refuse an object with this much heap. It takes no lock.
    #[inline]
    pub fn is_too_full_for(&self, heap_bytes: usize) -> bool {
        Amount::bytes_of(self.object_size, heap_bytes) >= self.too_many_bytes.load(Relaxed)
    }

    /// Makes an object idle, if every limit allows. Returns whether the pool must now join those that decay.
    pub fn store(
        &self,
        node: Node,
        heap_bytes: usize,
        is_new: bool,
        panics: &mut Panics,
    ) -> Result<bool, (Node, Refusal)> {
        let (mut state, bytes) = (self.lock(), Amount::bytes_of(self.object_size, heap_bytes));
        let is_extra = (state.semaphore.as_ref()).is_some_and(|it| it.extras.contains(&node.id()));
        if is_extra || heap_bytes > state.limits.most_heap() || !state.find_room(bytes) {
            return Err((node, Refusal::Final));
        }
        let State {
            memberships, stock, ..
        } = &mut *state;
        if let Err(shortage) = memberships.draw_for_one_more(stock, bytes) {
            return Err((node, Refusal::Shortage(shortage)));
        }
        match is_new {
            true => state.counters.created += 1,
            false => state.counters.released += 1,
        }
        state.put(node, bytes, self.object_size, is_new);
        let begins_decay = self.begins_decay(&mut state);
        self.unlock_and_wake(state, panics);
        Ok(begins_decay)
    }

    /// Takes a permit for an object that `add` is to make, if the limits allow one more.
    pub fn reserve_for_stocking(&self) -> bool {
        let mut state = self.lock();
        let has_permit = (state.semaphore.as_ref()).is_none_or(|it| it.available(0) > 0);
        let is_allowed = has_permit && state.find_room(self.object_size as u64);
        if let Some(semaphore) = state.semaphore.as_mut().filter(|_| is_allowed) {
            semaphore.permits_taken += 1;
        }
        is_allowed
    }
}

impl State {
    /// Whether the pool's own bound has room for one more object of `bytes`.
    ///
    /// If not, all caches are emptied into the depot. That frees the quotas which they were not using. It also lets a
    /// busy thread reuse the objects of sleeping threads, where it would otherwise create and destroy for ever.
    fn find_room(&mut self, bytes: u64) -> bool {
        let Some(rest) = self.idle_bound().checked_sub(Amount::new(1, bytes)) else {
            return false;
        };
        if let Some(own) = (!self.stock.committed().fits_in(rest))
            .then(|| self.own_cache())
            .flatten()
        {
            self.stock.visit(&own).set_quota(Amount::ZERO);
        }
        if !self.stock.committed().fits_in(rest) {
            self.steal_and_pause();
        }
        self.stock.committed().fits_in(rest)
    }

    /// Stores an object for which there is room, and gives the caller's cache a quota for those that may follow.
    fn put(&mut self, node: Node, bytes: u64, size: usize, is_new: bool) {
        let (sizing, bound, may_cache) = (self.sizing(), self.idle_bound(), self.may_cache());
        let most_idle =
            (bound.bytes / size.max(1) as u64).min(bound.objects.min(sizing.live) as u64);
        self.stock.depot.reserve(most_idle as usize);
        self.note_use();
        self.net_stored = self.net_stored.wrapping_add(1);
        let Some(own) = self.own_cache().filter(|_| may_cache) else {
            return self.stock.depot.push(node, bytes);
        };
        let mut cache = self.stock.visit(&own);
        cache.fit_array(sizing.slots());
        if is_new {
            // The cache has its array now, so using what `add` has made allocates nothing.
            drop(cache);
            return self.stock.depot.push(node, bytes);
        }
        let object = Amount::new(1, bytes);
        if !(cache.held() + object).fits_in(sizing.quota(cache.demand(), bytes)) {
            cache.flush();
        }
        let wanted = likely_use(sizing.quota(cache.demand(), bytes), cache.held() + object);
        let elsewhere = cache.committed_elsewhere();
        let allowed = self.memberships.draw_spare(bound.min(elsewhere + wanted));
        cache.set_quota(allowed - elsewhere);
        cache.push(node, bytes);
    }
}
