//! Memory comes back with no tick and no thread. This program has its own `clock_gettime`, so it can move the clock.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(unsafe_code, reason = "the clock is a function of the C library")]

use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use pool_core::{BufferPool, Pool, Poolable};
use support::allocations::{Counting, freed_by, live_bytes};
use support::serial::alone;

#[global_allocator]
static HEAP: Counting = Counting;

static SECONDS_AHEAD: AtomicI64 = AtomicI64::new(0);

thread_local! {
    static READINGS: Cell<u64> = const { Cell::new(0) };
}

/// # Safety
///
/// `time` can be written.
#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(
    clock: libc::clockid_t,
    time: *mut libc::timespec,
) -> libc::c_int {
    READINGS.set(READINGS.get() + 1);
    // SAFETY: the caller vouches for the pointer.
    unsafe {
        let result = libc::syscall(libc::SYS_clock_gettime, clock, time);
        (*time).tv_sec += SECONDS_AHEAD.load(Relaxed);
        result as libc::c_int
    }
}

const MIB: usize = 1 << 20;

#[derive(Poolable)]
struct Message(Vec<u8>);

fn skip_a_second() {
    SECONDS_AHEAD.fetch_add(1, Relaxed);
}

/// 64 MB.
fn burst<G: std::ops::DerefMut<Target = Vec<u8>>>(acquire: impl Fn() -> G) {
    let mut held = Vec::from_iter((0..8000).map(|_| acquire()));
    held.iter_mut().for_each(|it| it.resize(8000, 1));
}

/// Thirty seconds with ten uses in each. Returns the most that one use freed.
fn half_a_minute(light_use: impl Fn(), let_a_second_pass: fn()) -> usize {
    let second = |_| {
        let_a_second_pass();
        (0..10).map(|_| freed_by(&light_use)).max().unwrap()
    };
    (0..30).map(second).max().unwrap()
}

fn a_burst_comes_back(is_used_again: bool, let_a_second_pass: fn()) {
    let _alone = alone();
    let (before, pool) = (live_bytes(), Pool::<Vec<u8>>::new());
    burst(|| pool.acquire());
    assert!(live_bytes() > before + 60 * MIB);
    let light_use = || match is_used_again {
        true => pool.acquire().push(1),
        false => Message::acquire().0.push(1),
    };
    let largest_piece = half_a_minute(light_use, let_a_second_pass);
    assert!(live_bytes() < before + MIB + MIB / 4, "{:?}", pool.stats());
    assert!(largest_piece < 3 * MIB);
}

#[test]
fn a_burst_comes_back_in_pieces_under_light_use() {
    a_burst_comes_back(true, skip_a_second);
}

#[test]
fn and_if_only_another_pool_is_used() {
    a_burst_comes_back(false, skip_a_second);
}

#[test]
#[ignore = "it takes 30 seconds"]
fn and_in_real_time() {
    a_burst_comes_back(false, || std::thread::sleep(Duration::from_secs(1)));
}

#[test]
fn and_from_a_buffer_pool() {
    let _alone = alone();
    let buffers = BufferPool::new();
    burst(|| buffers.acquire(8000));
    half_a_minute(|| drop(buffers.acquire(100)), skip_a_second);
    assert!(buffers.stats().idle_bytes as usize <= MIB + 1000);
}

#[test]
fn a_pool_that_has_been_ticked_loses_nothing_while_the_ticks_pause() {
    let _alone = alone();
    let pool = Pool::<Vec<u8>>::new();
    burst(|| pool.acquire());
    pool.tick(Duration::from_millis(16));
    half_a_minute(|| drop(pool.acquire()), skip_a_second);
    assert_eq!(pool.stats().idle, 8000);
}

#[test]
fn the_clock_is_read_rarely() {
    let _alone = alone();
    let pool = Pool::<Vec<u8>>::new();
    burst(|| pool.acquire());
    let before = READINGS.get();
    (0..100_000).for_each(|_| drop(pool.acquire()));
    assert!((1..1000).contains(&(READINGS.get() - before)));
}
