//! Vectors by size class.

use std::mem::take;
use std::time::Duration;

use pool_core::{BufferPool, Pooled};
use support::balance::balanced;
use support::census::{Census, Member};
use support::panics::message_of;
use support::threads::Sleeper;

use crate::rig::SECOND;

const KIB: usize = 1024;

#[track_caller]
fn assert_room_fits<T: Send + 'static>(buffers: &BufferPool<T>) {
    for capacity in (0..300).chain([4095, 4096, 4097, 100_000]) {
        let buffer = buffers.acquire(capacity);
        let most = (2 * capacity * size_of::<T>()).max(64).max(size_of::<T>());
        assert!(buffer.is_empty() && buffer.capacity() >= capacity);
        assert!(
            buffer.capacity() * size_of::<T>() <= most,
            "{} for {capacity}",
            buffer.capacity()
        );
    }
}

#[test]
fn a_buffer_has_the_room_asked_for_and_at_most_twice_that() {
    assert_room_fits(&BufferPool::<u8>::new());
    assert_room_fits(&BufferPool::<[u8; 3]>::new());
    assert_room_fits(&BufferPool::<[u64; 9]>::default());
    assert_room_fits(&BufferPool::<()>::new());
}

#[test]
fn a_buffer_that_grew_shrank_or_was_taken_never_comes_out_in_the_wrong_class() {
    let changes: [fn(&mut Vec<u8>); 4] = [
        |buffer| buffer.reserve(100_000),
        |buffer| buffer.shrink_to(100),
        |buffer| drop(take(buffer)),
        |buffer| buffer.reserve_exact(4097),
    ];
    let buffers = BufferPool::<u8>::new();
    for change in changes {
        change(&mut buffers.acquire(4096));
        assert_room_fits(&buffers);
    }
    let stats = balanced(buffers.stats());
    assert_eq!((stats.rejected, stats.detached, stats.attached), (3, 1, 1));
}

#[test]
fn elements_are_dropped_at_release_and_guards_outlive_the_pool() {
    let (census, buffers) = (Census::default(), BufferPool::<Member>::new());
    buffers.acquire(2).push(census.enrol());
    assert_eq!((census.alive(), buffers.stats().idle), (0, 1));
    let mut buffer = buffers.clone().acquire(2);
    drop(buffers);
    buffer.push(census.enrol());
    drop(buffer);
    assert_eq!(census.alive(), 0);
}

#[test]
fn an_impossible_size_panics_with_the_cause_and_harms_nothing() {
    let buffers = BufferPool::<u32>::new();
    for capacity in [usize::MAX, usize::MAX / 4] {
        let message = message_of(|| buffers.acquire(capacity));
        assert!(
            message.contains(&format!("{capacity} elements of `u32`")),
            "{message}"
        );
    }
    assert_room_fits(&buffers);
}

#[test]
fn the_counters_cover_all_sizes_and_the_peak_is_that_of_their_sum() {
    let buffers = BufferPool::<u8>::new();
    drop(Pooled::detach(buffers.acquire(100)));
    let _held = buffers.acquire(KIB);
    drop(buffers.acquire(4 * KIB));
    let stats = balanced(buffers.stats());
    assert_eq!((stats.created, stats.in_use, stats.peak), (3, 1, 2));
    assert_eq!(stats.idle_bytes as usize, 4 * KIB + size_of::<Vec<u8>>());
}

#[test]
fn clear_and_expiry_reach_every_size_on_every_thread() {
    let (buffers, sleeper) = (
        BufferPool::<u8>::builder().idle_timeout(SECOND).build(),
        Sleeper::spawn(),
    );
    let stock = || {
        let buffers = buffers.clone();
        sleeper.run(move || drop([100, KIB, 100 * KIB].map(|size| buffers.acquire(size))));
    };
    stock();
    assert_eq!(buffers.clear(), 3);
    stock();
    assert_eq!([(); 2].map(|()| buffers.tick(SECOND)), [0, 3]);
}

#[test]
fn a_size_that_is_no_longer_used_makes_way_with_or_without_ticks() {
    for ticked in [false, true] {
        let buffers = BufferPool::<u8>::builder()
            .max_idle_bytes(100 * KIB)
            .build();
        drop([(); 99].map(|()| buffers.acquire(KIB)));
        for _ in 0..if ticked { 3 } else { 200 } {
            drop(buffers.acquire(32 * KIB));
            ticked.then(|| buffers.tick(Duration::ZERO));
        }
        let created = buffers.stats().created;
        (0..100).for_each(|_| drop(buffers.acquire(32 * KIB)));
        assert_eq!(balanced(buffers.stats()).created, created);
    }
}
