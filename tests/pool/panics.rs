//! A panic costs only the objects that it touches.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pool_core::{AnyPooled, Pool, Pooled};
use support::panics::{OnDrop, inject, is_injected, unwind_through};
use support::threads::{hold, in_parallel};

use crate::rig::{Item, KINDS, Kind, Rig, SECOND, Site};
use crate::workload::{STEPS, at_every_call};

fn count_failed_steps(rig: &Rig, pool: &Pool<Item>) -> usize {
    STEPS
        .iter()
        .filter(|step| is_injected(|| step(rig, pool)))
        .count()
}

#[test]
fn a_panic_in_any_user_code_reaches_the_caller_and_spares_the_pool() {
    at_every_call(
        |_, _| inject(),
        count_failed_steps,
        |failed| assert_eq!(failed, 1),
    );
}

#[test]
fn a_second_panic_while_unwinding_does_not_abort() {
    let destructors: [fn(&Pool<Item>); 3] = [
        |pool| unwind_through(hold(pool, 3)),
        |pool| unwind_through(OnDrop(|| assert_eq!(pool.clear(), 3))),
        |pool| unwind_through(OnDrop(|| pool.set_max_idle(Some(0)))),
    ];
    for kind in KINDS {
        for site in [Site::OnDestroy, Site::Drop] {
            for destroy in destructors {
                let (rig, pool) = Rig::with(kind);
                pool.add(3);
                rig.failing_at(site, || destroy(&pool));
                assert_eq!(rig.audit(&pool).destroyed, 3);
                rig.assert_unharmed(pool);
            }
        }
    }
}

#[test]
fn a_factory_that_fails_while_unwinding_loses_no_slot() {
    for site in [Site::Factory, Site::Reset, Site::OnAcquire] {
        let (rig, pool) = Rig::with(Kind::Bounded);
        let mut failed = false;
        rig.failing_at(site, || {
            unwind_through(OnDrop(|| failed = is_injected(|| drop(pool.acquire()))))
        });
        assert!(failed);
        rig.assert_unharmed(pool);
    }
}

#[test]
fn a_release_that_fails_while_unwinding_does_not_abort() {
    for site in [Site::OnRelease, Site::KeepIf, Site::Reset] {
        let (rig, pool) = Rig::with(Kind::Hooked);
        drop(hold(&pool, 3));
        // Only a guard that a pooled object's destructor has acquired is released in full during a panic.
        let (lender, borrowed) = (pool.clone(), AtomicBool::new(false));
        let borrow_and_fail = move |reached| {
            if reached == site {
                inject();
            } else if reached == Site::Drop && !borrowed.swap(true, Relaxed) {
                drop(lender.acquire());
            }
        };
        rig.watching(borrow_and_fail, || unwind_through(pool.acquire()));
        let stats = rig.audit(&pool);
        assert_eq!((stats.destroyed, stats.idle), (2, 1), "{site:?}");
        rig.assert_unharmed(pool);
    }
}

#[test]
fn an_unwinding_guard_of_any_sort_runs_only_on_destroy() {
    let unwinders: [fn(Pooled<Item>); 4] = [
        unwind_through,
        |item| unwind_through(Pooled::share(item)),
        |item| unwind_through(Pooled::map(item, |item| &mut item.data)),
        |item| unwind_through(AnyPooled::from(item)),
    ];
    for kind in KINDS {
        for unwind in unwinders {
            let (rig, pool) = Rig::with(kind);
            drop(hold(&pool, 3));
            let (victim, bystander) = (pool.acquire(), pool.acquire());
            assert_eq!(
                rig.calls_of(|| unwind(victim)),
                [Site::OnDestroy, Site::Drop]
            );
            drop(bystander);
            let stats = rig.audit(&pool);
            assert_eq!((stats.idle, stats.destroyed, stats.rejected), (2, 1, 0));
        }
    }
}

#[test]
fn a_failed_release_destroys_that_object_alone() {
    for kind in KINDS {
        for site in kind.sites() {
            if ![Site::OnRelease, Site::KeepIf, Site::Reset].contains(&site) {
                continue;
            }
            let (rig, pool) = Rig::with(kind);
            drop(hold(&pool, 3));
            let victim = pool.acquire();
            let id = victim.id();
            assert!(rig.failing_at(site, || is_injected(|| drop(victim))));
            assert_eq!(rig.audit(&pool).idle, 2);
            assert!(!rig.census.alive_ids().contains(&id));
        }
    }
}

#[test]
fn a_sweep_finishes_although_every_destructor_panics() {
    let sweeps: [fn(Pool<Item>); 5] = [
        drop,
        |pool| _ = pool.clear(),
        |pool| _ = pool.remove(20),
        |pool| pool.set_max_idle(Some(0)),
        |pool| _ = pool.tick(SECOND) + pool.tick(SECOND),
    ];
    for kind in KINDS {
        for site in [Site::OnDestroy, Site::Drop] {
            for (number, sweep) in sweeps.into_iter().enumerate() {
                let (rig, pool) = Rig::tuned(kind, |builder| builder.idle_timeout(SECOND));
                drop(hold(&pool, 20));
                // Only the first sweep is to close the pool.
                let survivor = (number > 0).then(|| pool.clone());
                assert!(rig.failing_at(site, || is_injected(|| sweep(pool))));
                assert_eq!(rig.census.alive(), 0);
                if let Some(pool) = survivor {
                    rig.assert_unharmed(pool);
                }
            }
        }
    }
}

#[test]
fn a_payload_that_panics_when_dropped_does_not_stop_a_sweep() {
    let (rig, pool) = Rig::with(Kind::Plain);
    pool.add(3);
    let throw = |site| {
        if site == Site::OnDestroy {
            resume_unwind(Box::new(OnDrop(|| resume_unwind(Box::new(())))));
        }
    };
    rig.watching(throw, || unwind_through(OnDrop(|| _ = pool.clear())));
    assert_eq!(rig.audit(&pool).destroyed, 3);
}

#[test]
fn a_panic_on_one_thread_poisons_nothing_for_others() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        in_parallel(4, |_| {
            for _ in 0..200 {
                unwind_through(pool.acquire());
                pool.acquire().data.push(1);
            }
        });
        assert_eq!(rig.audit(&pool).destroyed, 800);
        rig.assert_unharmed(pool);
    }
}

#[test]
fn a_guard_that_a_destructor_acquires_during_a_panic_is_recycled() {
    let pool = Pool::<String>::new();
    let borrow = || {
        pool.acquire().push('a');
        drop(Pooled::share(pool.acquire()).clone());
    };
    unwind_through(OnDrop(borrow));
    assert_eq!((pool.stats().created, pool.stats().idle), (1, 1));
}

#[test]
fn that_object_is_still_destroyed_by_a_panic_in_its_next_use() {
    let pool = Pool::<String>::new();
    unwind_through(OnDrop(|| drop(pool.acquire())));
    assert_eq!(pool.stats().idle, 1);
    unwind_through(pool.acquire());
    let stats = pool.stats();
    assert_eq!((stats.created, stats.destroyed, stats.idle), (1, 1, 0));
}
