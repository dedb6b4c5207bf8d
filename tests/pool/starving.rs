//! Neither sleeping threads nor light users keep a bound from a busy one.

use std::time::Duration;

use pool_core::{BufferPool, KeyedPool, Pool, PoolBuilder};
use support::threads::Sleeper;

const MIB: usize = 1 << 20;
const USES: usize = 20_000;
const A_HANDFUL: u64 = 4;

/// Has `count` threads each hold one object at the same time, release it, and sleep.
fn sleepers<G: Send + 'static>(count: usize, acquire: impl Fn() -> G) -> Vec<Sleeper> {
    let held: Vec<_> = (0..count).map(|_| acquire()).collect();
    let release = |guard| {
        let sleeper = Sleeper::spawn();
        sleeper.run(|| drop(guard));
        sleeper
    };
    held.into_iter().map(release).collect()
}

fn created_beside_sleepers(pool: &Pool<Vec<u8>>, count: usize) -> u64 {
    let _sleepers = sleepers(count, || pool.acquire());
    let before = pool.stats().created;
    (0..USES).for_each(|_| drop(pool.acquire()));
    pool.stats().created - before
}

#[test]
fn a_busy_thread_reuses_what_sleepers_have_filled_max_idle_with() {
    let pool = Pool::builder().max_idle(8).build();
    assert!(created_beside_sleepers(&pool, 8) <= A_HANDFUL);
}

#[test]
fn and_what_they_have_filled_max_idle_bytes_with() {
    for (room, bound) in [(4_000_000, 64 * MIB), (4000, 64 << 10)] {
        let builder = PoolBuilder::new(move || Vec::with_capacity(room));
        let pool = builder.max_idle_bytes(bound).build();
        assert!(created_beside_sleepers(&pool, 16) <= A_HANDFUL);
    }
}

#[test]
fn also_under_the_bound_of_all_keys_or_sizes() {
    let keyed = KeyedPool::<u8, u8>::builder().max_idle(8).build();
    let buffers = BufferPool::<u8>::builder().max_idle_bytes(8 * 1100).build();
    let _sleepers = sleepers(8, || (keyed.acquire_or(&0, || 0), buffers.acquire(1024)));
    (0..USES).for_each(|_| drop((keyed.acquire_or(&0, || 0), buffers.acquire(1024))));
    assert!(keyed.stats().created <= 8 + A_HANDFUL);
    assert!(buffers.stats().created <= 8 + A_HANDFUL);
}

#[test]
fn threads_that_take_turns_share_one_large_buffer() {
    let pool = PoolBuilder::new(|| Vec::<u8>::with_capacity(16 * MIB)).build();
    let _sleepers: Vec<_> = (0..64).map(|_| Sleeper::caching(&pool, 1)).collect();
    assert_eq!(pool.stats().created, 1);
}

#[test]
fn a_trickle_in_one_size_does_not_keep_the_bound_from_another() {
    for is_ticked in [false, true] {
        let buffers = BufferPool::<u8>::builder().max_idle_bytes(MIB).build();
        drop(Vec::from_iter((0..2000).map(|_| buffers.acquire(1024))));
        for _ in 0..100 {
            drop(buffers.acquire(1024));
            (0..100).for_each(|_| drop([(); 4].map(|()| buffers.acquire(64 << 10))));
            is_ticked.then(|| buffers.tick(Duration::from_millis(16)));
        }
        assert!(buffers.stats().created <= 2000 + 4 + A_HANDFUL);
    }
}

#[test]
fn the_last_of_thousands_of_keys_to_be_released_get_the_bound() {
    let pool = KeyedPool::<u32, u32>::builder().max_idle(64).build();
    let held: Vec<_> = (0..30_000).map(|key| pool.acquire_or(&key, || 0)).collect();
    drop(held);
    let stats = pool.stats();
    assert_eq!((stats.idle, stats.destroyed), (64, 30_000 - 64));
    (30_000 - 64..30_000).for_each(|key| drop(pool.acquire_or(&key, || unreachable!())));
}
