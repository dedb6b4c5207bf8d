//! Wakers are user code too: they may use the pool, and they may panic.

use std::cell::Cell;
use std::sync::mpsc;
use std::task::{RawWaker, RawWakerVTable, Waker};

use pool_core::{Pool, Pooled};
use support::panics::{OnDrop, inject, is_injected, unwind_through};
use support::threads::hold;

use crate::rig::{Item, Rig};
use crate::task::{Task, waker};

const FREEINGS: [fn(Pooled<Item>); 5] = [
    drop,
    Pooled::discard,
    unwind_through,
    |item| drop(Pooled::detach(item)),
    |mut item| item.spoiled = true,
];

/// Takes the pool's lock in several ways, and reports how many objects are in use.
fn meddler(pool: &Pool<Item>) -> (impl Fn() + Send + Sync + use<>, mpsc::Receiver<u64>) {
    let (pool, (report, reports)) = (pool.clone(), mpsc::channel());
    let meddle = move || {
        drop((pool.try_acquire(), Task::start(&pool).poll(), pool.clear()));
        report.send(pool.stats().in_use).unwrap();
    };
    (meddle, reports)
}

#[test]
fn waking_may_use_the_pool() {
    for free in FREEINGS {
        let (rig, pool) = Rig::bounded(1);
        let (held, (meddle, reports)) = (pool.acquire(), meddler(&pool));
        let mut task = Task::start(&pool);
        assert!(task.poll_with(&waker(meddle)).is_none());
        free(held);
        assert_eq!(reports.try_recv(), Ok(0));
        assert!(task.poll().is_some());
        assert_eq!(rig.audit(&pool).in_use, 0);
    }
}

#[test]
fn dropping_a_waker_may_use_the_pool() {
    let endings: [fn(Task<Item>); 2] = [drop, |mut task| assert!(task.poll().is_none())];
    for end in endings {
        let (_rig, pool) = Rig::bounded(1);
        let (_held, (meddle, reports)) = (pool.acquire(), meddler(&pool));
        let (mut task, on_drop) = (Task::start(&pool), OnDrop(meddle));
        assert!(task.poll_with(&waker(move || _ = &on_drop)).is_none());
        assert!(reports.try_recv().is_err());
        end(task);
        assert_eq!(reports.try_recv(), Ok(1));
    }
}

#[test]
fn a_waker_that_panics_costs_no_slot_and_no_waiter_and_leaves_the_releaser_alone() {
    for free in FREEINGS {
        let (rig, pool) = Rig::bounded(2);
        let held = hold(&pool, 2);
        let mut first = Task::start(&pool);
        assert!(first.poll_with(&waker(|| inject())).is_none());
        let second = Task::queued(&pool);
        for item in held {
            assert!(!is_injected(|| free(item)));
        }
        let served = (first.poll().unwrap(), second.finish());
        assert_eq!(rig.audit(&pool).in_use, 2);
        drop(served);
    }
}

#[test]
fn a_waker_that_panics_when_dropped_costs_no_waiter() {
    let (_rig, pool) = Rig::bounded(1);
    let held = pool.acquire();
    let (mut first, bomb) = (Task::start(&pool), OnDrop(|| inject()));
    assert!(first.poll_with(&waker(move || _ = &bomb)).is_none());
    let second = Task::queued(&pool);
    assert!(is_injected(|| drop(first)));
    drop(held);
    assert_eq!(second.finish().id(), 0);
}

#[test]
fn only_the_latest_waker_is_woken() {
    let (_rig, pool) = Rig::bounded(1);
    let held = pool.acquire();
    let mut task = Task::start(&pool);
    assert!(
        task.poll_with(&waker(|| panic!("a stale waker was woken")))
            .is_none()
    );
    assert!(task.poll().is_none());
    drop(held);
    assert!(task.is_woken());
}

thread_local! {
    static RELEASED_BY_CLONE: Cell<Option<Pooled<Item>>> = const { Cell::new(None) };
}

/// A `Wake` cannot do this, as the pool's clone is never its last while `poll` runs.
#[allow(unsafe_code, reason = "a waker with its own vtable is unsafe to make")]
fn waker_whose_clones_panic_when_dropped() -> Waker {
    static ORIGINAL: RawWakerVTable = RawWakerVTable::new(clone, |_| (), |_| (), |_| ());
    static CLONE: RawWakerVTable = RawWakerVTable::new(clone, |_| (), |_| (), |_| inject());

    fn clone(data: *const ()) -> RawWaker {
        drop(RELEASED_BY_CLONE.take());
        RawWaker::new(data, &CLONE)
    }

    // SAFETY: no function of either table uses the data.
    unsafe { Waker::new(std::ptr::null(), &ORIGINAL) }
}

#[test]
fn a_waker_that_panics_in_the_last_poll_costs_no_slot() {
    for comes_during_the_poll in [false, true] {
        let (rig, pool) = Rig::bounded(1);
        let held = pool.acquire();
        let mut task = Task::queued(&pool);
        RELEASED_BY_CLONE.set(comes_during_the_poll.then_some(held));
        let served = task.poll_with(&waker_whose_clones_panic_when_dropped());
        assert!(served.is_some());
        drop(served);
        assert_eq!(rig.audit(&pool).in_use, 0);
        assert!(pool.try_acquire().is_ok());
    }
}
