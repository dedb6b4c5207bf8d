//! User code runs under no lock, so it may use its own pool.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::channel;

use pool_core::{Pool, Poolable, Pooled};
use support::balance::balanced;
use support::panics::unwind_through;
use support::threads::{crowd, hold, in_parallel};

use crate::rig::{Item, KINDS, Rig, Site};
use crate::task::Task;
use crate::workload::{STEPS, at_every_call};

fn run_all(rig: &Rig, pool: &Pool<Item>) {
    for step in STEPS {
        step(rig, pool);
    }
}

#[test]
fn any_user_code_may_do_anything_to_its_own_pool() {
    at_every_call(run_all, run_all, drop);
}

#[test]
fn any_user_code_may_wait_for_another_thread_that_uses_the_pool() {
    at_every_call(
        |rig, pool| drop(in_parallel(1, |_| run_all(rig, pool))),
        run_all,
        drop,
    );
}

#[test]
fn reentry_works_among_many_threads() {
    let _crowd = crowd();
    in_parallel(1, |_| at_every_call(run_all, run_all, drop));
}

/// Has every call at `site` borrow an object from the pool, and fails rather than hangs if that never ends.
fn borrowing_at(site: Site, pool: &Pool<Item>) -> impl Fn(Site) + use<> {
    let (pool, calls) = (pool.clone(), AtomicUsize::new(0));
    move |reached| {
        if reached == site && calls.fetch_add(1, Relaxed) < 1000 {
            pool.acquire().data.push(1);
        }
    }
}

#[test]
fn an_object_keeps_its_slot_until_it_has_been_dropped() {
    for site in [Site::OnDestroy, Site::Drop] {
        let (rig, pool) = Rig::bounded(1);
        let (same, (report, outcomes)) = (pool.clone(), channel());
        let borrow = move |reached| {
            if reached == site {
                report.send(same.try_acquire().is_ok()).unwrap();
            }
        };
        rig.watching(borrow, || Pooled::discard(pool.acquire()));
        assert_eq!(outcomes.try_recv(), Ok(false));
        assert!(pool.try_acquire().is_ok());
    }
}

#[test]
fn a_destructor_in_another_pool_gets_no_slot_that_is_still_being_freed() {
    let (rig, pool) = Rig::bounded(1);
    let (held, mut waiting) = (pool.acquire(), Task::queued(&pool));
    let (rival, (report, outcomes)) = (pool.clone(), channel());
    let unrelated = Pool::<String>::builder()
        .on_destroy(move |_| report.send(rival.try_acquire().is_ok()).unwrap())
        .build();
    let while_dying = move |site| {
        if site == Site::OnDestroy {
            in_parallel(1, |_| Pooled::discard(unrelated.acquire()));
        }
    };
    rig.watching(while_dying, || Pooled::discard(held));
    assert_eq!(outcomes.try_recv(), Ok(false));
    assert!(waiting.poll().is_some());
}

#[test]
fn a_destructor_may_borrow_from_its_pool_while_a_guard_unwinds() {
    for kind in KINDS {
        for site in [Site::OnDestroy, Site::Drop] {
            let (rig, pool) = Rig::with(kind);
            drop(hold(&pool, 4));
            rig.watching(borrowing_at(site, &pool), || unwind_through(pool.acquire()));
            let stats = rig.audit(&pool);
            assert_eq!((stats.destroyed, stats.idle), (1, 3), "{kind:?}, {site:?}");
            rig.assert_unharmed(pool);
        }
    }
}

#[test]
fn a_tree_returns_all_its_nodes() {
    #[derive(Poolable)]
    struct Tree {
        children: Vec<Pooled<Tree>>,
    }

    fn grow(height: u32) -> Pooled<Tree> {
        let mut tree = Tree::acquire();
        assert!(tree.children.is_empty());
        if height > 0 {
            tree.children.extend((0..3).map(|_| grow(height - 1)));
        }
        tree
    }

    for _ in 0..3 {
        drop(grow(5));
        let stats = balanced(Tree::pool().stats());
        assert_eq!((stats.created, stats.idle), (364, 364));
    }
}
