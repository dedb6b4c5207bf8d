//! What a pool costs beyond its objects. The `track` feature adds a word and an index.
//! `--nocapture` shows the figures.

use pool_core::{Pool, PoolBuilder};
use support::serial::alone;
use support::threads::hold;

use crate::fixture::{KIB, Message, bytes_left_by};

#[test]
fn an_object_costs_less_than_33_bytes_more_than_its_size() {
    const COUNT: usize = 100_000;
    let _alone = alone();
    let pool = PoolBuilder::new(|| [0_u64; 3]).build();
    // The thread's cache has a bounded size, which this reaches.
    drop(hold(&pool, 10_000));
    let bytes = bytes_left_by(|| drop(hold(&pool, 10_000 + COUNT)));
    println!("an object: {}", bytes / COUNT - 24);
    assert!((24..=24 + 32).contains(&(bytes / COUNT)));
}

#[test]
fn an_unused_pool_takes_less_than_1_kib() {
    const COUNT: usize = 10_000;
    let _alone = alone();
    for build in [Pool::<Message>::new, || Pool::builder().max_live(8).build()] {
        let mut pools = Vec::with_capacity(COUNT);
        let bytes = bytes_left_by(|| pools.resize_with(COUNT, build)) / COUNT;
        println!(
            "an unused pool, with max_live {:?}: {bytes}",
            pools[0].limits().max_live
        );
        assert!(bytes < KIB);
    }
}

#[test]
fn a_threads_cache_grows_with_the_pool_up_to_a_bound() {
    const COUNT: usize = 100;
    let _alone = alone();
    for (objects, most) in [(1, 2 * KIB), (4096, 34 * KIB)] {
        let pools: Vec<_> = (0..COUNT).map(|_| Pool::<String>::new()).collect();
        // `join` waits for the thread's exit, which takes its caches away.
        let stocked = pools.clone();
        let stock = move || stocked.iter().for_each(|pool| drop(hold(pool, objects)));
        std::thread::spawn(stock).join().unwrap();
        let bytes = bytes_left_by(|| pools.iter().for_each(|pool| drop(pool.acquire())));
        println!("a thread that uses a pool of {objects}: {}", bytes / COUNT);
        assert!((most / 4..most).contains(&(bytes / COUNT)));
    }
}
