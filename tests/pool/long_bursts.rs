//! Bursts that fill a thread's cache several times over, so that whole arrays of objects move to the depot and back.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use pool_core::{Pool, PoolBuilder, Pooled};
use support::balance::balanced;
use support::threads::{hold, in_parallel};

use crate::rig::SECOND;

const MOST_HELD: usize = 12_000;
const EXPIRED_PER_TICK: usize = 700;

/// Each object is its own serial number, and has a size that follows from it.
fn numbers() -> PoolBuilder<usize> {
    let next = AtomicUsize::new(0);
    PoolBuilder::with_reset(move || next.fetch_add(1, Relaxed), |_| ())
        .measure(|&number| heap_bytes(number))
        .idle_timeout(SECOND)
        .max_expired_per_tick(EXPIRED_PER_TICK)
}

fn heap_bytes(number: usize) -> usize {
    number % 97
}

/// Often a multiple of a cache's length, or near one.
fn burst_length(random: &mut Rng) -> usize {
    match random.u8(..3) {
        0 => random.usize(..4),
        1 => 1024 * random.usize(1..10) + random.usize(..3) - 1,
        _ => random.usize(..MOST_HELD),
    }
}

/// What a pool that one thread uses must be like.
#[derive(Default)]
struct Stack {
    /// The newest last.
    idle: Vec<usize>,
    /// How many at the bottom have been idle since the period began, and since the one before.
    old: usize,
    due: usize,
}

impl Stack {
    fn pop(&mut self) -> Option<usize> {
        let newest = self.idle.pop();
        self.old = self.old.min(self.idle.len());
        self.due = self.due.min(self.old);
        newest
    }

    fn tick(&mut self, elapsed: Duration) -> usize {
        if elapsed == SECOND {
            (self.due, self.old) = (self.old, self.idle.len());
        }
        let expired = self.due.min(EXPIRED_PER_TICK);
        self.idle.drain(..expired);
        (self.due, self.old) = (self.due - expired, self.old - expired);
        expired
    }

    fn bytes(&self) -> u64 {
        let each = |&number| (size_of::<usize>() + heap_bytes(number)) as u64;
        self.idle.iter().map(each).sum()
    }
}

#[test]
fn they_keep_the_order_the_bytes_and_the_age_of_every_object() {
    let limits: [fn(PoolBuilder<usize>) -> PoolBuilder<usize>; 3] = [
        |plain| plain,
        |plain| plain.max_idle(2 * MOST_HELD).max_idle_bytes(4 << 20),
        |plain| plain.max_live(MOST_HELD),
    ];
    for (seed, limit) in (0..).zip(limits) {
        let (pool, mut random) = (limit(numbers()).build(), Rng::with_seed(seed));
        let (mut expected, mut held) = (Stack::default(), Vec::<Pooled<usize>>::new());
        for _ in 0..400 {
            let count = burst_length(&mut random);
            match random.u8(..9) {
                0..4 => (0..count.min(MOST_HELD - held.len())).for_each(|_| {
                    let number = pool.acquire();
                    assert_eq!(*number, expected.pop().unwrap_or(*number));
                    held.push(number);
                }),
                4..8 => {
                    let released = held.drain(held.len().saturating_sub(count)..);
                    expected.idle.extend(released.map(|number| *number));
                }
                _ => {
                    let elapsed = SECOND * random.u32(..2);
                    assert_eq!(pool.tick(elapsed), expected.tick(elapsed));
                }
            }
            let stats = balanced(pool.stats());
            assert_eq!(stats.idle, expected.idle.len() as u64);
            assert_eq!(stats.idle_bytes, expected.bytes());
        }
        assert!(pool.stats().expired > 0);
    }
}

#[test]
fn a_burst_in_the_middle_of_an_expiry_saves_only_the_objects_that_it_takes() {
    let pool = numbers().build();
    drop(hold(&pool, MOST_HELD));
    assert_eq!([SECOND; 2].map(|it| pool.tick(it)), [0, EXPIRED_PER_TICK]);
    let _held = hold(&pool, MOST_HELD / 2);
    while pool.tick(Duration::ZERO) > 0 {}
    assert_eq!(pool.stats().idle, 0);
}

#[test]
fn threads_that_make_them_and_rob_each_other_lose_and_double_no_object() {
    let pool: Pool<usize> = numbers().build();
    let kept = in_parallel(3, |thread| {
        let (mut random, mut held) = (Rng::with_seed(thread as u64), Vec::new());
        for _ in 0..40 {
            held.truncate(random.usize(..100));
            match random.u8(..8) {
                0 => _ = pool.remove(random.usize(..3000)),
                1 => _ = pool.tick(SECOND),
                _ => {}
            }
            held.extend((0..burst_length(&mut random)).map(|_| pool.acquire()));
        }
        held
    });
    let idle = Vec::from_iter(std::iter::from_fn(|| pool.acquire_idle()));
    let mut all = Vec::from_iter(kept.iter().flatten().chain(&idle).map(|number| **number));
    let stats = balanced(pool.stats());
    assert_eq!((stats.idle, stats.idle_bytes), (0, 0));
    assert_eq!(stats.created - stats.destroyed, all.len() as u64);
    all.sort_unstable();
    assert!(all.is_sorted_by(|a, b| a < b));
}
