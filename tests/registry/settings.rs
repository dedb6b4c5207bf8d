//! The byte bound and `auto_trim` for all listed pools.

use std::sync::mpsc;
use std::time::Duration;

use pool_core::{BufferPool, Pool, PoolBuilder, Poolable, registry};
use support::bounds::assert_bound_holds;
use support::panics::{OnDrop, inject, is_injected};
use support::threads::{Sleeper, hold};

use crate::fixture::{SECOND, empty_registry, listed, strings};

const KIB: usize = 1024;
const BOUND: usize = 256 * KIB;

/// A turn at the registry, which has no settings afterwards.
fn bounded(bytes: Option<usize>) -> impl Sized {
    let turn = empty_registry();
    registry::set_max_idle_bytes(bytes);
    let restore = OnDrop(|| {
        registry::set_max_idle_bytes(None);
        registry::set_auto_trim(false);
    });
    (restore, turn)
}

/// Releases `count` strings of 1 KiB each.
fn fill(pool: &Pool<String>, count: usize) {
    for mut text in hold(pool, count) {
        text.reserve_exact(KIB - size_of::<String>());
    }
}

#[test]
fn all_kinds_of_pool_keep_one_bound_among_sixteen_threads() {
    let _turn = bounded(Some(BOUND));
    let own = listed(Pool::<Vec<u8>>::builder().name("own"));
    let buffers = BufferPool::<u8>::builder()
        .max_idle_bytes(BOUND / 2)
        .build();
    buffers.register();
    let acquire = |size: usize| {
        let mut buffer = match fastrand::u8(..3) {
            0 => return buffers.acquire(size),
            1 => own.acquire(),
            _ => Vec::acquire(),
        };
        *buffer = Vec::with_capacity(size);
        buffer
    };
    assert_bound_holds(BOUND, acquire, || {
        vec![own.stats(), buffers.stats(), Vec::<u8>::pool().stats()]
    });
}

#[test]
fn sleeping_threads_and_dropped_pools_keep_no_part_of_the_bound() {
    let _turn = bounded(Some(BOUND));
    let [first, second, dropped] = ["first", "second", "dropped"].map(|name| listed(strings(name)));
    fill(&dropped, 100);
    drop(dropped);
    let _sleepers = [(); 16].map(|()| {
        let (sleeper, pool) = (Sleeper::spawn(), first.clone());
        let held = sleeper.run(move || {
            fill(&pool, 8);
            hold(&pool, 8)
        });
        (held, sleeper)
    });
    fill(&second, 300);
    assert_eq!(registry::report().idle_bytes(), BOUND as u64);
}

#[test]
fn lowering_it_takes_from_the_pool_that_holds_most_and_removing_it_frees_all() {
    let _turn = bounded(None);
    let [small, large] = ["small", "large"].map(|name| listed(strings(name)));
    fill(&small, 10);
    fill(&large, 100);
    registry::set_max_idle_bytes(Some(50 * KIB));
    assert_eq!([small.stats().idle, large.stats().idle], [10, 40]);
    registry::set_max_idle_bytes(None);
    fill(&small, 1000);
    assert_eq!(small.stats().idle, 1000);
}

#[test]
fn a_panicking_destructor_does_not_keep_it_from_being_reached() {
    let _turn = bounded(None);
    let pools = ["a", "b"].map(|name| listed(strings(name).on_destroy(|_| inject())));
    pools.iter().for_each(|pool| fill(pool, 10));
    assert!(is_injected(|| registry::set_max_idle_bytes(Some(0))));
    assert_eq!(registry::report().idle_bytes(), 0);
}

#[test]
fn a_pool_that_is_listed_later_loses_what_does_not_fit() {
    let _turn = bounded(Some(50 * KIB));
    let (early, late) = (listed(strings("early")), strings("late").build());
    fill(&early, 30);
    fill(&late, 100);
    assert_eq!(late.stats().idle, 100);
    registry::add(&late);
    assert_eq!([early.stats().idle, late.stats().idle], [30, 20]);
}

#[test]
fn a_pool_with_nothing_to_measure_by_counts_the_size_of_its_type() {
    let _turn = bounded(Some(10 * size_of::<String>()));
    registry::set_auto_trim(true);
    let pool = listed(PoolBuilder::with_reset(
        || String::with_capacity(BOUND),
        String::clear,
    ));
    drop(hold(&pool, 20));
    assert_eq!((pool.stats().idle, pool.stats().trimmed), (10, 0));
}

#[test]
fn a_tick_and_never_a_release_has_a_cold_pool_make_way_for_a_busy_one() {
    let _turn = bounded(Some(100 * KIB));
    let [cold, steady, busy] = ["cold", "steady", "busy"].map(|name| listed(strings(name)));
    fill(&cold, 80);
    fill(&steady, 20);
    fill(&busy, 30);
    assert_eq!((cold.stats().idle, busy.stats().rejected), (80, 30));
    for _ in 0..10 {
        registry::tick(SECOND);
        fill(&steady, 1);
        fill(&busy, 30);
    }
    assert_eq!([&steady, &busy].map(|pool| pool.stats().idle), [20, 30]);
    assert_eq!(cold.stats().idle, 50, "only the room that was wanted");
}

#[test]
fn the_reaper_makes_way_too() {
    let _turn = bounded(Some(10 * KIB));
    let (report, destructions) = mpsc::channel();
    let cold = listed(strings("cold").on_destroy(move |_| _ = report.send(())));
    fill(&cold, 10);
    let (busy, _reaper) = (
        listed(strings("busy")),
        registry::spawn_reaper(Duration::from_millis(1)).unwrap(),
    );
    fill(&busy, 1);
    assert_eq!(destructions.recv_timeout(60 * SECOND), Ok(()));
}

#[test]
fn auto_trim_reaches_every_listed_pool_with_no_setting_of_its_own() {
    #[derive(Poolable)]
    struct Unbuilt(String);

    let _turn = bounded(None);
    let (early, opted_out, unlisted) = (
        listed(strings("early")),
        listed(strings("out").auto_trim(false)),
        strings("unlisted").build(),
    );
    registry::set_auto_trim(true);
    let late = listed(strings("late"));
    let trims = |pool: &Pool<String>| {
        pool.acquire().reserve(16 << 20);
        pool.clear() == 0
    };
    assert_eq!(
        [&early, &late, &opted_out, &unlisted].map(trims),
        [true, true, false, false]
    );
    Unbuilt::acquire().0.reserve(16 << 20);
    assert_eq!(Unbuilt::pool().stats().trimmed, 1);

    late.set_auto_trim(true);
    registry::set_auto_trim(false);
    assert_eq!([&early, &late].map(trims), [false, true]);
}

#[test]
fn a_trickle_in_one_pool_does_not_keep_the_bound_from_a_busy_one() {
    let _turn = empty_registry();
    let _restore = OnDrop(|| registry::set_max_idle_bytes(None));
    registry::set_max_idle_bytes(Some(1 << 20));
    let [light, busy] = [1024, 64 << 10].map(|room| {
        listed(pool_core::PoolBuilder::new(move || {
            String::with_capacity(room)
        }))
    });
    drop(hold(&light, 2000));
    let frame = || {
        drop(light.acquire());
        (0..10).for_each(|_| drop(hold(&busy, 4)));
        registry::tick(SECOND);
    };
    (0..3).for_each(|_| frame());
    let created = [&light, &busy].map(|pool| pool.stats().created);
    (0..100).for_each(|_| frame());
    assert_eq!([&light, &busy].map(|pool| pool.stats().created), created);
}
