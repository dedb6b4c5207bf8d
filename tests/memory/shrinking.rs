//! When objects go, the bookkeeping goes too.

use std::pin::Pin;
use std::task::{Context, Waker};

use pool_core::{Pool, Poolable, Pooled, registry};
use support::serial::alone;
use support::threads::{Sleeper, hold};

use crate::fixture::{KIB, Message, NOISE, SECOND, bytes_left_by, pools};

#[derive(Poolable)]
#[pool(idle_timeout = SECOND)]
struct Particle(u64);

#[test]
fn less_than_256_kib_stays_after_a_million_expire() {
    let _alone = alone();
    let pool = Pool::<Particle>::new();
    let left = bytes_left_by(|| {
        drop(hold(&pool, 1_000_000));
        for _ in 0..4 {
            drop(hold(&pool, 10));
            pool.tick(SECOND);
        }
    });
    assert_eq!(pool.stats().idle, 10);
    assert!(left < 256 * KIB);
}

#[test]
fn clear_shrinks_the_caches_of_sleeping_threads() {
    let _alone = alone();
    for pool in pools() {
        let sleepers: Vec<_> = (0..16).map(|_| Sleeper::caching(&pool, 1)).collect();
        let left = bytes_left_by(|| {
            for (number, sleeper) in sleepers.iter().enumerate() {
                sleeper.cycle(&pool, 3000 + number);
            }
            pool.clear();
        });
        assert!(left < NOISE, "{}", pool.name());
    }
}

#[test]
fn clear_shrinks_the_caches_that_an_earlier_removal_left_alone() {
    let _alone = alone();
    let pool = Pool::<Particle>::new();
    let sleepers: Vec<_> = (0..4).map(|_| Sleeper::caching(&pool, 1)).collect();
    let left = bytes_left_by(|| {
        pool.prewarm(3000);
        sleepers.iter().for_each(|sleeper| sleeper.cycle(&pool, 2));
        pool.remove(2984);
        pool.clear();
    });
    assert!(left < NOISE);
}

#[test]
fn clear_shrinks_the_caches_of_a_pool_whose_depot_was_never_large() {
    let _alone = alone();
    let pool = Pool::<Particle>::builder().max_idle(64).build();
    let sleepers: Vec<_> = (0..8).map(|_| Sleeper::spawn()).collect();
    let _kept = hold(&pool, 40);
    let left = bytes_left_by(|| {
        let burst = hold(&pool, 5000);
        sleepers.iter().for_each(|sleeper| sleeper.cycle(&pool, 1));
        drop(burst);
        pool.clear();
    });
    assert!(left < NOISE);
}

#[test]
fn expiry_shrinks_the_caches_of_threads_that_keep_working() {
    let _alone = alone();
    let pool = Pool::<Particle>::new();
    let workers: Vec<_> = (0..16).map(|_| Sleeper::caching(&pool, 1)).collect();
    let left = bytes_left_by(|| {
        pool.prewarm(3000);
        for _ in 0..4 {
            workers.iter().for_each(|worker| worker.cycle(&pool, 1));
            pool.tick(SECOND);
        }
    });
    assert!(left < NOISE);
}

#[test]
fn clear_shrinks_the_caches_that_are_empty() {
    let _alone = alone();
    let pools: Vec<_> = (0..16).map(|_| Pool::<Particle>::new()).collect();
    pools.iter().for_each(|pool| drop(pool.acquire()));
    let left = bytes_left_by(|| {
        for pool in &pools {
            drop(hold(pool, 2000));
            let last = pool.acquire();
            hold(pool, 1999).into_iter().for_each(Pooled::discard);
            assert_eq!(pool.clear(), 0);
            drop(last);
        }
    });
    assert!(left < NOISE);
}

#[test]
fn a_queue_of_a_hundred_thousand_leaves_nothing() {
    let _alone = alone();
    let pool = Pool::<Message>::builder().max_live(1).build();
    let (_held, context) = (pool.acquire(), &mut Context::from_waker(Waker::noop()));
    let left = bytes_left_by(|| {
        let mut queue: Vec<_> = (0..100_000).map(|_| pool.acquire_async()).collect();
        assert!(
            queue
                .iter_mut()
                .all(|waiter| Pin::new(waiter).poll(context).is_pending())
        );
    });
    assert!(left < NOISE);
}

#[test]
fn a_hundred_thousand_short_lived_pools_leave_nothing_in_any_thread() {
    let _alone = alone();
    let sleeper = Sleeper::spawn();
    let left = bytes_left_by(|| {
        // The sleeper keeps its caches of the last few, until it meets another pool.
        for _ in 0..5000 {
            let pools: Vec<_> = (0..20).map(|_| Pool::<Particle>::new()).collect();
            registry::add(&pools[0]);
            let outliving: Vec<_> = pools.iter().map(Pool::acquire).collect();
            sleeper.run(move || pools.iter().for_each(|pool| drop(pool.acquire())));
            drop(outliving);
        }
    });
    assert!(left < NOISE);
}

#[test]
fn a_thread_keeps_little_of_the_pools_that_another_drops_and_only_until_it_meets_one() {
    const COUNT: usize = 2000;
    let _alone = alone();
    let sleeper = Sleeper::spawn();
    let left = bytes_left_by(|| {
        let asleep = bytes_left_by(|| {
            let pools: Vec<_> = (0..COUNT).map(|_| Pool::<Particle>::new()).collect();
            let (stocked, emptied) = pools.split_at(COUNT / 2);
            stocked.iter().for_each(|pool| sleeper.cycle(pool, 100));
            // The drop of these has no reason to reach into the cache.
            for pool in emptied {
                sleeper.cycle(pool, 100);
                let pool = pool.clone();
                sleeper.run(move || {
                    hold(&pool, 100)
                        .into_iter()
                        .for_each(|it| _ = Pooled::detach(it))
                });
            }
        });
        assert!(asleep < COUNT * 300);
        sleeper.cycle(&Pool::<Particle>::new(), 1);
    });
    assert!(left < NOISE);
}
