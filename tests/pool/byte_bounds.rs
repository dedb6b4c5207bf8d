//! `max_idle_bytes` is never passed, and none of it is lost to sleeping threads.

use pool_core::{BufferPool, Pool};
use support::balance::balanced;
use support::bounds::assert_bound_holds;
use support::threads::{Sleeper, hold};

use crate::rig::{Item, KINDS, Rig};

const KIB: usize = 1024;
const BOUND: usize = 256 * KIB;

#[test]
fn a_pool_keeps_its_bound_among_sixteen_threads() {
    let pool = Pool::<Vec<u8>>::builder().max_idle_bytes(BOUND).build();
    let acquire = |size| {
        let mut buffer = pool.acquire();
        *buffer = Vec::with_capacity(size);
        buffer
    };
    assert_bound_holds(BOUND, acquire, || vec![pool.stats()]);
}

#[test]
fn a_buffer_pool_keeps_its_bound_among_sixteen_threads() {
    let buffers = BufferPool::<u8>::builder().max_idle_bytes(BOUND).build();
    assert_bound_holds(
        BOUND,
        |size| buffers.acquire(size),
        || vec![buffers.stats()],
    );
}

#[test]
fn sleeping_threads_strand_none_of_a_pools_bound() {
    for kind in KINDS {
        let (rig, pool) = Rig::tuned(kind, |builder| builder.max_idle_bytes(BOUND));
        let _sleepers: Vec<_> = (0..16).map(|_| Sleeper::caching(&pool, 20)).collect();
        let mut items = Vec::from_iter(std::iter::from_fn(|| pool.acquire_idle()));
        items.extend(hold(&pool, 300));
        items
            .iter_mut()
            .for_each(|item| item.data.reserve_exact(KIB - size_of::<Item>()));
        drop(items);
        assert_eq!(rig.audit(&pool).idle_bytes, BOUND as u64);
    }
}

#[test]
fn sleeping_threads_strand_none_of_a_buffer_pools_bound() {
    let buffers = BufferPool::<u8>::builder().max_idle_bytes(BOUND).build();
    let sleepers = [(); 16].map(|()| Sleeper::spawn());
    // Each is left with a quota for its cache, and nothing in it.
    let _held = sleepers.each_ref().map(|sleeper| {
        let buffers = buffers.clone();
        sleeper.run(move || {
            let cycle = || [(); 8].map(|()| buffers.acquire(KIB));
            drop(cycle());
            cycle()
        })
    });
    drop(Vec::from_iter((0..100).map(|_| buffers.acquire(4 * KIB))));
    assert_eq!(
        balanced(buffers.stats()).idle as usize,
        BOUND / (4 * KIB + size_of::<Vec<u8>>())
    );
}

#[test]
fn lowering_the_bound_trims_at_once_on_every_thread() {
    for kind in KINDS {
        let (rig, pool) = Rig::with(kind);
        let _sleepers = [(); 3].map(|()| Sleeper::caching(&pool, 50));
        pool.set_max_idle_bytes(Some(7 * size_of::<Item>() + 1));
        assert_eq!(rig.audit(&pool).idle, 7);
        assert_eq!(pool.add(1), 0);
    }
}
