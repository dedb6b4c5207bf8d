//! How much a thread's cache may hold.
//!
//! A large cache saves visits to the lock. But it hides its objects from other threads, which then create more. So any
//! thread may cache a few, and only a thread that has taken many may cache many.

use super::amount::Amount;

/// The most that a cache holds. A larger object goes to the depot, where every thread finds it.
pub const LARGEST_CACHE: Amount = Amount::new(2048, 256 << 10);
/// The most that a thread which only releases may cache. More would save it locking, and keep more from the producer.
pub const FEW: usize = 128;
/// The most that an empty cache fetches. It is half a cache, so that a few releases do not send it all back.
const BATCH: Amount = Amount::new(LARGEST_CACHE.objects / 2, LARGEST_CACHE.bytes / 2);
/// The slots of a cache in a pool of few objects. More would save a growing pool a few allocations.
const FIRST_SLOTS: usize = 16;
/// The slots of all of a pool's caches together. Beyond it, each cache gets fewer.
const SLOTS_IN_POOL: usize = 16 * LARGEST_CACHE.objects;
/// After a barrier that an acquire or a release needed, this many objects pass through the lock before any is cached
/// again. That spreads the barrier's microseconds thinly over a workload that would need it all the time.
pub const PAUSE: u32 = if cfg!(pool_core_loom) { 1 } else { 1024 };

/// The part of a `quota` that a cache which `needs` so much is likely to use. The rest would be kept from other caches
/// and other pools for nothing.
pub fn likely_use(quota: Amount, needs: Amount) -> Amount {
    let twice_the_mean = 2 * needs.bytes.div_ceil(needs.objects as u64);
    let likely = twice_the_mean.saturating_mul(quota.objects as u64);
    Amount::new(quota.objects, quota.bytes.min(likely))
}

/// What the quotas of a pool's caches depend on.
#[derive(Clone, Copy)]
pub struct Sizing {
    pub caches: usize,
    /// The pool's objects, idle and in use.
    pub live: usize,
    pub idle_bound: Amount,
    pub has_max_live: bool,
}

impl Sizing {
    /// The quota for a thread that has taken `demand` objects, and releases one of `bytes`.
    pub fn quota(&self, demand: usize, bytes: u64) -> Amount {
        // Threads that only release hide at most half of the pool together.
        let unearned = (self.live / (2 * self.caches)).min(FEW);
        let wanted = Amount::new(demand.max(unearned).min(self.slots()), u64::MAX);
        let at_least_one = wanted.min(self.share()).max(Amount::new(1, bytes));
        at_least_one.min(LARGEST_CACHE)
    }

    /// How much an empty cache fetches from a depot of `in_depot` objects.
    pub fn batch(&self, demand: usize, in_depot: usize) -> Amount {
        // Under `max_live`, a thread that took the others' part would only have it stolen back.
        let sharers = if self.has_max_live { self.caches } else { 1 };
        let wanted = Amount::new(demand.min(in_depot / sharers), u64::MAX);
        wanted.min(BATCH).min(self.share())
    }

    /// How many objects a cache's array should have room for.
    pub fn slots(&self) -> usize {
        let share = (SLOTS_IN_POOL / self.caches.max(1)).min(LARGEST_CACHE.objects);
        self.live.min(share).max(FIRST_SLOTS).next_power_of_two()
    }

    /// One cache's part of the idle bound. Several caches leave half of it to the depot and to latecomers.
    fn share(&self) -> Amount {
        let parts = if self.caches > 1 { 2 * self.caches } else { 1 };
        let Amount { objects, bytes } = self.idle_bound;
        Amount::new(objects / parts, bytes / parts as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool(caches: usize, live: usize) -> Sizing {
        Sizing {
            caches,
            live,
            idle_bound: Amount::ANY,
            has_max_live: false,
        }
    }

    #[test]
    fn a_quota_starts_small_and_grows_with_demand_up_to_a_bound() {
        let objects = |live, demand| pool(2, live).quota(demand, 64).objects;
        assert_eq!(
            [objects(1, 0), objects(12, 0), objects(9999, 0)],
            [1, 3, FEW]
        );
        assert_eq!(objects(9999, 500), 500);
        assert_eq!(pool(2, 9999).quota(9999, 1 << 30), LARGEST_CACHE);
    }

    #[test]
    fn a_cache_of_small_objects_does_not_get_the_bytes_for_large_ones() {
        let likely = |bytes| likely_use(LARGEST_CACHE, Amount::new(10, bytes)).bytes;
        assert_eq!(
            [likely(100), likely(9000)],
            [2048 * 20, LARGEST_CACHE.bytes]
        );
    }

    #[test]
    fn one_cache_may_have_the_whole_bound_and_several_share_half() {
        let idle_bound = Amount::new(80, 8000);
        let quota = |caches| {
            Sizing {
                idle_bound,
                ..pool(caches, 9999)
            }
            .quota(1000, 10)
        };
        assert_eq!([quota(1), quota(4)], [idle_bound, Amount::new(10, 1000)]);
    }

    #[test]
    fn a_batch_follows_demand_and_is_fair_under_max_live() {
        let mut sizing = pool(2, 9999);
        assert_eq!(
            (sizing.batch(3, 100).objects, sizing.batch(5000, 5000)),
            (3, BATCH)
        );
        sizing.has_max_live = true;
        assert_eq!(sizing.batch(5000, 100).objects, 50);
    }

    #[test]
    fn slots_follow_the_objects_and_thin_out_among_many_threads() {
        let pools = [(1, 0), (1, 100), (1, 9999), (64, 9999), (5000, 9999)];
        let slots = pools.map(|(caches, live)| pool(caches, live).slots());
        assert_eq!(slots, [16, 128, 2048, 512, 16]);
    }
}
