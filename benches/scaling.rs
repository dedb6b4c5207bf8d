//! How the cost changes with options, nesting, pools, objects, threads and waiters.

mod common;

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Waker};
use std::thread;
use std::time::{Duration, Instant};

use pool_core::{BufferPool, KeyedPool, Pool, PoolBuilder, Poolable, Pooled};

use common::contenders::Pattern;
use common::homemade::Homemade;
use common::objects::Bullet;
use common::opool::Allocator;
use common::paired::{Contender, compare};
use common::patterns::{BURST, choose, in_random_turn, on_threads, sources_in_random_turn};
use common::source::{Floor, Source, guarded, reset_by_hand};

const SHORT: Duration = Duration::from_millis(1);
/// For turns that start with waking threads, or with cold memory.
const LONG: Duration = Duration::from_millis(30);

fn main() {
    options();
    nesting();
    several_pools();
    buffers();
    keys();
    threads();
    live_objects();
    ticks();
    hitches();
    waiters();
}

fn options() {
    type Configure = fn(PoolBuilder<Bullet>) -> PoolBuilder<Bullet>;
    let options: [(&str, Configure); 8] = [
        ("none", |builder| builder),
        ("`max_idle`, `idle_timeout`", |builder| {
            builder.max_idle(4096).idle_timeout(Duration::from_secs(30))
        }),
        ("`max_object_bytes`", |builder| {
            builder.max_object_bytes(1 << 20)
        }),
        ("`max_idle_bytes`", |builder| {
            builder.max_idle_bytes(1 << 20)
        }),
        ("`validate`", |builder| {
            builder.validate(|bullet| bullet.owner == 0)
        }),
        ("`on_acquire`", |builder| {
            builder.on_acquire(|bullet| bullet.owner = 1)
        }),
        ("two small hooks", |builder| {
            builder
                .on_acquire(|bullet| bullet.owner = 1)
                .on_release(|bullet| bullet.age += 1.0)
        }),
        ("`max_live`, nobody waiting", |builder| {
            builder.max_live(4096)
        }),
    ];
    for (name, pattern) in [
        ("options, one at a time", Pattern::OneAtATime),
        ("options, bursts of 1,000", Pattern::Bursts(BURST)),
    ] {
        compare(name, SHORT, |rounds| {
            let pools = options.map(|(name, configure)| (name, configure(Pool::builder()).build()));
            let contenders = pools.iter();
            rounds.race(
                contenders.map(|(name, pool)| pattern.with(name, guarded(|| pool.acquire()))),
            );
        });
    }
}

fn nesting() {
    #[derive(Poolable)]
    struct Volley(Vec<Pooled<Bullet>>);

    fn load(bullets: &mut Vec<Pooled<Bullet>>) {
        (0..12).for_each(|serial| bullets.push(guarded(Bullet::acquire).filled(serial)));
    }

    compare("twelve guards", SHORT, |rounds| {
        let mut flat = Vec::new();
        rounds.race([
            Contender::new("held flat", 12, || {
                load(&mut flat);
                flat.clear();
            }),
            Contender::new("released by their owner's reset", 12, || {
                load(&mut Volley::acquire().0)
            }),
        ]);
    });
}

fn several_pools() {
    compare("pools of one type", SHORT, |rounds| {
        let pools = [(); 256].map(|()| Pool::<Bullet>::new());
        let in_turn = |name, pools: &'_ [Pool<Bullet>]| {
            let (pools, mut random) = (pools.to_vec(), 1);
            Contender::new(name, BURST, move || {
                random = in_random_turn(&pools, Pool::acquire, random);
            })
        };
        let only = &pools[0];
        let choices = Cell::new(1);
        let either = || {
            let mut random = choices.get();
            let pool = &pools[choose(&mut random, 2)];
            choices.set(random);
            pool.acquire()
        };
        let mut stacks = [(); 2].map(|()| Floor::<Bullet>::default());
        let peers = [(); 2].map(|()| opool::LocalPool::<_, Bullet>::new(8, Allocator));
        let (mut random, mut peers_random) = (1, 1);
        rounds.race([
            Pattern::OneAtATime.with("one", guarded(|| only.acquire())),
            in_turn("one, chosen at random", &pools[..1]),
            in_turn("two in random turn", &pools[..2]),
            Pattern::Bursts(BURST).with("two, mixed in bursts of 1,000", guarded(either)),
            in_turn("256 in random turn", &pools),
            Contender::new("two of opool, local", BURST, || {
                peers_random = in_random_turn(&peers, opool::LocalPool::get, peers_random);
            }),
            Contender::new("two bare stacks", BURST, || {
                random = sources_in_random_turn(&mut stacks, random);
            }),
        ]);
    });
}

