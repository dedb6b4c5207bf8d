//! How the cost changes with options, objects, threads and waiters.

mod common;

use std::collections::VecDeque;
use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Waker};
use std::time::Duration;

use criterion::Criterion;
use pool_core::{Pool, PoolBuilder};

use common::objects::Bullet;
use common::source::{Allocator, Floor, Source, guarded, reset_by_hand};
use common::workloads::{self, BURST, Population, measure};

const FRAME: Duration = Duration::from_millis(16);

fn main() {
    common::run(|criterion| {
        options(criterion);
        live_objects(criterion);
        threads(criterion);
        ticks(criterion);
        waiters(criterion);
    });
}

/// Every pool is ticked as in a game, once for each thousand objects.
fn options(criterion: &mut Criterion) {
    type Configure = fn(PoolBuilder<Bullet>) -> PoolBuilder<Bullet>;
    let builders: [(&str, Configure); 5] = [
        ("none", |builder| builder),
        ("max_idle_and_idle_timeout", |builder| {
            builder.max_idle(4096).idle_timeout(Duration::from_secs(30))
        }),
        ("max_object_bytes", |builder| {
            builder.max_object_bytes(1 << 20)
        }),
        ("two_hooks", |builder| {
            builder.on_acquire(|_| ()).on_release(|_| ())
        }),
        ("max_live", |builder| builder.max_live(4096)),
    ];
    for (workload, size) in [("options_one_at_a_time", 1), ("options_burst", BURST)] {
        for (name, configure) in builders {
            let pool = configure(Pool::builder()).build();
            let (source, held) = (&mut guarded(|| pool.acquire()), &mut Vec::new());
            measure(criterion, workload, name, BURST, |bencher| {
                bencher.iter(|| {
                    match size {
                        1 => workloads::one_at_a_time(source),
                        _ => workloads::burst(source, held, size),
                    }
                    pool.tick(FRAME)
                });
            });
        }
    }
}

fn live_objects(criterion: &mut Criterion) {
    fn enter(criterion: &mut Criterion, contender: &str, size: usize, mut source: impl Source) {
        let mut held = Vec::new();
        measure(
            criterion,
            &format!("burst_{size}"),
            contender,
            size,
            |bencher| {
                bencher.iter(|| workloads::burst(&mut source, &mut held, size));
            },
        );
        let mut live = Population::new(size);
        measure(
            criterion,
            &format!("random_order_{size}"),
            contender,
            BURST,
            |bencher| {
                live.bench(bencher, &mut source);
            },
        );
    }

    for size in [10_000, 100_000, 1_000_000] {
        let pool = Pool::<Bullet>::new();
        enter(criterion, "ours_own", size, guarded(|| pool.acquire()));
        // The best peer of each kind in bursts of 1,000.
        let pool = regex_automata::util::pool::Pool::new(Bullet::default);
        enter(
            criterion,
            "regex_automata",
            size,
            reset_by_hand(|| pool.get()),
        );
        let pool = opool::LocalPool::<_, Bullet>::new(size + 1, Allocator);
        enter(criterion, "opool_local", size, guarded(|| pool.get()));
        enter(criterion, "floor", size, Floor::<Bullet>::default());
        enter(criterion, "glibc", size, guarded(Box::<Bullet>::default));
    }
}

/// Bursts of 100 on every thread. The figure is wall time for each object, whichever thread handled it.
fn threads(criterion: &mut Criterion) {
    fn enter(
        criterion: &mut Criterion,
        contender: &str,
        threads: usize,
        source: impl Source + Copy + Send,
    ) {
        const SIZE: usize = 100;
        let name = (&*format!("threads_{threads}"), contender);
        workloads::on_threads(criterion, name, source, threads, SIZE, threads * SIZE);
    }

    for threads in [2, 8, 64] {
        let pool = Pool::<Bullet>::new();
        enter(criterion, "ours_own", threads, guarded(|| pool.acquire()));
        enter(criterion, "glibc", threads, guarded(Box::<Bullet>::default));
    }
}

/// A tick with nothing to expire: within a period, and at the end of one, where `min_idle` keeps everything.
fn ticks(criterion: &mut Criterion) {
    for (workload, timeout) in [
        ("tick", Duration::MAX),
        ("tick_ending_a_period", Duration::ZERO),
    ] {
        for idle in [10, 1_000_000] {
            let pool = Pool::<Bullet>::builder()
                .idle_timeout(timeout)
                .min_idle(idle)
                .build();
            measure(criterion, workload, &idle.to_string(), 1, |bencher| {
                pool.prewarm(idle);
                bencher.iter(|| assert_eq!(pool.tick(black_box(FRAME)), 0));
            });
        }
    }
}

/// One waiter joins the back of the queue, and one leaves from the middle.
fn waiters(criterion: &mut Criterion) {
    for waiting in [10, 100_000] {
        let pool = Pool::<Bullet>::builder().max_live(1).build();
        let _only = pool.acquire();
        let join = || {
            let mut future = pool.acquire_async();
            assert!(
                Pin::new(&mut future)
                    .poll(&mut Context::from_waker(Waker::noop()))
                    .is_pending()
            );
            future
        };
        let _front_half: Vec<_> = (0..waiting / 2).map(|_| join()).collect();
        let mut back_half: VecDeque<_> = (0..waiting / 2).map(|_| join()).collect();
        measure(
            criterion,
            "queue_and_cancel",
            &waiting.to_string(),
            1,
            |bencher| {
                bencher.iter(|| {
                    back_half.pop_front();
                    back_half.push_back(join());
                });
            },
        );
    }
}
