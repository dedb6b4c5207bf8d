//! A pool with no options against no pool, on mimalloc, under the traffic that makes pools hoard memory.

mod common;

use std::collections::VecDeque;
use std::hint::black_box;
use std::ops::DerefMut;
use std::time::Duration;

use fastrand::Rng;
use pool_core::{Pool, Poolable};
use support::workloads::*;

use common::paired::{Contender, compare};
use common::patterns::BURST;

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TURN: Duration = Duration::from_millis(4);

fn main() {
    for (name, in_flight, size) in MIXED_SIZES {
        requests(name, in_flight, size);
    }
    race(&ONE_LONG_STRING, 0);
    race(&UNEVEN_LISTS, 0);
    race(&REGROUPED, 0);
    race(&RANDOM_TREES, 0);
    race(&MANY_SMALL, 500_000);
    race(&EVEN_BATCHES, 0);
    race(&STEADY_SCRATCH, 0);
    race(
        &Workload {
            uses: usize::MAX,
            ..TABLE_OUTLIER
        },
        11,
    );
    large_and_small();
}

/// The clock starts after `untimed` uses.
fn race<T: Poolable + Default>(workload: &Workload<T>, untimed: usize) {
    fn contender<'a>(
        name: &'static str,
        untimed: usize,
        mut step: impl FnMut() + 'a,
    ) -> Contender<'a> {
        (0..untimed).for_each(|_| step());
        Contender::new(name, 1, step)
    }

    compare(workload.name, TURN, |rounds| {
        let pool = Pool::<T>::new();
        rounds.race([
            contender("no pool", untimed, workload.steps(|| Inline(T::default()))),
            contender("pooled", untimed, workload.steps(|| pool.acquire())),
        ]);
    });
}

/// Every byte is written. Each turn does the same requests for all, and the turns together go through the row.
fn requests(name: &str, in_flight: usize, size: Size) {
    // These two rows never change, and are slow. A turn of another begins in the middle of a phase.
    let per_turn = if name.starts_with("half") || name.starts_with("15%") {
        1000
    } else {
        REQUESTS / 10
    };

    fn contender<'a, G: DerefMut<Target = Vec<u8>> + 'a>(
        name: &'static str,
        (in_flight, size, per_turn): (usize, Size, usize),
        is_emptied: bool,
        acquire: impl Fn() -> G + 'a,
    ) -> Contender<'a> {
        let (mut random, mut numbers) =
            (Rng::with_seed(1), (0..REQUESTS).cycle().skip(per_turn / 2));
        let mut under_way = VecDeque::with_capacity(in_flight);
        Contender::new(name, per_turn, move || {
            for number in numbers.by_ref().take(per_turn) {
                under_way.truncate(in_flight - 1);
                let mut buffer = acquire();
                buffer.resize(size(&mut random, number), 1);
                black_box(&mut *buffer).truncate(if is_emptied { 0 } else { usize::MAX });
                under_way.push_front(buffer);
            }
        })
    }

    compare(name, Duration::ZERO, |rounds| {
        let [filled, emptied] = [(); 2].map(|()| Pool::new());
        rounds.race([
            contender("no pool", (in_flight, size, per_turn), false, || {
                Inline(Vec::new())
            }),
            contender("pooled", (in_flight, size, per_turn), false, || {
                filled.acquire()
            }),
            contender("pooled, emptied", (in_flight, size, per_turn), true, || {
                emptied.acquire()
            }),
        ]);
    });
}

/// Nothing is written, so all that is timed is the pool.
fn large_and_small() {
    compare("a steady buffer", Duration::from_millis(1), |rounds| {
        let entries = [("1 KiB", 1 << 10), ("64 KiB", 64 << 10)];
        rounds.race(entries.map(|(name, room)| {
            let pool = Pool::<Vec<u8>>::new();
            Contender::new(name, BURST, move || {
                (0..BURST).for_each(|_| black_box(&mut *pool.acquire()).reserve(room));
            })
        }));
    });
}
