//! Guards work inside thread-local destructors.

use std::cell::RefCell;

use pool_core::{Pool, Poolable};
use support::panics::OnDrop;
use support::threads::{hold, in_parallel};

use crate::rig::{Item, KINDS, Rig};

type Farewell = RefCell<Option<OnDrop<Box<dyn FnMut()>>>>;

// Whatever the order of destructors, the pool's own runs between these two if it is first used between them.
thread_local! {
    static EARLIER: Farewell = const { RefCell::new(None) };
    static LATER: Farewell = const { RefCell::new(None) };
}

fn at_exit(slot: &'static std::thread::LocalKey<Farewell>, work: impl FnMut() + 'static) {
    slot.set(Some(OnDrop(Box::new(work))));
}

/// Fails if two threads are ever given one object.
fn use_exclusively(pool: &Pool<Item>, mark: u8) {
    for _ in 0..10 {
        let mut held = hold(pool, 3);
        held.iter_mut().for_each(|item| item.data.push(mark));
        std::thread::yield_now();
        assert!(held.iter().all(|item| item.data == [mark]));
    }
}

#[test]
fn destructors_before_and_after_ours_use_the_pool_while_new_threads_start() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        in_parallel(4, |lineage| {
            for _ in 0..25 {
                in_parallel(1, |_| {
                    let mark = lineage as u8;
                    let (earlier, later) = (pool.clone(), pool.clone());
                    at_exit(&EARLIER, move || use_exclusively(&earlier, mark));
                    use_exclusively(&pool, mark);
                    at_exit(&LATER, move || use_exclusively(&later, mark));
                });
            }
        });
        assert_eq!(rig.audit(&pool).released, 4 * 25 * 3 * 30);
        rig.assert_unharmed(pool);
    }
}

#[test]
fn guards_kept_in_thread_locals_come_back() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        in_parallel(1, |_| {
            EARLIER.set(None);
            for slot in [&EARLIER, &LATER] {
                let held = pool.acquire();
                at_exit(slot, move || _ = &held);
            }
        });
        assert_eq!((rig.audit(&pool).idle, pool.clear()), (2, 2));
    }
}

#[test]
fn the_last_handle_may_go_in_a_destructor() {
    for slot in [&EARLIER, &LATER] {
        let rigs = in_parallel(1, |_| {
            EARLIER.set(None);
            let (rig, pool) = Rig::with(KINDS[0]);
            drop(hold(&pool, 10));
            at_exit(slot, move || _ = &pool);
            rig
        });
        assert_eq!(rigs[0].census.alive(), 0);
    }
}

#[test]
fn a_destructor_may_be_the_first_to_use_a_type() {
    #[derive(Poolable)]
    struct Epitaph(String);

    in_parallel(1, |_| at_exit(&EARLIER, || Epitaph::acquire().0.push('x')));
    assert_eq!(
        (Epitaph::pool().stats().released, Epitaph::pool().clear()),
        (1, 1)
    );
}

#[test]
fn a_derived_type_is_not_taken_from_a_cache_that_has_gone() {
    #[derive(Poolable)]
    struct Will(String);

    let cycle = || (0..3).for_each(|_| Will::acquire().0.push('x'));
    in_parallel(1, |_| {
        at_exit(&EARLIER, cycle);
        cycle();
        at_exit(&LATER, cycle);
    });
    let stats = Will::pool().stats();
    assert_eq!((stats.acquired, stats.released, stats.idle), (9, 9, 1));
}
