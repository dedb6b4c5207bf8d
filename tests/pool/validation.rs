//! Objects that die while idle, and creation that can fail.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use pool_core::{Pool, Pooled};
use support::panics::{OnDrop, inject, is_injected};
use support::threads::{Sleeper, hold};

use crate::rig::{Item, KINDS, Kind, MAX_LIVE, Rig, SECOND, Site};

fn poll<F: Future>(future: std::pin::Pin<&mut F>) -> Option<F::Output> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}

type Way = fn(&Pool<Item>) -> Option<Pooled<Item>>;

const WAYS: [Way; 6] = [
    Pool::acquire_idle,
    |pool| Some(pool.acquire()),
    |pool| pool.try_acquire().ok(),
    |pool| pool.acquire_timeout(SECOND).ok(),
    |pool| poll(pin!(pool.acquire_async())),
    |pool| pool.acquire_or_try(|| Err(())).ok(),
];

#[test]
fn every_way_to_acquire_passes_over_invalid_objects_wherever_they_are() {
    for way in WAYS {
        for elsewhere in [false, true] {
            let (rig, pool) = Rig::validating(MAX_LIVE, 5);
            let mut all = hold(&pool, 6);
            // The valid one is released first, and so is tried last on its thread.
            all.reverse();
            let sleeper = Sleeper::spawn();
            if elsewhere {
                sleeper.run(|| drop(all))
            } else {
                drop(all)
            }
            let valid = way(&pool).unwrap();
            assert_eq!(valid.id(), 5);
            let stats = rig.audit(&pool);
            assert_eq!(
                (stats.rejected + stats.idle, stats.acquired, stats.created),
                (5, 7, 6)
            );
            assert!(stats.idle == 0 || elsewhere && stats.rejected > 0);
        }
    }
}

#[test]
fn only_idle_objects_are_asked_and_before_on_acquire() {
    let (rig, pool) = Rig::validating(1, 1);
    let mut taken = Vec::new();
    let mut acquire = || taken.push(Pooled::detach(pool.acquire()));
    pool.add(1);
    assert_eq!(
        rig.calls_of(&mut acquire),
        [
            Site::Validate,
            Site::OnDestroy,
            Site::Drop,
            Site::Factory,
            Site::Reset,
            Site::OnAcquire
        ]
    );
    pool.add(1);
    assert_eq!(
        rig.calls_of(&mut acquire),
        [Site::Validate, Site::OnAcquire]
    );
}

#[test]
fn a_waiter_that_is_handed_an_invalid_object_keeps_its_turn() {
    let (rig, pool) = Rig::validating(1, 1);
    let (only, mut first, mut second) = (
        pool.acquire(),
        pin!(pool.acquire_async()),
        pin!(pool.acquire_async()),
    );
    assert!(poll(first.as_mut()).is_none() && poll(second.as_mut()).is_none());
    drop(only);
    let replacement = poll(first).unwrap();
    assert!(poll(second.as_mut()).is_none());
    drop(replacement);
    assert_eq!((poll(second).unwrap().id(), rig.audit(&pool).peak), (1, 1));
}

#[test]
fn a_panic_while_validating_or_destroying_loses_no_slot_and_no_waiter() {
    for site in [Site::Validate, Site::OnDestroy, Site::Drop] {
        for way in WAYS {
            let (rig, pool) = Rig::validating(MAX_LIVE, 1);
            drop(pool.acquire());
            assert!(rig.failing_at(site, || is_injected(|| drop(way(&pool)))));
            rig.assert_unharmed(pool);
        }

        let (rig, pool) = Rig::validating(1, 1);
        let (only, mut first, mut second) = (
            pool.acquire(),
            pin!(pool.acquire_async()),
            pin!(pool.acquire_async()),
        );
        assert!(poll(first.as_mut()).is_none() && poll(second.as_mut()).is_none());
        drop(only);
        assert!(rig.failing_at(site, || is_injected(|| drop(poll(first)))));
        assert!(poll(second).is_some());
    }
}

#[test]
fn validate_and_the_destructor_of_what_it_refuses_may_use_the_pool() {
    for site in [Site::Validate, Site::Drop] {
        let (rig, pool) = Rig::validating(2, 1);
        drop(pool.acquire());
        let (same, once) = (pool.clone(), std::sync::atomic::AtomicBool::new(true));
        let reenter = move |reached| {
            if reached == site && once.swap(false, std::sync::atomic::Ordering::Relaxed) {
                drop(same.acquire());
            }
        };
        assert_eq!(rig.watching(reenter, || pool.acquire().id()), 1);
        assert_eq!(rig.audit(&pool).acquired, 3);
    }
}

#[test]
fn a_snapshot_during_validation_leaves_no_acquire_counted() {
    let (rig, pool) = Rig::validating(1, 1);
    drop(pool.acquire());
    let same = pool.clone();
    assert!(
        rig.watching(move |_| _ = same.stats(), || pool.acquire_idle())
            .is_none()
    );
    assert_eq!(rig.audit(&pool).acquired, 1);
}

#[test]
fn a_creating_closure_stands_in_for_the_factory_alone() {
    let (rig, pool) = Rig::with(Kind::Hooked);
    let mut held = Vec::new();
    let calls = rig.calls_of(|| held.extend(pool.acquire_or_try(|| Ok::<_, ()>(rig.item()))));
    assert_eq!(calls, [Site::Reset, Site::OnAcquire]);
    pool.add(1);
    assert_eq!(pool.acquire_or_try(|| Err(())).unwrap().id(), 1);
    assert_eq!((rig.audit(&pool).misses, pool.stats().created), (1, 2));
}

#[test]
fn it_may_fail_panic_or_use_the_pool() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        assert_eq!(pool.acquire_or_try(|| Err("lost")).err(), Some("lost"));
        assert!(is_injected(|| drop(pool.acquire_or_try::<()>(|| inject()))));
        drop(
            pool.acquire_or_try(|| pool.try_acquire().map(Pooled::detach))
                .unwrap(),
        );
        assert_eq!(rig.audit(&pool).acquired, 2);
        rig.assert_unharmed(pool);
    }
}

#[test]
fn its_failure_passes_the_slot_to_a_waiter() {
    let (_rig, pool) = Rig::bounded(1);
    let mut waiter = pin!(pool.acquire_async());
    assert!(
        pool.acquire_or_try(|| Err(poll(waiter.as_mut()).is_none()))
            .is_err_and(|waited| waited)
    );
    assert!(poll(waiter).is_some());
}

#[test]
fn an_unused_closure_may_panic_when_it_is_dropped() {
    for elsewhere in [false, true] {
        let (rig, pool) = Rig::bounded(MAX_LIVE);
        let (idle, sleeper) = (pool.acquire(), Sleeper::spawn());
        if elsewhere {
            sleeper.run(|| drop(idle))
        } else {
            drop(idle)
        }
        let bomb = OnDrop(|| inject());
        assert!(is_injected(|| drop(pool.acquire_or_try(|| Err(bomb)))));
        assert_eq!(rig.audit(&pool).in_use, 0);
    }
}
