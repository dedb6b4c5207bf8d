//! When one thread waits for another, and how.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use pool_core::{KeyedPool, Pool, Pooled};
use support::threads::Sleeper;

use crate::{child, filter, system};

/// Runs `work` on two threads at once, many times. The child is killed if either has to wait for a lock.
fn never_waits_in(pool: Pool<String>, work: fn(&Pool<String>)) {
    static ARRIVED: AtomicUsize = AtomicUsize::new(0);
    let meet = |count| {
        ARRIVED.fetch_add(1, Relaxed);
        while ARRIVED.load(Relaxed) < count {}
    };
    let run = move |pool: &Pool<String>| {
        (0..10).for_each(|_| work(pool));
        meet(2);
        filter::forbid(&[libc::SYS_futex, libc::SYS_membarrier]);
        meet(4);
        (0..200_000).for_each(|_| work(pool));
        meet(6);
    };
    let other = pool.clone();
    thread::spawn(move || {
        run(&other);
        thread::sleep(Duration::MAX);
    });
    run(&pool);
    std::mem::forget(pool);
}

#[test]
fn the_filter_notices_a_wait_for_the_lock() {
    child::is_killed(|| never_waits_in(Pool::new(), |pool| _ = [(); 10].map(|()| pool.stats())));
}

#[test]
#[cfg_attr(feature = "track", ignore = "`track` lists each object under a lock")]
fn creating_and_discarding_take_no_lock() {
    child::finishes(|| never_waits_in(Pool::new(), |pool| Pooled::discard(pool.acquire())));
}

#[test]
#[cfg_attr(feature = "track", ignore = "`track` lists each object under a lock")]
fn nor_does_a_pool_at_its_bound() {
    child::finishes(|| {
        never_waits_in(Pool::builder().max_idle(0).build(), |pool| {
            drop(pool.acquire())
        })
    });
}

#[test]
fn nor_a_warm_pool_where_the_barrier_is_refused() {
    child::finishes(|| {
        filter::refuse_barrier();
        never_waits_in(Pool::new(), |pool| drop([(); 4].map(|()| pool.acquire())));
    });
}

/// A real-time thread that only yielded would never let an ordinary one on its core finish a push.
#[test]
fn a_thief_sleeps_for_an_owner_that_was_preempted() {
    child::is_killed(|| {
        system::stay_on_this_core();
        let pool = Pool::<String>::new();
        let owned = pool.clone();
        thread::spawn(move || {
            loop {
                drop(owned.acquire());
            }
        });
        filter::forbid(&[libc::SYS_nanosleep, libc::SYS_clock_nanosleep]);
        for _ in 0..10_000 {
            // Waking up preempts the owner. This wait is not a sleep, to the filter.
            thread::park_timeout(Duration::from_micros(200));
            pool.clear();
        }
    });
}

#[test]
fn a_program_registers_for_the_barrier_before_it_can_have_threads() {
    child::finishes(|| {
        child::require_membarrier();
        assert_eq!(system::is_registered(), !cfg!(pool_core_fence));
    });
}

#[test]
fn one_barrier_takes_a_shared_bound_back_from_a_thousand_keys() {
    child::finishes(|| {
        let pool = KeyedPool::<u32, u32>::builder().max_idle(1000).build();
        let (sleeper, theirs) = (Sleeper::spawn(), pool.clone());
        sleeper.run(move || (0..1000).for_each(|key| drop(theirs.acquire_or(&key, || 0))));
        drop(pool.acquire_or(&1000, || 0));
        // A thread's first cache asks whether the barrier is there, so these are made before the filter.
        let held: Vec<_> = (1001..2000)
            .map(|key| pool.acquire_or(&key, || 0))
            .collect();
        filter::forbid(&[libc::SYS_membarrier]);
        drop(held);
        assert_eq!((pool.stats().idle, pool.stats().destroyed), (1000, 1000));
        std::mem::forget((pool, sleeper));
    });
}
