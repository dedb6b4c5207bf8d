//! The ends of every range have their obvious meaning.

use std::time::Duration;

use pool_core::{PoolBuilder, Pooled};
use support::threads::hold;

use crate::rig::{KINDS, Kind, Rig};

#[test]
fn a_zero_timeout_expires_at_the_second_tick() {
    for tick in [Duration::ZERO, Duration::MAX] {
        let (_rig, pool) = Rig::tuned(Kind::Plain, |builder| builder.idle_timeout(Duration::ZERO));
        drop(hold(&pool, 3));
        assert_eq!([pool.tick(tick), pool.tick(tick)], [0, 3]);
    }
}

#[test]
fn the_longest_timeout_and_ticks_do_not_overflow() {
    let (_rig, pool) = Rig::tuned(Kind::Plain, |builder| {
        builder.idle_timeout(Duration::MAX - Duration::from_nanos(1))
    });
    pool.add(1);
    let ticks = [
        Duration::MAX / 2,
        Duration::MAX,
        Duration::ZERO,
        Duration::MAX / 2,
        Duration::MAX,
    ];
    assert_eq!(ticks.map(|tick| pool.tick(tick)), [0, 0, 0, 0, 1]);
}

#[test]
fn max_idle_zero_keeps_nothing() {
    for kind in KINDS {
        let (rig, pool) = Rig::tuned(kind, |builder| builder.max_idle(0));
        drop(hold(&pool, 3));
        assert_eq!((pool.add(usize::MAX), pool.prewarm(usize::MAX)), (0, 0));
        assert_eq!((rig.audit(&pool).rejected, rig.census.alive()), (3, 0));
    }
}

#[test]
fn max_object_bytes_zero_keeps_only_objects_with_no_heap() {
    let (rig, pool) = Rig::tuned(Kind::Plain, |builder| builder.max_object_bytes(0));
    hold(&pool, 2)[0].data.push(1);
    assert_eq!(rig.census.alive_ids(), [1]);
}

#[test]
fn the_largest_limits_are_no_limits() {
    for max_live in [None, Some(usize::MAX)] {
        let (rig, pool) = Rig::tuned(Kind::Plain, |builder| {
            let builder = builder
                .max_idle(usize::MAX)
                .min_idle(usize::MAX)
                .max_object_bytes(usize::MAX);
            max_live
                .into_iter()
                .fold(builder, PoolBuilder::max_live)
                .idle_timeout(Duration::ZERO)
        });
        drop((
            hold(&pool, 200),
            pool.attach(rig.item()),
            pool.acquire_timeout(Duration::MAX),
        ));
        assert_eq!(pool.tick(Duration::MAX) + pool.tick(Duration::MAX), 0);
        assert_eq!(pool.remove(usize::MAX), 202);
    }
}

#[test]
fn the_largest_counts_stop_at_the_limits_and_zero_does_nothing() {
    let pools = [
        Rig::bounded(9),
        Rig::tuned(Kind::Plain, |builder| builder.max_idle(9)),
    ];
    for (_rig, pool) in pools {
        assert_eq!((pool.add(0), pool.prewarm(0)), (0, 0));
        assert_eq!(
            (pool.add(usize::MAX), pool.remove(0), pool.remove(4)),
            (9, 0, 4)
        );
        assert_eq!(pool.prewarm(usize::MAX), 4);
    }
}

#[test]
fn the_largest_measure_does_not_overflow() {
    let pool = PoolBuilder::new(String::new)
        .measure(|_| usize::MAX)
        .build();
    pool.add(2);
    drop(hold(&pool, 5));
    pool.set_max_object_bytes(Some(usize::MAX - 1));
    drop(pool.acquire());
    assert_eq!((pool.stats().idle, pool.stats().rejected), (4, 1));
}

#[test]
fn a_forgotten_guard_leaks_its_object_and_nothing_else() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        pool.add(5);
        std::mem::forget(pool.acquire());
        std::mem::forget(Pooled::share(pool.acquire()).clone());
        assert_eq!(rig.audit(&pool).in_use, 2);
        drop(pool);
        assert_eq!(rig.census.alive(), 2);
    }
}
