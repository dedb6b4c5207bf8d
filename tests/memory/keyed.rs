//! What keys and size classes cost.

use pool_core::{BufferPool, KeyedPool};
use support::allocations::{during, live_bytes};
use support::serial::alone;
use support::threads::Sleeper;

use crate::fixture::{KIB, MIB, SECOND, bytes_left_by};

#[test]
fn less_than_256_kib_stays_after_20_000_keys_expire() {
    let _alone = alone();
    let pool = KeyedPool::<String, Vec<u8>>::builder()
        .idle_timeout(SECOND)
        .build();
    let left = bytes_left_by(|| {
        let held = bytes_left_by(|| {
            (0..20_000).for_each(|key| drop(pool.acquire_or(&key.to_string(), Vec::new)))
        });
        assert!(held / 20_000 < 3 * KIB);
        assert_eq!(pool.tick(SECOND) + pool.tick(SECOND), 20_000);
    });
    assert!(left < 256 * KIB);
}

#[test]
fn keys_that_have_made_way_do_not_pile_up_with_no_tick() {
    let _alone = alone();
    let pool = KeyedPool::<u32, u32>::builder().max_idle(10).build();
    assert!(
        bytes_left_by(|| (0..20_000).for_each(|key| drop(pool.acquire_or(&key, || 0)))) < 256 * KIB
    );
}

#[test]
fn a_warm_key_allocates_nothing_also_when_it_is_borrowed() {
    let _alone = alone();
    let pool = KeyedPool::<String, Vec<u8>>::builder()
        .max_idle(1000)
        .idle_timeout(9 * SECOND)
        .build();
    let names = Vec::from_iter((0..100).map(|number| format!("prefab {number}")));
    let round = || {
        for name in &names {
            drop([(); 3].map(|()| pool.acquire_or(name.as_str(), Vec::new)));
        }
        pool.tick(SECOND);
    };
    round();
    assert_eq!(during(|| (0..100).for_each(|_| round())), 0);
}

#[test]
fn nor_do_many_keys_under_a_bound_whose_objects_no_cache_can_hold() {
    let _alone = alone();
    for (each, bound) in [(1, 1000), (1, 100), (2, 200)] {
        let pool = KeyedPool::<u32, Vec<u8>>::builder().max_idle(bound).build();
        let acquire = |key| pool.acquire_or(&key, || Vec::with_capacity(300_000));
        (0..100).for_each(|key| drop(Vec::from_iter((0..each).map(|_| acquire(key)))));
        let mut random = fastrand::Rng::with_seed(1);
        let mut round = || (0..2000).for_each(|_| drop(acquire(random.u32(..100))));
        round();
        assert_eq!(during(round), 0, "{each} of each key, of at most {bound}");
    }
}

#[test]
fn a_warm_size_allocates_nothing() {
    let _alone = alone();
    let buffers = BufferPool::<u8>::builder().max_idle_bytes(64 << 20).build();
    let round = || (0..22).for_each(|power| drop(buffers.acquire(1 << power)));
    round();
    assert_eq!(during(|| (0..3000).for_each(|_| round())), 0);
}

#[test]
fn finding_a_pool_by_name_allocates_nothing() {
    #[derive(pool_core::Poolable)]
    struct Orc;

    let _alone = alone();
    let own = Vec::from_iter((0..100).map(|number| {
        pool_core::Pool::<String>::builder()
            .name(format!("pool {number}"))
            .build()
    }));
    own.iter().for_each(pool_core::registry::add);
    for name in ["pool 57", "Orc"] {
        let spawn = || drop(pool_core::registry::find_by_name(name).unwrap().acquire());
        spawn();
        assert_eq!(during(spawn), 0, "{name}");
    }
}

/// The most that is allocated while `threads` threads each use every one of `keys` keys once, under a bound of 4 MiB.
fn peak_for_one_off_keys(keys: u32, threads: usize) -> usize {
    let pool = KeyedPool::<u32, [u8; 64]>::builder()
        .max_idle_bytes(4 * MIB)
        .build();
    let users: Vec<_> = (0..threads).map(|_| Sleeper::spawn()).collect();
    let (before, mut peak) = (live_bytes(), 0);
    for first in (0..keys).step_by(20) {
        for user in &users {
            let pool = pool.clone();
            user.run(move || {
                (first..first + 20).for_each(|key| drop(pool.acquire_or(&key, || [0; 64])))
            });
        }
        peak = peak.max(live_bytes().saturating_sub(before));
    }
    println!("{peak} bytes, {} objects", pool.stats().idle);
    peak
}

#[test]
fn a_byte_bound_covers_the_keys_too() {
    let _alone = alone();
    for (keys, threads) in [(30_000, 1), (2000, 32)] {
        assert!(peak_for_one_off_keys(keys, threads) < 4 * MIB + 256 * KIB);
    }
}
