//! A child of `fork` inherits the caches of threads that it does not have.

#![allow(unsafe_code, reason = "`fork` is unsafe")]

use pool_core::registry;
use support::threads::Sleeper;

use crate::fixture::{SECOND, counted_pool, survives_contention};
use crate::{child, system};

#[test]
fn it_reaches_those_caches_and_works_with_threads_of_its_own() {
    child::finishes(|| {
        let (census, pool) = counted_pool();
        let _left_behind = Sleeper::caching(&pool, 20);
        let in_fork = || {
            assert_eq!(pool.clear(), 20);
            let _own = Sleeper::caching(&pool, 20);
            assert_eq!((pool.clear(), census.alive()), (20, 0));
            survives_contention(|| ());
        };
        // SAFETY: the other threads, the sleeper and the harness, only wait on channels that the fork does not use,
        // and libc keeps its allocator usable across a fork.
        assert!(unsafe { system::in_fork(in_fork) }.success());
        assert_eq!(pool.clear(), 20);
    });
}

#[test]
fn it_has_no_reaper_so_its_ticks_count_and_it_may_drop_the_handle() {
    child::finishes(|| {
        let (_census, pool) = counted_pool();
        registry::add(&pool);
        pool.prewarm(20);
        let reaper = registry::spawn_reaper(1000 * SECOND).unwrap();
        // The reaper's thread allocates as it starts, and then only sleeps.
        std::thread::sleep(SECOND / 10);
        let mut reaper = Some(reaper);
        let in_fork = || {
            assert_eq!(registry::tick(SECOND) + registry::tick(SECOND), 20);
            drop(reaper.take());
        };
        // SAFETY: the other threads, the reaper and the harness, only wait on channels that the fork does not use.
        assert!(unsafe { system::in_fork(in_fork) }.success());
        assert_eq!(registry::tick(SECOND) + registry::tick(SECOND), 0);
    });
}