fn buffers() {
    fn with_sizes<'a>(
        name: &'static str,
        sizes: [usize; 8],
        acquire: impl Fn(usize) -> Pooled<Vec<u8>> + 'a,
    ) -> Contender<'a> {
        Contender::new(name, BURST, move || {
            let sizes = black_box(sizes);
            for at in 0..BURST {
                let mut buffer = acquire(sizes[at % sizes.len()]);
                buffer.push(1);
                black_box(&mut *buffer);
            }
        })
    }

    /// A stack of boxes for each power of two, with one owner and no guard.
    fn bare_stacks(sizes: [usize; 8]) -> Contender<'static> {
        let mut stacks = [const { Vec::<Box<Vec<u8>>>::new() }; usize::BITS as usize];
        Contender::new("bare stacks, six sizes", BURST, move || {
            let sizes = black_box(sizes);
            for at in 0..BURST {
                let room = sizes[at % sizes.len()].next_power_of_two();
                let idle = stacks[room.ilog2() as usize].pop();
                let mut buffer = idle.unwrap_or_else(|| Box::new(Vec::with_capacity(room)));
                buffer.push(1);
                black_box(&mut *buffer).clear();
                stacks[buffer.capacity().trailing_zeros() as usize].push(buffer);
            }
        })
    }

    compare("buffers", SHORT, |rounds| {
        let (plain, [one, mixed]) = (Pool::new(), [(); 2].map(|()| BufferPool::new()));
        let listed = Pool::new();
        pool_core::registry::add(&listed);
        pool_core::registry::set_max_idle_bytes(Some(64 << 20));
        let sizes = [100, 4000, 60, 60, 16_000, 1500, 100, 500];
        rounds.race([
            with_sizes("`Pool<Vec<u8>>`", sizes, |_| plain.acquire()),
            with_sizes("under the registry's bound", sizes, |_| listed.acquire()),
            with_sizes("`BufferPool`, one size", [1500; 8], |size| {
                one.acquire(size)
            }),
            with_sizes("`BufferPool`, six sizes", sizes, |size| mixed.acquire(size)),
            bare_stacks(sizes),
        ]);
    });
}

fn keys() {
    let keys = Vec::from_iter(0..100_u32);
    let keyed = || KeyedPool::<u32, Bullet>::builder().max_idle(1000).build();
    compare("100 keys", SHORT, |rounds| {
        let map: HashMap<_, _> = keys
            .iter()
            .map(|&key| (key, Pool::<Bullet>::new()))
            .collect();
        let quick: foldhash::HashMap<_, _> = keys
            .iter()
            .map(|&key| (key, Pool::<Bullet>::new()))
            .collect();
        let (keyed, mut random) = (keyed(), [1; 3]);
        let [first, second, third] = &mut random;
        rounds.race([
            Contender::new("`HashMap` of pools", BURST, || {
                *first = in_random_turn(&keys, |key| map[key].acquire(), *first)
            }),
            Contender::new("`KeyedPool`", BURST, || {
                *second =
                    in_random_turn(&keys, |key| keyed.acquire_or(key, Bullet::default), *second)
            }),
            Contender::new("`HashMap` with foldhash", BURST, || {
                *third = in_random_turn(&keys, |key| quick[key].acquire(), *third)
            }),
        ]);
    });
    compare("two threads, 50 keys each", LONG, |rounds| {
        let (apart, shared) = ([keyed(), keyed()], keyed());
        let on_two_threads = |name, pools: [KeyedPool<u32, Bullet>; 2]| {
            let keys = &keys;
            Contender::timing_itself(name, BURST, move |iterations| {
                let began = Instant::now();
                thread::scope(|scope| {
                    for (pool, keys) in pools.iter().zip(keys.chunks(50)) {
                        let acquire = |key| pool.acquire_or(key, Bullet::default);
                        scope.spawn(move || {
                            (0..iterations)
                                .fold(1, |random, _| in_random_turn(keys, acquire, random))
                        });
                    }
                });
                began.elapsed()
            })
        };
        rounds.race([
            on_two_threads("a `KeyedPool` each", apart),
            on_two_threads("one for both", [shared.clone(), shared]),
        ]);
    });
}

