//! Idle objects expire by ticked time: never early, and never much too late.

use std::time::Duration;

use support::threads::{Sleeper, hold};

use crate::rig::{KINDS, Kind, Rig, SECOND};

const TIMEOUT: Duration = Duration::from_secs(10);

#[test]
fn an_object_expires_within_its_window_whatever_the_phase_and_the_tick() {
    for kind in KINDS {
        for tick in [1, 3, 7, 10, 25].map(Duration::from_secs) {
            for phase in 0..12 {
                let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(TIMEOUT));
                let held = pool.acquire();
                (0..phase).for_each(|_| assert_eq!(pool.tick(tick), 0));
                drop(held);
                let ticks = (1..100)
                    .find(|_| pool.tick(tick) == 1)
                    .expect("it never expired");
                assert!(
                    ticks > 1 && tick * ticks >= TIMEOUT,
                    "early: {ticks} of {tick:?}"
                );
                assert!(
                    tick * ticks <= 2 * (TIMEOUT + tick),
                    "late: {ticks} of {tick:?}"
                );
                assert_eq!((rig.audit(&pool).expired, rig.census.alive()), (1, 0));
            }
        }
    }
}

#[test]
fn a_thousand_objects_that_cycle_are_never_created_again() {
    for kind in KINDS {
        for ticks_between_uses in [1, 9] {
            let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(TIMEOUT));
            let sleeper = Sleeper::spawn();
            for _ in 0..30 {
                sleeper.cycle(&pool, 1000);
                (0..ticks_between_uses).for_each(|_| assert_eq!(pool.tick(SECOND), 0));
            }
            assert_eq!(rig.audit(&pool).created, 1000);
        }
    }
}

#[test]
fn after_a_burst_only_the_few_in_use_stay() {
    for kind in KINDS {
        let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(TIMEOUT));
        drop(hold(&pool, 500));
        for _ in 0..22 {
            drop(hold(&pool, 3));
            pool.tick(SECOND);
        }
        let stats = rig.audit(&pool);
        assert_eq!((stats.idle, stats.expired, stats.created), (3, 497, 500));
    }
}

#[test]
fn min_idle_is_left_over_all_threads_and_creates_nothing() {
    for kind in KINDS {
        let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(SECOND).min_idle(5));
        pool.tick(SECOND);
        assert_eq!(pool.stats().created, 0);
        let _sleepers = [(); 3].map(|()| Sleeper::caching(&pool, 20));
        let _in_use = pool.acquire();
        (0..6).for_each(|_| _ = pool.tick(SECOND));
        assert_eq!(rig.audit(&pool).idle, 5);
    }
}

#[test]
fn the_timeout_can_be_set_lengthened_and_removed() {
    let (_rig, pool) = Rig::with(Kind::Plain);
    let expired_in = |seconds| (0..seconds).map(|_| pool.tick(SECOND)).sum::<usize>();
    pool.add(4);
    pool.set_idle_timeout(Some(SECOND));
    assert_eq!(expired_in(1), 0);
    pool.set_idle_timeout(Some(TIMEOUT));
    assert_eq!(expired_in(8), 0);
    pool.set_idle_timeout(None);
    assert_eq!(expired_in(100), 0);
    pool.set_idle_timeout(Some(TIMEOUT));
    assert_eq!(expired_in(22), 4);
}

#[test]
fn a_period_is_at_least_the_timeout_and_stands_still_without_one() {
    let (_rig, pool) = Rig::with(Kind::Plain);
    pool.add(1);
    pool.set_idle_timeout(Some(3 * SECOND));
    assert_eq!(pool.tick(2 * SECOND), 0);
    pool.set_idle_timeout(Some(Duration::MAX));
    assert_eq!(pool.tick(Duration::MAX), 0);
    pool.set_idle_timeout(Some(3 * SECOND));
    // This ends the first period. The second that is left over belongs to that one.
    assert_eq!(pool.tick(2 * SECOND), 0);
    assert_eq!([pool.tick(2 * SECOND), pool.tick(SECOND)], [0, 1]);
}

#[test]
fn a_tick_destroys_no_more_than_it_may_and_what_is_used_meanwhile_stays() {
    for kind in KINDS {
        let (rig, pool) = Rig::tuned(kind, |builder| {
            builder.idle_timeout(TIMEOUT).max_expired_per_tick(100)
        });
        let _sleeper = Sleeper::caching(&pool, 450);
        assert_eq!(
            [TIMEOUT, TIMEOUT, Duration::ZERO].map(|time| pool.tick(time)),
            [0, 100, 100]
        );
        drop(hold(&pool, 120));
        assert_eq!([(); 3].map(|()| pool.tick(Duration::ZERO)), [100, 30, 0]);
        let stats = rig.audit(&pool);
        assert_eq!((stats.idle, stats.created), (120, 450));
    }
}
