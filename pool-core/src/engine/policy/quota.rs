//! How much a thread's cache may hold.
//!
//! A large cache saves visits to the lock. But it hides its objects from other threads, which then create more. So any
//! thread may cache a few, and only a thread that has taken many may cache many.

use super::amount::Amount;

/// The most that a cache holds. A larger object goes to the depot, where every thread finds it.
pub const LARGEST_CACHE: Amount = Amount::new(2048, 256 << 10);
/// The most that a thread which only releases may cache. More would save it locking, and keep more from the producer.
pub const FEW: usize = 256;
/// The most that an empty cache fetches. It is half a cache, so that a few releases do not send it all back.
const BATCH: Amount = Amount::new(LARGEST_CACHE.objects / 2, LARGEST_CACHE.bytes / 2);
/// The slots of a cache in a pool of few objects. More would save a growing pool a few allocations.
const FIRST_SLOTS: usize = 16;
/// The slots of all of a pool's caches together. Beyond it, each cache gets fewer.
const SLOTS_IN_POOL: usize = 16 * LARGEST_CACHE.objects;
/// After a barrier that an acquire or a release needed, this many objects pass through the lock before any is cached
/// again. That spreads the barrier's microseconds thinly over a workload that would need it all the time.
pub const PAUSE: u32 = if cfg!(pool_core_loom) { 1 } else { 1024 };

/// What a thread has of its pool.
#[derive(Clone, Copy, Default)]
pub struct Loan {
    /// The objects in its cache.
    pub held: Amount,
    /// How much its cache may hold.
    pub quota: Amount,
    /// The objects that it has taken and not released, besides those that it holds.
    pub demand: usize,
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
    /// What a thread should have once it has released an object of `bytes`. If its cache cannot grow to take that one,
    /// the others stay in the depot.
    pub fn after_release(&self, last: Loan, bytes: u64) -> Loan {
        let object = Amount::new(1, bytes);
        let demand = last.demand.saturating_sub(1);
        let all = last.held + object;
        // An object that another thread acquired earns no room, or a consumer's cache would grow with each release.
        let earned = self.quota(last.demand + last.held.objects, all);
        let (held, quota) = match all.fits_in(earned) {
            true => (all, earned),
            false => (object, self.quota(last.demand, object).max(object)),
        };
        Loan {
            held,
            quota,
            demand,
        }
    }

    /// What a thread should have once it has taken an object, and left `in_depot`. It fetches as many as it has in use.
    pub fn after_acquire(&self, last: Loan, in_depot: usize) -> Loan {
        // Under `max_live`, a thread that took the others' part would only have it stolen back.
        let sharers = if self.has_max_live { self.caches } else { 1 };
        let count = (last.demand + last.held.objects).min(in_depot / sharers);
        Loan {
            held: Amount::new(count, u64::MAX).min(BATCH).min(self.share()),
            quota: last.quota,
            demand: last.demand + 1,
        }
    }

    /// The quota of a thread that has taken `demand` objects, and whose cache is to start with `held`.
    fn quota(&self, demand: usize, held: Amount) -> Amount {
        // If one thread acquires and the others only release, those together hide at most half of the pool.
        let unearned = (self.live / (2 * self.caches - 2).max(2)).min(FEW);
        let objects = demand.max(unearned).min(self.slots());
        // Bytes for objects much larger than those that it holds would be kept from other caches and pools for nothing.
        let twice_the_mean = 2 * held.bytes.div_ceil(held.objects as u64);
        let wanted = Amount::new(objects, twice_the_mean * objects as u64);
        wanted.min(self.share()).min(LARGEST_CACHE)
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

    fn with_demand(demand: usize) -> Loan {
        Loan {
            demand,
            ..Loan::default()
        }
    }

    #[test]
    fn a_quota_starts_small_and_grows_with_demand_up_to_a_bound() {
        let quota = |live, demand| pool(2, live).after_release(with_demand(demand), 100).quota;
        let objects = [quota(1, 0), quota(12, 0), quota(9999, 0)].map(|it| it.objects);
        assert_eq!(objects, [1, 6, FEW]);
        assert_eq!(quota(9999, 500), Amount::new(500, 500 * 200));
        assert_eq!(quota(9999, 9999), LARGEST_CACHE);
    }

    #[test]
    fn the_full_cache_of_a_thread_that_only_releases_does_not_grow() {
        let mut last = with_demand(0);
        last.held = Amount::new(FEW, 100);
        let next = pool(2, 9999).after_release(last, 1);
        assert_eq!((next.held.objects, next.quota.objects), (1, FEW));
    }

    #[test]
    fn one_cache_may_have_the_whole_bound_and_several_share_half() {
        let [mut alone, mut shared] = [pool(1, 9999), pool(4, 9999)];
        alone.idle_bound = Amount::new(80, 800);
        shared.idle_bound = Amount::new(80, 800);
        let quotas = [alone, shared].map(|it| it.after_release(with_demand(1000), 10).quota);
        assert_eq!(quotas, [alone.idle_bound, Amount::new(10, 100)]);
    }

    #[test]
    fn a_batch_follows_demand_and_is_fair_under_max_live() {
        let mut sizing = pool(2, 9999);
        assert_eq!(sizing.after_acquire(with_demand(3), 100).held.objects, 3);
        assert_eq!(sizing.after_acquire(with_demand(5000), 5000).held, BATCH);
        sizing.has_max_live = true;
        assert_eq!(sizing.after_acquire(with_demand(99), 100).held.objects, 50);
    }

    #[test]
    fn slots_follow_the_objects_and_thin_out_among_many_threads() {
        let pools = [(1, 0), (1, 100), (1, 9999), (64, 9999), (5000, 9999)];
        let slots = pools.map(|(caches, live)| pool(caches, live).slots());
        assert_eq!(slots, [16, 128, 2048, 512, 16]);
    }
}
