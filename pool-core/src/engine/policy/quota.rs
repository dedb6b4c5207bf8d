//! How much a thread's cache may hold.
//!
//! A large cache saves visits to the lock, and hides its objects from other threads, which would then create more. So
//! any thread may cache a few. One that acquires many may cache many, and is robbed when another thread runs out.

use super::amount::Amount;

/// The most that a cache keeps while another thread has to create, unless it is a single object.
const FEW: Amount = Amount::new(128, 256 << 10);
/// The most that a cache ever holds, unless it is a single object. A slot costs two words for each thread and pool.
pub const MANY: Amount = Amount::new(2048, 4 << 20);
/// The most that one visit to the depot copies. More would save locking, and leave less for other threads. A trade
/// fetches up to two batches, so they must add up to a full cache.
const BATCH: Amount = Amount::new(MANY.objects / 2, 1 << 20);
/// The slots of a cache in a pool of few objects. More would save a growing pool a few allocations.
const FIRST_SLOTS: usize = 16;
/// The slots of all of a pool's caches together. Beyond it, each cache gets fewer.
const SLOTS_IN_POOL: usize = 16 * MANY.objects;
/// After a barrier that an acquire or a release needed, this many objects pass through the lock before any is cached
/// again. That spreads the barrier's microseconds thinly over a workload that would need it all the time.
pub const PAUSE: u32 = if cfg!(pool_core_loom) { 1 } else { 1024 };

/// How long a cache with a surplus is watched before it is robbed: about a microsecond, a fraction of the barrier.
pub const WATCH_SPINS: u32 = 48;
/// After a burst was seen, this many acquires create an object with no watching. Any one watch can mistake a burst for
/// rest, so watching each time would rob it in the end. More would create more objects than a pool needs.
pub const SPARED_MISSES: u8 = 32;

/// Whether a watched cache is in the middle of a burst. One object with a dozen nested guards must not look like one, or
/// a warm server would go on creating.
pub fn is_burst(before: Amount, after: Amount) -> bool {
    before.objects.abs_diff(after.objects) >= 48
}

/// Whether a cache with this much must give it up to a thread that has run out.
pub fn is_surplus(held: Amount) -> bool {
    held.objects > 1 && !held.fits_in(FEW)
}

/// The part of a quota that a cache which `needs` so much is likely to use. The rest would be kept from other caches and
/// other pools for nothing.
pub fn fitted(quota: Amount, needs: Amount) -> Amount {
    let twice_the_mean = 2 * needs.bytes.div_ceil(needs.objects as u64);
    let likely = twice_the_mean.saturating_mul(quota.objects as u64);
    Amount::new(quota.objects, quota.bytes.min(likely))
}

/// What the quotas of a pool's caches depend on.
#[derive(Clone, Copy)]
pub struct Sizing {
    pub caches: usize,
    pub live: usize,
    pub idle_bound: Amount,
    /// Whether an acquire must find every idle object before it may create one.
    pub exhaustive: bool,
}

impl Sizing {
    /// The quota for a thread that releases an object of `bytes`, and has so far wanted `demand` from the depot.
    pub fn quota(&self, demand: usize, bytes: u64) -> Amount {
        // For a thread that only releases. All such caches together hide at most half of the pool.
        let unearned = (self.live / (2 * self.caches)).clamp(1, FEW.objects);
        let earned = Amount::new(demand, bytes.saturating_mul(demand as u64)).min(MANY);
        let wanted = earned.max(Amount::new(unearned, FEW.bytes));
        wanted.min(self.share()).max(Amount::new(1, bytes))
    }

    /// How much an empty cache fetches from a depot of `in_depot` objects.
    pub fn batch(&self, demand: usize, in_depot: usize) -> Amount {
        // There, a thread that took the others' part would only have it stolen back.
        let fair = if self.exhaustive {
            in_depot / self.caches
        } else {
            in_depot
        };
        Amount::new(demand.min(fair), u64::MAX)
            .min(BATCH)
            .min(self.share())
    }

    /// How many slots a cache should have.
    pub fn slots(&self) -> usize {
        let share = (SLOTS_IN_POOL / self.caches.max(1)).min(MANY.objects);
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

    const MIB: u64 = 1 << 20;
    const POOL: Sizing = Sizing {
        caches: 2,
        live: 10_000,
        idle_bound: Amount::ANY,
        exhaustive: false,
    };

    #[test]
    fn a_thread_that_only_releases_never_has_a_surplus() {
        for bytes in [0, 64, 4096] {
            assert!(!is_surplus(POOL.quota(0, bytes)));
        }
        assert_eq!(POOL.quota(0, 8 * MIB).bytes, 8 * MIB, "room for one");
        assert!(!is_surplus(Amount::new(1, 8 * MIB)));
        assert!(is_surplus(Amount::new(2, MIB)) && is_surplus(Amount::new(129, 0)));
    }

    #[test]
    fn a_burst_in_either_direction_is_one_and_a_dozen_nested_guards_are_not() {
        let change_to = |objects| is_burst(Amount::new(500, 0), Amount::new(objects, 0));
        assert_eq!(
            [400, 487, 513, 600].map(change_to),
            [true, false, false, true]
        );
    }

    #[test]
    fn threads_that_only_release_hide_at_most_half_of_a_small_pool() {
        assert_eq!(Sizing { live: 12, ..POOL }.quota(0, 64).objects, 3);
    }

    #[test]
    fn a_quota_grows_with_demand_up_to_a_bound() {
        assert_eq!(POOL.quota(500, 1024), Amount::new(500, 500 * 1024));
        assert_eq!(POOL.quota(usize::MAX, MIB), MANY);
    }

    #[test]
    fn a_cache_of_small_objects_does_not_get_the_bytes_for_large_ones() {
        assert_eq!(
            fitted(FEW, Amount::new(10, 640)),
            Amount::new(128, 128 * 128)
        );
        assert_eq!(fitted(FEW, Amount::new(1, 100_000)), FEW);
    }

    #[test]
    fn one_cache_may_have_the_whole_bound_and_several_share_half() {
        let idle_bound = Amount::new(80, 8000);
        let quota = |caches| {
            let pool = Sizing {
                caches,
                idle_bound,
                ..POOL
            };
            pool.quota(1000, 10)
        };
        assert_eq!([quota(1), quota(4)], [idle_bound, Amount::new(10, 1000)]);
    }

    #[test]
    fn a_batch_follows_demand_and_is_fair_where_hidden_objects_cost_a_barrier() {
        let exhaustive = Sizing {
            exhaustive: true,
            ..POOL
        };
        assert_eq!(POOL.batch(3, 100).objects, 3);
        assert_eq!(POOL.batch(5000, 5000), BATCH);
        assert_eq!(exhaustive.batch(5000, 100).objects, 50);
    }

    #[test]
    fn slots_follow_the_objects_and_thin_out_among_many_threads() {
        let slots = |caches, live| {
            let pool = Sizing {
                caches,
                live,
                ..POOL
            };
            pool.slots()
        };
        assert_eq!(
            [slots(1, 0), slots(1, 100), slots(1, 9999)],
            [16, 128, 2048]
        );
        assert_eq!([slots(64, 9999), slots(5000, 9999)], [512, 16]);
    }
}
