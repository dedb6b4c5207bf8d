//! A warm pool allocates nothing.

use std::fmt::Debug;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Waker};

use pool_core::{Pool, Poolable, Pooled, Shared};
use support::allocations::during;
use support::serial::alone;
use support::threads::{Sleeper, crowd, hold, in_parallel};

use crate::fixture::{Message, SECOND, pools};

const BURST: usize = 5000;

/// Runs `round` once to warm each pool, and then expects no allocation.
fn is_free_when_warm(rounds: usize, mut round: impl FnMut(&Pool<Message>)) {
    for pool in pools() {
        assert!(during(|| round(&pool)) > 0);
        assert_eq!(
            during(|| (0..rounds).for_each(|_| round(&pool))),
            0,
            "{}",
            pool.name()
        );
    }
}

fn burst() -> impl FnMut(&Pool<Message>) {
    let mut held = Vec::with_capacity(BURST);
    move |pool| {
        held.extend((0..BURST).map(|_| pool.acquire()));
        held.iter_mut()
            .for_each(|message| message.body.extend([1; 16]));
        held.clear();
    }
}

#[test]
fn one_at_a_time_by_every_way_to_acquire() {
    let _alone = alone();
    is_free_when_warm(1000, |pool| {
        pool.acquire().body.extend([1; 100]);
        drop(pool.acquire_idle().unwrap());
        drop(pool.try_acquire().unwrap());
        drop(pool.acquire_timeout(SECOND).unwrap());
        assert!(
            pin!(pool.acquire_async())
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_ready()
        );
    });
}

#[test]
fn in_bursts_of_thousands() {
    let _alone = alone();
    is_free_when_warm(4, burst());
}

/// They pass through the depot.
#[test]
fn in_long_bursts_of_any_length() {
    const MOST: usize = 20_000;
    let _alone = alone();
    let (pool, mut held) = (Pool::<Message>::new(), Vec::with_capacity(MOST));
    pool.prewarm(MOST);
    let mut random = fastrand::Rng::with_seed(1);
    let mut burst = |_| {
        held.resize_with(random.usize(..=MOST), || pool.acquire());
    };
    assert_eq!(during(|| (0..60).for_each(&mut burst)), 0);
}

#[test]
fn among_many_threads() {
    let (_alone, _crowd) = (alone(), crowd());
    in_parallel(1, |_| is_free_when_warm(2, burst()));
}

#[test]
fn from_the_first_acquire_after_prewarm() {
    let _alone = alone();
    let mut burst = burst();
    for pool in pools() {
        pool.prewarm(BURST);
        assert_eq!(
            during(|| (0..3).for_each(|_| burst(&pool))),
            0,
            "{}",
            pool.name()
        );
    }
}

#[test]
fn when_shared_and_mapped() {
    let _alone = alone();
    is_free_when_warm(100, |pool| {
        let shared = Pooled::share(pool.acquire());
        drop([shared.clone(), shared.clone()]);
        let unique = Shared::try_unique(shared).ok().unwrap();
        drop(Pooled::map(unique, |message| {
            &mut message.body as &mut dyn Debug
        }));
    });
}

#[test]
fn when_another_thread_releases() {
    static IN_FLIGHT: Mutex<Vec<Pooled<Message>>> = Mutex::new(Vec::new());
    let _alone = alone();
    IN_FLIGHT.lock().unwrap().reserve(1000);
    for pool in pools() {
        // Enough that the consumer's cache cannot leave the producer short.
        pool.prewarm(2000);
        let consumer = Sleeper::spawn();
        let round = || {
            let producing = during(|| {
                IN_FLIGHT
                    .lock()
                    .unwrap()
                    .extend((0..1000).map(|_| pool.acquire()))
            });
            producing + consumer.run(|| during(|| IN_FLIGHT.lock().unwrap().clear()))
        };
        round();
        assert_eq!((0..20).map(|_| round()).sum::<u64>(), 0, "{}", pool.name());
    }
}

#[test]
fn when_several_threads_work_at_once() {
    let _alone = alone();
    for pool in pools() {
        pool.prewarm(BURST);
        let counts = in_parallel(4, |_| {
            let mut held = hold(&pool, 200);
            held.clear();
            during(|| {
                for _ in 0..50 {
                    held.extend((0..200).map(|_| pool.acquire()));
                    held.clear();
                }
            })
        });
        assert_eq!(counts, [0; 4], "{}", pool.name());
    }
}

#[test]
fn when_the_guards_of_a_dropped_pool_are_released_on_a_new_thread() {
    let _alone = alone();
    for pool in pools() {
        let held = hold(&pool, 20_000);
        drop(pool);
        // The few are for shrinking the pool's own storage.
        assert!(Sleeper::spawn().run(|| during(|| drop(held))) < 16);
    }
}

#[test]
fn when_tasks_wait() {
    let _alone = alone();
    let pool = Pool::<Message>::builder().max_live(1).build();
    let context = &mut Context::from_waker(Waker::noop());
    let mut round = || {
        let (held, mut waiter) = (pool.acquire(), pin!(pool.acquire_async()));
        assert!(waiter.as_mut().poll(context).is_pending());
        assert!(pin!(pool.acquire_async()).poll(context).is_pending());
        drop(held);
        assert!(waiter.poll(context).is_ready());
    };
    round();
    assert_eq!(during(|| (0..100).for_each(|_| round())), 0);
}

#[test]
fn with_deeply_nested_guards_of_process_wide_pools() {
    #[derive(Poolable)]
    struct Section {
        title: Option<Pooled<String>>,
        rest: Option<Pooled<Section>>,
    }

    let _alone = alone();
    let round = || {
        drop((0..1000).fold(Section::acquire(), |rest, _| {
            let mut section = Section::acquire();
            section.title.insert(String::acquire()).push_str("title");
            section.rest = Some(rest);
            section
        }));
    };
    round();
    assert_eq!(during(|| (0..5).for_each(|_| round())), 0);
}
