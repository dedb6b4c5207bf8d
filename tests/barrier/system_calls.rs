//! Which operations make no system call. A filter kills the child at the first.

use pool_core::registry;
use support::threads::{Sleeper, hold};

use crate::fixture::{SECOND, counted_pool};
use crate::{child, filter};

#[test]
fn the_filter_notices_a_call() {
    child::is_killed(|| {
        filter::forbid_all();
        std::thread::yield_now();
    });
}

#[test]
fn a_warm_pool_and_a_tick_with_nothing_to_expire_make_none() {
    child::finishes(|| {
        let (_census, cycling) = counted_pool();
        let (_census, resting) = counted_pool();
        let kept = pool_core::Pool::<String>::builder()
            .idle_timeout(SECOND)
            .min_idle(20)
            .build();
        resting.set_idle_timeout(Some(1000 * SECOND));
        let sleepers = (
            Sleeper::caching(&resting, 20),
            Sleeper::caching(&kept, 20),
            Sleeper::caching(&cycling, 1),
        );
        cycling.clear();
        let mut held = hold(&cycling, 300);
        held.clear();
        registry::add(&cycling);
        registry::add(&resting);
        registry::add(&kept);

        filter::forbid_all();
        for _ in 0..100 {
            held.extend((0..300).map(|_| cycling.acquire()));
            held.clear();
            assert_eq!(registry::tick(SECOND), 0);
        }
        // Dropping these would make calls.
        std::mem::forget((sleepers, held, cycling, resting, kept));
    });
}

#[test]
fn a_tick_issues_no_barrier_while_another_thread_keeps_using_its_cache() {
    child::finishes(|| {
        let (_census, pool) = counted_pool();
        let sleeper = Sleeper::caching(&pool, 20);
        filter::forbid(&[libc::SYS_membarrier]);
        for _ in 0..10 {
            assert_eq!(pool.tick(SECOND), 0);
            sleeper.cycle(&pool, 20);
        }
        std::mem::forget(pool);
    });
}

#[test]
fn clearing_and_closing_issue_no_barrier_when_other_caches_are_empty() {
    child::finishes(|| {
        let (census, pool) = counted_pool();
        let (sleeper, user) = (Sleeper::caching(&pool, 20), pool.clone());
        let taken = sleeper.run(move || hold(&user, 20));
        drop(taken);
        filter::forbid(&[libc::SYS_membarrier]);
        assert_eq!((pool.clear(), pool.clear(), pool.remove(1)), (20, 0, 0));
        assert!(pool.acquire_idle().is_none());
        pool.add(3);
        drop(pool);
        assert_eq!(census.alive(), 0);
    });
}

/// Expects `work` to end by issuing a barrier, unless the build uses fences.
fn needs_a_barrier(work: fn()) {
    if cfg!(pool_core_fence) {
        child::finishes(work);
    } else {
        child::is_killed(work);
    }
}

#[test]
fn clearing_another_threads_objects_issues_a_barrier_unless_built_with_fences() {
    needs_a_barrier(|| {
        child::require_membarrier();
        let (_census, pool) = counted_pool();
        let _sleeper = Sleeper::caching(&pool, 20);
        filter::forbid(&[libc::SYS_membarrier]);
        assert_eq!(pool.clear(), 20);
    });
}

#[test]
fn a_thread_that_came_before_the_objects_still_caches_a_whole_burst() {
    needs_a_barrier(|| {
        child::require_membarrier();
        let (_census, pool) = counted_pool();
        let sleeper = Sleeper::caching(&pool, 1);
        pool.prewarm(1000);
        sleeper.cycle(&pool, 1000);
        filter::forbid(&[libc::SYS_membarrier]);
        // Any object that had not fitted into the cache would be in reach without one.
        assert_eq!(pool.remove(1), 1);
        std::mem::forget(pool);
    });
}

#[test]
fn expiry_starts_no_thread() {
    child::finishes(|| {
        filter::forbid(&[libc::SYS_clone, libc::SYS_clone3]);
        let (_census, pool) = counted_pool();
        registry::add(&pool);
        drop(hold(&pool, 20));
        assert_eq!(registry::tick(SECOND) + registry::tick(SECOND), 20);
    });
}
