//! A sandbox refuses the barrier, from the start or only later.

use pool_core::{Pool, Pooled};
use support::threads::Sleeper;

use crate::fixture::{Object, SECOND, counted_pool, survives_contention};
use crate::{child, filter};

#[test]
fn from_the_start_every_cache_stays_in_reach() {
    let sweeps: [fn(Pool<Object>); 4] = [
        drop,
        |pool| assert_eq!(pool.clear(), 20),
        |pool| assert_eq!(pool.tick(SECOND) + pool.tick(SECOND), 20),
        |pool| (0..20).for_each(|_| Pooled::discard(pool.acquire_idle().unwrap())),
    ];
    child::finishes(|| {
        filter::refuse_barrier();
        for sweep in sweeps {
            let (census, pool) = counted_pool();
            let _sleeper = Sleeper::caching(&pool, 20);
            sweep(pool);
            assert_eq!(census.alive(), 0);
        }
    });
}

#[test]
fn from_the_start_busy_threads_are_safe() {
    child::finishes(|| {
        filter::refuse_barrier();
        survives_contention(|| ());
    });
}

#[test]
fn later_busy_threads_are_safe() {
    child::finishes(|| survives_contention(filter::refuse_barrier));
}

#[test]
fn later_a_thread_that_starts_after_the_filter_is_in_reach() {
    child::finishes(|| {
        let (_census, first) = counted_pool();
        let _earlier = Sleeper::caching(&first, 20);
        filter::refuse_barrier();
        let (_census, second) = counted_pool();
        let _later = Sleeper::caching(&second, 20);
        assert_eq!(second.clear(), 20);
    });
}

#[test]
#[cfg(pool_core_fence)]
fn later_makes_no_difference_to_a_build_with_fences() {
    child::finishes(|| {
        let (_census, pool) = counted_pool();
        let _sleeper = Sleeper::caching(&pool, 20);
        filter::refuse_barrier();
        assert_eq!(pool.clear(), 20);
    });
}

#[cfg(not(pool_core_fence))]
mod later_a_sleeping_thread {
    use std::pin::Pin;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::task::{Context, Wake, Waker};

    use support::balance::balanced;
    use support::census::Census;

    use super::*;

    fn out_of_reach() -> (Census, Pool<Object>, Sleeper) {
        child::require_membarrier();
        let (census, pool) = counted_pool();
        let sleeper = Sleeper::caching(&pool, 20);
        filter::refuse_barrier();
        pool.clear();
        let stranded = census.alive();
        assert!(stranded > 0, "a cache was taken with no barrier");
        assert!(pool.acquire_idle().is_none());
        assert_eq!(pool.tick(SECOND) + pool.tick(SECOND), 0);
        assert_eq!(balanced(pool.stats()).idle, stranded);
        (census, pool, sleeper)
    }

    #[test]
    fn is_left_alone_if_the_filter_only_pretends_to_issue_the_barrier() {
        child::finishes(|| {
            child::require_membarrier();
            let (census, pool) = counted_pool();
            let _sleeper = Sleeper::caching(&pool, 20);
            filter::fake_barrier();
            pool.clear();
            assert!(census.alive() > 0, "a cache was taken with no barrier");
        });
    }

    #[test]
    fn is_in_reach_for_good_once_it_uses_the_pool() {
        child::finishes(|| {
            let (census, pool, sleeper) = out_of_reach();
            for count in [1, 20, 20] {
                sleeper.cycle(&pool, count);
                pool.clear();
                assert_eq!(census.alive(), 0);
            }
        });
    }

    #[test]
    fn is_in_reach_once_it_exits() {
        child::finishes(|| {
            let (census, pool, sleeper) = out_of_reach();
            drop(sleeper);
            pool.clear();
            assert_eq!(census.alive(), 0);
        });
    }

    #[test]
    fn destroys_what_it_holds_of_a_closed_pool_when_it_exits() {
        child::finishes(|| {
            let (census, pool, sleeper) = out_of_reach();
            drop((pool, sleeper));
            assert_eq!(census.alive(), 0);
        });
    }

    #[test]
    fn gives_up_what_it_holds_of_a_closed_pool_at_its_next_release() {
        child::finishes(|| {
            let (census, pool, sleeper) = out_of_reach();
            let last = pool.acquire();
            drop(pool);
            sleeper.run(|| drop(last));
            assert_eq!(census.alive(), 0);
        });
    }

    #[test]
    fn serves_a_waiter_once_it_uses_the_pool_or_exits() {
        child::finishes(|| {
            child::require_membarrier();
            let pools = [(); 2].map(|()| Pool::<String>::builder().max_live(1).build());
            let [user, leaver] = pools.each_ref().map(|pool| Sleeper::caching(pool, 1));
            filter::refuse_barrier();
            let context = &mut Context::from_waker(Waker::noop());
            let mut waiters = pools.each_ref().map(Pool::acquire_async);
            let mut are_served = || {
                waiters
                    .each_mut()
                    .map(|it| Pin::new(it).poll(context).is_ready())
            };
            assert_eq!(are_served(), [false; 2]);
            let pool = pools[0].clone();
            assert!(user.run(move || pool.try_acquire().is_err()), "overtook");
            drop(leaver);
            assert_eq!(are_served(), [true; 2]);
        });
    }

    #[test]
    fn wakes_a_waiter_although_another_call_has_emptied_its_cache_first() {
        struct Woken(AtomicBool);

        impl Wake for Woken {
            fn wake(self: Arc<Self>) {
                self.0.store(true, Relaxed);
            }
        }

        child::finishes(|| {
            child::require_membarrier();
            let pool = Pool::<String>::builder().max_live(1).build();
            let user = Sleeper::caching(&pool, 1);
            filter::refuse_barrier();
            let woken = Arc::new(Woken(AtomicBool::new(false)));
            let (mut waiter, waker) = (pool.acquire_async(), Waker::from(Arc::clone(&woken)));
            let context = &mut Context::from_waker(&waker);
            assert!(Pin::new(&mut waiter).poll(context).is_pending());
            let same = pool.clone();
            assert!(user.run(move || same.remove(0) == 0 && same.try_acquire().is_err()));
            assert!(woken.0.load(Relaxed));
        });
    }

    #[test]
    fn is_brought_under_max_idle_once_it_uses_the_pool() {
        child::finishes(|| {
            let (census, pool, sleeper) = out_of_reach();
            pool.set_max_idle(Some(1));
            sleeper.cycle(&pool, 1);
            assert!(census.alive() <= 1);
        });
    }
}