/// The figure is wall time for each object, whichever thread handled it.
fn threads() {
    let entries = [
        ("8 threads", 8, None),
        ("2 threads", 2, None),
        ("64 threads", 64, None),
        ("8 threads, `max_live`", 8, Some(100_000)),
    ];
    for (name, size) in [
        ("threads, one at a time", 1),
        ("threads, bursts of 100", 100),
        ("threads, bursts of 1,000", BURST),
    ] {
        compare(name, LONG, |rounds| {
            let pools = entries.map(|(_, _, max_live)| {
                let builder = Pool::<Bullet>::builder();
                max_live
                    .into_iter()
                    .fold(builder, PoolBuilder::max_live)
                    .build()
            });
            thread::scope(|scope| {
                rounds.race(
                    entries
                        .iter()
                        .zip(&pools)
                        .map(|(&(name, threads, _), pool)| {
                            let run = on_threads(scope, guarded(|| pool.acquire()), threads, size);
                            Contender::timing_itself(name, threads * size, run)
                        }),
                );
            });
        });
    }
}

fn live_objects() {
    for (label, size) in [
        ("10,000", 10_000),
        ("100,000", 100_000),
        ("1,000,000", 1_000_000),
    ] {
        for (name, pattern) in [
            (format!("bursts of {label}"), Pattern::Bursts(size)),
            (
                format!("{label} in random order"),
                Pattern::RandomOrder(size),
            ),
        ] {
            compare(&name, 2 * SHORT, |rounds| {
                let ours = Pool::<Bullet>::new();
                // The best peer of each kind in bursts of 1,000.
                let opool = opool::LocalPool::<_, Bullet>::new(size + 1, Allocator);
                let regex = regex_automata::util::pool::Pool::new(Bullet::default);
                rounds.race([
                    pattern.with("opool, local", guarded(|| opool.get())),
                    pattern.with("pool-core", guarded(|| ours.acquire())),
                    pattern.with("regex-automata", reset_by_hand(|| regex.get())),
                    pattern.with(
                        "`thread_local!` stack",
                        guarded(Homemade::<Bullet>::acquire),
                    ),
                    pattern.with("bare stack", Floor::<Bullet>::default()),
                    // Last, as it shuffles the heap for any that allocates after it.
                    pattern.with("no pool, glibc", guarded(Box::<Bullet>::default)),
                ]);
            });
        }
    }
}

/// A tick with nothing to expire. At the end of a period, `min_idle` keeps everything.
fn ticks() {
    for (name, timeout) in [
        ("tick within a period", Duration::MAX),
        ("tick at the end of a period", Duration::ZERO),
    ] {
        compare(name, SHORT, |rounds| {
            rounds.race(
                [("10 idle", 10), ("1,000,000 idle", 1_000_000)].map(|(name, idle)| {
                    let pool = Pool::<Bullet>::builder()
                        .idle_timeout(timeout)
                        .min_idle(idle)
                        .build();
                    pool.prewarm(idle);
                    Contender::new(name, 1, move || assert_eq!(pool.tick(black_box(SHORT)), 0))
                }),
            );
        });
    }
}

/// The slowest of the ticks in which a pool's objects expire, and its own storage shrinks.
fn hitches() {
    compare("slowest tick", Duration::ZERO, |rounds| {
        let entries = [
            ("10,000 expire, 256 a tick", 10_000, 256),
            ("100,000 expire, 256 a tick", 100_000, 256),
            ("100,000 expire at once", 100_000, usize::MAX),
        ];
        rounds.race(entries.map(|(name, idle, most)| {
            let pool = Pool::<Bullet>::builder()
                .idle_timeout(Duration::ZERO)
                .max_expired_per_tick(most)
                .build();
            Contender::timing_itself(name, 1, move |_| {
                let mut slowest = Duration::ZERO;
                // As many ticks for each, so that they meet as much noise.
                for _ in 0..100_000 / idle {
                    pool.prewarm(idle);
                    while pool.stats().idle > 0 {
                        let began = Instant::now();
                        pool.tick(SHORT);
                        slowest = slowest.max(began.elapsed());
                    }
                }
                slowest
            })
        }));
    });
}

/// One waiter joins the back of the queue, and one leaves from the middle.
fn waiters() {
    compare("queue one, cancel one", SHORT, |rounds| {
        rounds.race(
            [("10 waiting", 10), ("100,000 waiting", 100_000)].map(|(name, waiting)| {
                let pool = Pool::<Bullet>::builder().max_live(1).build();
                let only = pool.acquire();
                let join = move || {
                    let (mut future, context) = (
                        pool.acquire_async(),
                        &mut Context::from_waker(Waker::noop()),
                    );
                    assert!(Pin::new(&mut future).poll(context).is_pending());
                    future
                };
                let front_half: Vec<_> = (0..waiting / 2).map(|_| join()).collect();
                let mut back_half: VecDeque<_> = (0..waiting / 2).map(|_| join()).collect();
                Contender::new(name, 1, move || {
                    let _kept = (&only, &front_half);
                    back_half.pop_front();
                    back_half.push_back(join());
                })
            }),
        );
    });
}
