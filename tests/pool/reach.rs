//! No idle object is out of reach, whether its thread is asleep, busy or gone.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use pool_core::Pool;
use support::threads::{Sleeper, crowd, in_parallel};

use crate::rig::{Item, KINDS, Rig, SECOND};

/// `take` must account for every idle object, and says how many it found.
fn reaches_every_cache(take: fn(Pool<Item>) -> usize) {
    for (threads, gone) in [(1, false), (1, true), (3, false), (40, false), (40, true)] {
        for kind in KINDS {
            let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(SECOND));
            let mut sleepers: Vec<_> = (0..threads).map(|_| Sleeper::caching(&pool, 50)).collect();
            if gone {
                sleepers.clear();
            }
            let idle = rig.census.alive();
            assert!(idle >= 50);
            // Keeps the pool's drop from hiding what `take` missed.
            let _open = pool.clone();
            assert_eq!(take(pool) as u64, idle, "{kind:?}, {threads} threads");
            assert_eq!(rig.census.alive(), 0);
        }
    }
}

#[test]
fn clear_reaches_every_cache() {
    reaches_every_cache(|pool| pool.clear());
}

#[test]
fn remove_reaches_every_cache() {
    reaches_every_cache(|pool| {
        std::iter::repeat_with(|| pool.remove(1))
            .take_while(|&count| count == 1)
            .count()
    });
}

#[test]
fn acquire_idle_reaches_every_cache() {
    reaches_every_cache(|pool| {
        std::iter::from_fn(|| pool.acquire_idle())
            .map(pool_core::Pooled::discard)
            .count()
    });
}

#[test]
fn expiry_reaches_every_cache() {
    reaches_every_cache(|pool| pool.tick(SECOND) + pool.tick(SECOND));
}

#[test]
fn lowering_max_idle_reaches_every_cache() {
    reaches_every_cache(|pool| {
        pool.set_max_idle(Some(0));
        pool.stats().destroyed as usize
    });
}

#[test]
fn a_sleeping_thread_hides_at_most_2048_objects_or_256_kib() {
    for (room, most_hidden) in [(0, 2048), (16 << 10, 16)] {
        let pool = pool_core::PoolBuilder::new(move || String::with_capacity(room)).build();
        let sleeper = Sleeper::caching(&pool, 5000);
        sleeper.cycle(&pool, 5000);
        let _held = support::threads::hold(&pool, 5000);
        assert!(
            pool.stats().created <= 5000 + most_hidden,
            "{:?}",
            pool.stats()
        );
    }
}

#[test]
fn acquire_idle_never_misses_an_object_that_busy_threads_pass_around() {
    for crowded in [false, true] {
        let _crowd = crowded.then(crowd);
        for kind in KINDS {
            let (rig, pool) = Rig::with(kind);
            pool.add(4);
            in_parallel(4, |_| {
                for _ in 0..5000 {
                    pool.acquire_idle()
                        .expect("three other threads hold three at most")
                        .data
                        .push(1);
                }
            });
            assert_eq!(rig.audit(&pool).idle, 4);
        }
    }
}

#[test]
fn clear_takes_from_a_busy_thread() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        let done = AtomicBool::new(false);
        let cleared = in_parallel(2, |number| {
            let mut cleared = 0;
            while !done.load(SeqCst) {
                if number == 0 {
                    drop(support::threads::hold(&pool, 4));
                } else {
                    cleared += pool.clear() as u64;
                    done.store(cleared >= 100, SeqCst);
                }
            }
            cleared
        });
        assert_eq!(rig.audit(&pool).destroyed, cleared[1]);
    }
}
