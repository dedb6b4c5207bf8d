//! Pressing on a byte bound from many threads.

use std::sync::{Barrier, Mutex};

use pool_core::{Pooled, Stats};

use crate::balance::balanced;
use crate::threads::in_parallel;

const THREADS: usize = 16;
/// Which rounds end near the bound depends on the scheduler. About one run in a hundred has no such round.
const MOST_RUNS: usize = 10;

/// Checks that the pools, whose `stats` are given, come within a tenth of the bound and never pass it.
pub fn assert_bound_holds(
    bound: usize,
    acquire: impl Fn(usize) -> Pooled<Vec<u8>> + Sync,
    stats: impl Fn() -> Vec<Stats> + Sync,
) {
    let came_near = (0..MOST_RUNS).any(|_| {
        let most = most_idle_bytes(bound, &acquire, &stats);
        assert!(most <= bound, "{most} bytes were idle");
        most > bound / 10 * 9
    });
    assert!(came_near, "the bound was never near");
}

/// Has threads `acquire` buffers of many sizes and pass them around. After each round they all stop, as only then are the
/// `stats` exact.
fn most_idle_bytes(
    bound: usize,
    acquire: impl Fn(usize) -> Pooled<Vec<u8>> + Sync,
    stats: impl Fn() -> Vec<Stats> + Sync,
) -> usize {
    let (barrier, exchange, seen) = (
        Barrier::new(THREADS),
        Mutex::new(None),
        Mutex::new(Vec::new()),
    );
    in_parallel(THREADS, |thread| {
        let mut random = fastrand::Rng::with_seed(thread as u64);
        for _ in 0..100 {
            for _ in 0..random.usize(..8) {
                let mut held = Vec::from_iter(
                    (0..random.usize(..12)).map(|_| acquire(bound >> random.u32(2..14))),
                );
                let _from_another_thread =
                    std::mem::replace(&mut *exchange.lock().unwrap(), held.pop());
            }
            if barrier.wait().is_leader() {
                seen.lock().unwrap().push(stats());
            }
            barrier.wait();
        }
    });
    let total = |pools: Vec<Stats>| {
        pools
            .into_iter()
            .map(|pool| balanced(pool).idle_bytes as usize)
            .sum()
    };
    let totals = seen.into_inner().unwrap().into_iter().map(total);
    totals.max().unwrap_or(0)
}
