//! The owner of a cache against the threads that reach into it.

use std::time::Duration;

use pool_core::{Pool, Pooled};

use crate::fixture::{Object, model, spawn, warm};

#[test]
fn an_owner_and_a_thief_never_hold_one_object() {
    // A hook sends the owner down the slow path.
    for hooked in [false, true] {
        model(move |census| {
            let builder = census.builder();
            let pool = warm(
                if hooked {
                    builder.on_acquire(Object::write)
                } else {
                    builder
                },
                2,
            );
            let thief = spawn(&pool, Pool::clear);
            pool.acquire().write();
            assert!(thief.join().unwrap() >= 1);
            census.assert_all_idle(&pool);
        });
    }
}

#[test]
fn two_thieves_share_out_a_cache() {
    model(|census| {
        let pool = warm(census.builder(), 3);
        let thieves = [(); 2].map(|()| spawn(&pool, |pool| pool.remove(1)));
        pool.acquire_idle().expect("a third is left").write();
        assert_eq!(thieves.map(|thief| thief.join().unwrap()), [1, 1]);
        census.assert_all_idle(&pool);
    });
}

#[test]
fn acquire_idle_finds_what_a_busy_owner_leaves() {
    model(|census| {
        let pool = warm(census.builder(), 2);
        let taker = spawn(&pool, |pool| {
            pool.acquire_idle().expect("one is always idle").write()
        });
        pool.acquire_idle().expect("one is always idle").write();
        taker.join().unwrap();
        census.assert_all_idle(&pool);
    });
}

#[test]
fn a_release_that_races_the_drop_of_the_pool_leaks_nothing() {
    for others_idle in [0, 1] {
        model(move |census| {
            let pool = warm(census.builder(), others_idle + 1);
            let guard = pool.acquire();
            let dropper = loom::thread::spawn(move || drop(pool));
            drop(guard);
            dropper.join().unwrap();
        });
    }
}

#[test]
fn a_new_thread_may_come_while_another_exits() {
    model(|census| {
        let pool = census.builder().build();
        let work = |pool: &Pool<Object>| (0..2).for_each(|_| pool.acquire().write());
        // loom's `join` returns before the thread's destructors run, so the second thread races the first one's exit.
        spawn(&pool, work).join().unwrap();
        spawn(&pool, work).join().unwrap();
        census.assert_all_idle(&pool);
    });
}

#[test]
fn max_idle_is_filled_and_never_passed() {
    model(|census| {
        let pool = warm(census.builder().max_idle(2), 2);
        let [mine, theirs, extra] = [(); 3].map(|()| pool.acquire());
        let other = spawn(&pool, |_| drop((theirs, extra)));
        drop(mine);
        other.join().unwrap();
        assert_eq!(census.alive(), 2);
        census.assert_all_idle(&pool);
    });
}

#[test]
fn lowering_max_idle_catches_a_release_that_is_under_way() {
    model(|census| {
        let pool = warm(census.builder(), 2);
        let guard = pool.acquire();
        let setter = spawn(&pool, |pool| pool.set_max_idle(Some(1)));
        drop(guard);
        setter.join().unwrap();
        assert_eq!(census.alive(), 1);
        census.assert_all_idle(&pool);
    });
}

#[test]
fn an_object_used_across_a_tick_survives_the_next() {
    model(|census| {
        let pool = warm(census.builder().idle_timeout(Duration::ZERO), 2);
        let ticker = spawn(&pool, |pool| pool.tick(Duration::ZERO));
        let guard = pool.acquire();
        assert_eq!(ticker.join().unwrap(), 0);
        drop(guard);
        assert_eq!(pool.tick(Duration::ZERO), 1, "only the unused one expires");
        census.assert_all_idle(&pool);
    });
}

#[test]
fn a_snapshot_never_counts_an_operation_that_has_not_happened() {
    model(|census| {
        let pool = warm(census.builder(), 1);
        let reader = spawn(&pool, |pool| [pool.stats(), pool.stats()]);
        pool.acquire().write();
        let [first, second] = reader.join().unwrap();
        assert!(
            (first.acquired..=2).contains(&second.acquired),
            "{second:?}"
        );
        assert!((first.released..=second.acquired).contains(&second.released));
        assert_eq!((pool.stats().acquired, pool.stats().released), (2, 2));
    });
}

#[test]
fn a_thread_may_exit_while_its_pool_ends() {
    model(|census| {
        let pool = census.builder().build();
        let user = spawn(&pool, |pool| pool.acquire().write());
        drop(pool);
        user.join().unwrap();
    });
}

#[test]
fn a_pool_may_end_while_a_thread_that_has_used_it_meets_another() {
    model(|census| {
        let ending = warm(census.builder(), 1);
        let dropper = loom::thread::spawn(move || drop(ending));
        let next = warm(census.builder(), 1);
        next.acquire().write();
        dropper.join().unwrap();
        census.assert_all_idle(&next);
    });
}

#[test]
fn the_last_objects_may_be_destroyed_with_no_lock_while_the_pool_closes() {
    model(|census| {
        let pool = census.builder().build();
        let [mine, theirs] = [(); 2].map(|()| pool.acquire());
        let other = loom::thread::spawn(move || Pooled::discard(theirs));
        drop(pool);
        drop(mine);
        other.join().unwrap();
    });
}

#[test]
fn a_refusal_with_no_lock_may_race_the_acquire_that_makes_room() {
    model(|census| {
        let pool = census.builder().max_idle(1).build();
        let mine = pool.acquire();
        pool.add(1);
        let other = spawn(&pool, |pool| pool.acquire().write());
        drop(mine);
        other.join().unwrap();
        assert_eq!(census.alive(), 1);
        census.assert_all_idle(&pool);
    });
}
