//! One thread acquires and another releases: the objects created stay near the number in flight.

use std::sync::mpsc;
use std::thread;

use pool_core::{Pool, PoolBuilder};
use support::balance::balanced;
use support::threads::{Sleeper, hold};

fn created_by_hand_off<T: Send + 'static>(pool: &Pool<T>, objects: u64, slots: usize) -> u64 {
    let (sender, receiver) = mpsc::sync_channel(slots);
    let consumer = thread::spawn(move || receiver.into_iter().for_each(drop));
    for _ in 0..objects {
        sender.send(pool.acquire()).unwrap();
    }
    drop(sender);
    consumer.join().unwrap();
    let stats = balanced(pool.stats());
    assert_eq!((stats.released, stats.in_use), (objects, 0));
    println!(
        "{} created for {objects} through {slots} slots",
        stats.created
    );
    stats.created
}

#[test]
fn a_million_small_objects_through_256_slots_create_at_most_1000() {
    assert!(created_by_hand_off(&Pool::<String>::new(), 1_000_000, 256) <= 1000);
}

#[test]
fn hooks_do_not_change_that() {
    let pool = Pool::<String>::builder().on_release(|_| ()).build();
    assert!(created_by_hand_off(&pool, 100_000, 256) <= 1000);
}

#[test]
fn large_buffers_through_4_slots_create_at_most_16() {
    let pool = PoolBuilder::new(|| Vec::<u8>::with_capacity(1 << 20)).build();
    assert!(created_by_hand_off(&pool, 10_000, 4) <= 16);
}

#[test]
fn large_buffers_that_cannot_be_measured_create_at_most_16_too() {
    let pool = PoolBuilder::with_reset(|| Vec::<u8>::with_capacity(1 << 20), Vec::clear).build();
    assert!(created_by_hand_off(&pool, 10_000, 4) <= 16);
}

#[test]
fn a_sleeping_thread_hides_at_most_one_large_buffer() {
    let pool = PoolBuilder::new(|| Vec::<u8>::with_capacity(1 << 20)).build();
    let _sleeper = Sleeper::caching(&pool, 100);
    let _held = hold(&pool, 100);
    assert!(pool.stats().created <= 101);
}

#[test]
fn a_sleeping_thread_hides_at_most_one_of_the_buffers_that_grew_after_its_cache_was_warm() {
    let pool = Pool::<Vec<u8>>::new();
    let (sleeper, user) = (Sleeper::caching(&pool, 100), pool.clone());
    sleeper.run(move || {
        hold(&user, 100)
            .iter_mut()
            .for_each(|it| it.resize(1 << 20, 0))
    });
    let _held = hold(&pool, 100);
    assert!(pool.stats().created <= 101);
}

#[test]
fn threads_that_swap_roles_do_not_fill_their_caches_with_what_they_once_handed_on() {
    let pool = Pool::<String>::new();
    let threads = [(); 2].map(|()| Sleeper::spawn());
    for round in 0..4000 {
        let (producer, theirs) = (round / 100 % 2, pool.clone());
        let batch = threads[producer].run(move || hold(&theirs, 16));
        threads[1 - producer].run(move || drop(batch));
    }
    let peak = balanced(pool.stats()).peak;
    assert!(peak <= 512, "{peak} objects, with 16 in use");
}
