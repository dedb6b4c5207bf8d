//! Byte bounds: a pool's over its caches, and a budget's over its pools.

use loom::thread::spawn;
use pool_core::{BufferPool, Pooled};

use crate::fixture::{self, Object, model, warm};

const SMALL: usize = 64;
const LARGE: usize = 128;

fn bytes(capacities: &[usize]) -> usize {
    capacities
        .iter()
        .map(|capacity| capacity + size_of::<Vec<u8>>())
        .sum()
}

/// With both sizes in existence, which loom could not see being built.
fn buffers(bound: usize) -> BufferPool<u8> {
    let buffers = BufferPool::builder().max_idle_bytes(bound).build();
    for capacity in [SMALL, LARGE] {
        drop(Pooled::detach(buffers.acquire(capacity)));
    }
    buffers
}

#[test]
fn max_idle_bytes_is_filled_and_never_passed() {
    model(|census| {
        let pool = warm(
            census
                .builder()
                .measure(|_| 1000)
                .max_idle_bytes(2 * (1000 + size_of::<Object>())),
            2,
        );
        let [mine, theirs, extra] = [(); 3].map(|()| pool.acquire());
        let other = fixture::spawn(&pool, |_| drop((theirs, extra)));
        drop(mine);
        other.join().unwrap();
        assert_eq!(census.alive(), 2);
        census.assert_all_idle(&pool);
    });
}

#[test]
fn lowering_max_idle_bytes_catches_a_release_that_is_under_way() {
    model(|census| {
        let pool = warm(census.builder().measure(|_| 1000), 2);
        let guard = pool.acquire();
        let setter = fixture::spawn(&pool, |pool| pool.set_max_idle_bytes(Some(2000)));
        drop(guard);
        setter.join().unwrap();
        assert_eq!(census.alive(), 1);
        census.assert_all_idle(&pool);
    });
}

#[test]
fn two_pools_that_race_for_the_last_room_get_it_once() {
    model(|_| {
        let buffers = buffers(bytes(&[LARGE]));
        let [small, large] = [SMALL, LARGE].map(|capacity| buffers.acquire(capacity));
        let other = spawn(move || drop(large));
        drop(small);
        other.join().unwrap();
        assert_eq!((buffers.stats().idle, buffers.stats().destroyed), (1, 1));
    });
}

#[test]
fn a_quota_that_is_taken_back_from_a_busy_cache_is_used_once_and_never_lost() {
    model(|_| {
        let buffers = buffers(bytes(&[LARGE]));
        drop(buffers.acquire(SMALL));
        // This thread's cache has a quota for the small one, which the large one needs.
        let [small, large] = [SMALL, LARGE].map(|capacity| buffers.acquire(capacity));
        let other = spawn(move || drop(large));
        drop(small);
        other.join().unwrap();
        assert_eq!(buffers.clear(), 1);
        drop(buffers.acquire(LARGE));
        assert_eq!(buffers.stats().idle, 1);
    });
}

#[test]
fn a_thread_that_exits_gives_its_quota_back() {
    model(|_| {
        let buffers = buffers(bytes(&[SMALL, LARGE]));
        let theirs = buffers.clone();
        spawn(move || drop(theirs.acquire(SMALL))).join().unwrap();
        drop(buffers.acquire(LARGE));
        assert_eq!(buffers.stats().idle_bytes as usize, bytes(&[SMALL, LARGE]));
    });
}
