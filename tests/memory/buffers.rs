//! The room that a `BufferPool` gives, and what becomes of a buffer that grows.

use pool_core::BufferPool;
use support::allocations::during;
use support::serial::alone;

use crate::fixture::{KIB, MIB};

#[test]
fn a_new_buffer_has_at_most_a_quarter_more_room_and_a_reused_one_twice() {
    let _alone = alone();
    let (reusing, mut random) = (BufferPool::<u8>::new(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let size = (4096.0 * 256_f64.powf(random.f64())) as usize;
        let new = BufferPool::<u8>::new().acquire(size).capacity();
        assert!((size..=size + size / 4).contains(&new), "{size}: {new}");
        assert!((size..=2 * size).contains(&reusing.acquire(size).capacity()));
    }
}

#[test]
fn a_buffer_of_just_over_half_the_bound_is_reused() {
    let _alone = alone();
    let buffers = BufferPool::<u8>::builder().max_idle_bytes(64 * MIB).build();
    (0..3).for_each(|_| drop(buffers.acquire(33 * MIB + 768 * KIB)));
    assert_eq!(buffers.stats().created, 1);
}

#[test]
fn a_buffer_that_grew_is_used_again() {
    let _alone = alone();
    let buffers = BufferPool::<u8>::new();
    let serve = || (0..100).for_each(|_| buffers.acquire(4 * KIB).resize(6 * KIB, 0));
    serve();
    assert_eq!(during(serve), 0);
}

#[test]
fn buffers_that_grow_to_a_size_that_nobody_asks_for_do_not_pile_up() {
    let _alone = alone();
    let buffers = BufferPool::<u8>::new();
    (0..100).for_each(|_| buffers.acquire(100).resize(MIB, 0));
    assert_eq!(buffers.stats().idle, 1);
    assert_eq!(during(|| drop(buffers.acquire(MIB))), 0);
}

#[test]
fn a_size_that_cannot_be_had_is_an_error_and_costs_nothing() {
    let _alone = alone();
    let buffers = BufferPool::<u32>::new();
    for size in [usize::MAX, usize::MAX / 4, usize::MAX / 16] {
        assert!(buffers.try_acquire(size).is_err());
    }
    assert!(buffers.try_acquire(1000).unwrap().capacity() >= 1000);
    let stats = buffers.stats();
    assert_eq!((stats.created, stats.idle, stats.in_use), (1, 1, 0));
}
