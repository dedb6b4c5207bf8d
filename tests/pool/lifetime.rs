//! What happens when a pool's last handle goes.

use std::sync::{Arc, Barrier, Mutex};

use pool_core::{Pool, PoolBuilder, Pooled};
use support::census::Census;
use support::panics::{OnDrop, inject, is_injected};
use support::threads::{Sleeper, hold, in_parallel};

use crate::rig::{KINDS, Rig, Site};
use crate::task::Task;

#[test]
fn the_99_idle_go_at_once_and_the_one_out_on_release() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        let out = pool.acquire();
        let _sleeper = Sleeper::caching(&pool, 99);
        drop(pool.clone());
        assert_eq!(rig.census.alive(), 100);
        drop(pool);
        assert_eq!(rig.census.alive_ids(), [out.id()]);
        assert!(
            rig.calls_of(|| drop(out))
                .ends_with(&[Site::OnDestroy, Site::Drop])
        );
        assert_eq!(rig.census.alive(), 0);
    }
}

#[test]
fn a_warm_thread_does_not_cache_for_a_pool_that_is_gone() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        let (sleeper, user) = (Sleeper::caching(&pool, 10), pool.clone());
        let held = sleeper.run(move || hold(&user, 10));
        drop(pool);
        sleeper.run(move || drop(held));
        assert_eq!(rig.census.alive(), 0);
    }
}

#[test]
fn a_guard_can_be_detached_after_its_pool_is_gone() {
    let mut line = Pool::<String>::new().acquire();
    line.push_str("kept");
    assert_eq!(Pooled::detach(line), "kept");
}

#[test]
fn a_pending_acquire_is_a_handle_until_it_completes() {
    let (rig, pool) = Rig::bounded(2);
    let held = hold(&pool, 2);
    let mut task = Task::queued(&pool);
    drop((pool, held));
    assert_eq!(rig.census.alive(), 2);
    let served = task.poll().unwrap();
    assert_eq!(rig.census.alive_ids(), [served.id()]);
}

#[test]
fn what_the_hooks_capture_goes_with_the_last_guard() {
    let capture = Arc::new(());
    let captured = capture.clone();
    let pool = Pool::<String>::builder()
        .on_destroy(move |_| _ = &captured)
        .build();
    let (_sleeper, out) = (Sleeper::caching(&pool, 3), pool.acquire());
    drop(pool);
    assert_eq!(Arc::strong_count(&capture), 2);
    drop(out);
    assert_eq!(Arc::strong_count(&capture), 1);
}

#[test]
fn a_reset_may_drop_the_last_handle() {
    #[derive(pool_core::Poolable)]
    struct Owner {
        pool: Option<Pool<Owner>>,
        #[pool(skip)]
        witness: Arc<()>,
    }

    let pool = Pool::<Owner>::new();
    drop(hold(&pool, 3));
    let mut owner = pool.acquire();
    let witness = owner.witness.clone();
    owner.pool = Some(pool);
    drop(owner);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn releases_that_race_the_last_handle_strand_nothing() {
    for kind in KINDS {
        for _ in 0..100 {
            let (rig, pool) = Rig::with(kind);
            let (handles, barrier) = (Mutex::new(vec![pool.clone(), pool]), Barrier::new(2));
            let alive = in_parallel(2, |_| {
                let pool = handles.lock().unwrap().pop().unwrap();
                drop(hold(&pool, 8));
                let held = hold(&pool, 8);
                barrier.wait();
                drop((pool, held));
                barrier.wait();
                rig.census.alive()
            });
            assert_eq!(alive, [0, 0]);
        }
    }
}

#[test]
fn detaching_the_last_object_keeps_it_although_a_closure_panics_when_dropped() {
    let (census, bomb) = (Census::default(), OnDrop(|| inject()));
    let pool = PoolBuilder::with_reset(|| unreachable!(), move |_| _ = &bomb).build();
    let last = pool.attach(census.enrol());
    drop(pool);
    let mut detached = None;
    is_injected(|| detached = Some(Pooled::detach(last)));
    assert_eq!((detached.is_some(), census.alive()), (true, 1));
}

#[test]
fn a_closure_may_panic_when_dropped_after_an_idle_object_has() {
    let bomb = || OnDrop(|| inject());
    let in_closure = bomb();
    let pool = PoolBuilder::with_reset(bomb, move |_| _ = &in_closure).build();
    pool.prewarm(1);
    assert!(is_injected(|| drop(pool)));
}

/// Under a sanitizer, this shows that no thread follows its favourite to a cache that has been freed.
#[test]
fn a_thread_goes_on_after_another_has_dropped_the_pool_that_it_used_last() {
    let tagged = |tag: u32| PoolBuilder::with_reset(move || tag, |_| ()).build();
    let (sleeper, lasting) = (Sleeper::spawn(), tagged(0));
    let mut older = lasting.acquire();
    for tag in 1..100 {
        let passing = tagged(tag);
        assert_eq!(*passing.acquire(), tag);
        sleeper.run(move || drop(passing));
        if tag % 3 == 0 {
            // Meeting a pool of another type frees the cache, and puts nothing in its place.
            drop(PoolBuilder::new(String::new).build().acquire());
        }
        // A release comes first every other time, and else an acquire.
        if tag % 2 == 0 {
            drop(older);
        }
        older = lasting.acquire();
        assert_eq!(*older, 0);
    }
    assert_eq!(lasting.stats().created, 2);
}
