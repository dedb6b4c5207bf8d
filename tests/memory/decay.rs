//! What the default timeout takes, and what it leaves. Ticks are the time here; `tests/decay.rs` has the clock.

use std::time::Duration;

use pool_core::{BufferPool, Clear, KeyedPool, Pool, PoolBuilder, Poolable, ReuseVec};
use support::serial::alone;

use crate::fixture::{KIB, MIB, SECOND};

type Page = [u8; 8 * KIB];
const BURST: u64 = 1000;

fn wait<T: 'static>(pool: &Pool<T>) -> u64 {
    (0..30).for_each(|_| _ = pool.tick(SECOND));
    pool.stats().idle
}

fn idle_after_a_burst<T: 'static>(pool: Pool<T>) -> u64 {
    drop(Vec::from_iter((0..BURST).map(|_| pool.acquire())));
    wait(&pool)
}

#[derive(Poolable)]
struct Plain(
    Page,
    ReuseVec<Plain>,
    Box<(String, u8)>,
    Option<std::fs::File>,
);

#[test]
fn a_burst_of_plain_objects_goes_but_for_a_mebibyte() {
    let _alone = alone();
    let left = idle_after_a_burst(Pool::<Plain>::new());
    assert!((120..=128).contains(&left), "{left}");
    let timeout = |timeout| Pool::<Plain>::builder().idle_timeout(timeout).build();
    assert_eq!(idle_after_a_burst(timeout(Duration::MAX)), BURST);
    assert_eq!(idle_after_a_burst(timeout(SECOND)), 0);
}

#[test]
fn objects_that_may_hold_a_resource_stay() {
    #[derive(Clear)]
    struct Noisy(u8);

    impl Drop for Noisy {
        fn drop(&mut self) {}
    }

    #[derive(Poolable)]
    struct WithDrop(Page, ReuseVec<Box<Noisy>>);

    #[derive(Poolable)]
    struct WithSkip(Page, #[pool(skip)] u32);

    #[derive(Poolable)]
    struct WithFunction(Page, #[pool(with = String::clear)] String);

    let _alone = alone();
    let left = [
        idle_after_a_burst(Pool::<WithDrop>::new()),
        idle_after_a_burst(Pool::<WithSkip>::new()),
        idle_after_a_burst(Pool::<WithFunction>::new()),
        idle_after_a_burst(PoolBuilder::new(|| Vec::<u8>::with_capacity(8 * KIB)).build()),
        idle_after_a_burst(Pool::<Plain>::builder().on_destroy(|_| ()).build()),
    ];
    assert_eq!(left, [BURST; 5]);
}

#[test]
fn what_the_user_asked_for_or_brought_stays() {
    let _alone = alone();
    let stockings: [fn(&Pool<Plain>); 3] = [
        |pool| _ = pool.prewarm(500),
        |pool| _ = pool.add(500),
        |pool| {
            drop(Vec::from_iter(
                (0..500).map(|_| pool.attach(pool_core::Fresh::fresh())),
            ))
        },
    ];
    for stock in stockings {
        let pool = Pool::new();
        stock(&pool);
        assert_eq!(idle_after_a_burst(pool.clone()), 500);
        pool.clear();
        assert!(idle_after_a_burst(pool) <= 128);
    }
}

#[test]
fn the_sizes_of_a_buffer_pool_share_the_mebibyte() {
    let _alone = alone();
    let buffers = BufferPool::<u8>::new();
    drop(Vec::from_iter(
        (0..500).map(|at| buffers.acquire((4 + at % 100) * KIB)),
    ));
    (0..30).for_each(|_| _ = buffers.tick(SECOND));
    let left = buffers.stats().idle_bytes as usize;
    assert!((MIB / 2..=MIB).contains(&left), "{left}");
}

#[test]
fn clear_key_destroys_the_idle_objects_of_one_key() {
    let _alone = alone();
    let pool = KeyedPool::<String, Vec<u8>>::builder().build();
    let acquire = |key: &str| pool.acquire_or(key, Vec::new);
    drop(["tree", "tree", "rock"].map(acquire));
    let in_use = acquire("tree");
    assert_eq!(
        ["tree", "tree", "bush"].map(|key| pool.clear_key(key)),
        [1, 0, 0]
    );
    drop(in_use);
    assert_eq!(pool.stats().idle, 2);
}
