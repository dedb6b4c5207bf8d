//! What a reset in place cannot undo is made again: a taken or replaced buffer, and a lock that was left locked.

use std::cell::RefCell;
use std::mem::{forget, take};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};

use pool_core::{Clear, Fresh, KeyedPool, Pool, PoolBuilder, Poolable, ReuseVec};
use support::allocations::during;

fn zeros(len: usize) -> Box<[u8]> {
    vec![0; len].into()
}

#[derive(Poolable)]
struct Tile {
    #[pool(init = zeros(256))]
    pixels: Box<[u8]>,
    #[pool(skip)]
    uses: u32,
}

#[test]
fn a_boxed_slice_that_was_taken_or_replaced() {
    let pool = Pool::<Tile>::new();
    for len in [0, 3, 1000, 256] {
        let mut tile = pool.acquire();
        assert_eq!(tile.pixels, zeros(256));
        tile.pixels = vec![9; len].into();
        tile.uses += 1;
    }
    assert_eq!((pool.acquire().uses, pool.stats().created), (4, 1));
}

#[test]
fn at_any_depth_and_among_spares() {
    #[derive(Clear)]
    struct Plane(Box<[u8]>);

    #[derive(Poolable)]
    struct Map {
        #[pool(init = Mutex::new((0, [Plane(zeros(4))])))]
        in_parts: Mutex<(u8, [Plane; 1])>,
        #[pool(init = [zeros(1), zeros(2)].into())]
        rows: Box<[Box<[u8]>]>,
        tiles: ReuseVec<Tile>,
    }

    for _ in 0..3 {
        let mut map = Map::acquire();
        assert_eq!(take(&mut map.in_parts.get_mut().unwrap().1[0].0).len(), 4);
        assert_eq!((map.rows[0].len(), map.rows[1].len()), (1, 2));
        map.rows.swap(0, 1);
        assert_eq!(take(&mut map.tiles.push_fresh().pixels).len(), 256);
    }
    assert_eq!(Map::pool().stats().created, 1);
}

#[test]
fn a_buffer_that_was_taken_and_before_with_runs() {
    #[derive(Clear)]
    struct Frame {
        #[pool(init = Vec::with_capacity(64))]
        room: Vec<u8>,
        #[pool(init = vec![0.0; 16], with = |depths| depths.fill(1.0))]
        depths: Vec<f32>,
    }

    let mut frame = Frame::fresh();
    drop((take(&mut frame.room), take(&mut frame.depths)));
    frame.clear();
    assert_eq!(
        (frame.room.capacity(), &*frame.depths),
        (64, &[1.0; 16][..])
    );
}

#[test]
fn init_runs_once_while_what_it_made_is_there() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn counted<T>(value: T) -> T {
        CALLS.fetch_add(1, Relaxed);
        value
    }

    #[derive(Clear)]
    struct Block<const N: usize>(
        #[pool(init = counted(zeros(N)))] Box<[u8]>,
        #[pool(init = counted(Vec::new()))] Vec<u8>,
        #[pool(init = counted(7), with = |uses| *uses += 1)] u32,
    );

    let (mut small, mut large) = (Block::<2>::fresh(), Block::<9>::fresh());
    small.1.push(1);
    assert_eq!(
        during(|| (0..5).for_each(|_| (small.clear(), large.clear()).0)),
        0
    );
    assert_eq!((CALLS.load(Relaxed), small.2), (6, 12));

    // Each instantiation has its own length.
    std::mem::swap(&mut small.0, &mut large.0);
    small.clear();
    large.clear();
    assert_eq!((small.0.len(), large.0.len()), (2, 9));
}

#[test]
fn an_outer_init_or_a_factory_may_choose_another_length() {
    #[derive(Clear)]
    struct Row(#[pool(init = zeros(8))] Box<[u8]>);

    #[derive(Poolable)]
    struct Wide(#[pool(init = Row(zeros(16)))] Row);

    let pool = PoolBuilder::new(|| Row(zeros(32))).build();
    for _ in 0..3 {
        assert_eq!(take(&mut Wide::acquire().0.0).len(), 16);
        assert_eq!(take(&mut pool.acquire().0).len(), 32);
    }
}

#[test]
fn what_a_factory_made_is_made_again_by_the_factory() {
    let pool = PoolBuilder::new(|| zeros(64)).build();
    let by_size = KeyedPool::<usize, Box<[u8]>>::builder().build();
    for _ in 0..3 {
        assert_eq!(take(&mut *pool.acquire()).len(), 64);
        drop(pool.acquire());
        for size in 1..20 {
            assert_eq!(by_size.acquire_or(&size, || zeros(size)).len(), size);
        }
    }
    assert_eq!((pool.stats().rejected, by_size.stats().created), (3, 19));
}

#[test]
fn a_lock_whose_guard_was_forgotten_does_not_reach_the_next_user() {
    #[derive(Poolable)]
    struct Locks {
        mutex: Mutex<u8>,
        nested: Box<(RwLock<u8>, glam::Vec2)>,
        cell: RefCell<u8>,
        spares: ReuseVec<Mutex<u8>>,
    }

    let mishaps: [fn(&mut Locks); 5] = [
        |it| forget(it.mutex.lock()),
        |it| forget(it.nested.0.read()),
        |it| forget(it.nested.0.write()),
        |it| forget(it.cell.borrow()),
        |it| forget(Mutex::try_lock(it.spares.push_fresh())),
    ];
    for (number, mishap) in mishaps.into_iter().enumerate() {
        mishap(&mut Locks::acquire());
        let next = &mut *Locks::acquire();
        let is_open = next.mutex.try_lock().is_ok()
            && next.nested.0.try_write().is_ok()
            && next.cell.try_borrow_mut().is_ok()
            && next.spares.push_fresh().try_lock().is_ok();
        assert!(is_open, "mishap {number}");
    }
}

#[test]
fn a_factory_of_empty_fields_does_not_change_what_other_pools_make_again() {
    #[derive(Poolable, Default)]
    struct Depths(#[pool(init = vec![0; 16], with = |depths| depths.fill(1))] Vec<u8>);

    let of_empty = PoolBuilder::new(Depths::default).build();
    of_empty.acquire().0.push(1);
    assert_eq!(of_empty.stats().idle, 1);
    drop(std::mem::take(&mut Depths::acquire().0));
    assert_eq!(Depths::acquire().0, [1; 16]);
}

#[test]
fn a_field_that_is_wiped_on_purpose_keeps_the_length_that_its_factory_gave() {
    #[derive(Clear)]
    struct Wiped(#[pool(with = Clear::clear)] Box<[u8]>);

    #[derive(Clear)]
    struct Filled(#[pool(init = Box::new([0; 16]), with = |bytes| bytes.fill(1))] Box<[u8]>);

    let wiped = PoolBuilder::new(|| Wiped(Box::new([7; 1024]))).build();
    drop(std::mem::take(&mut wiped.acquire().0));
    assert_eq!(*wiped.acquire().0, [0; 1024]);

    let filled = PoolBuilder::new(|| Filled(Box::new([7; 1024]))).build();
    drop(std::mem::take(&mut filled.acquire().0));
    assert_eq!(*filled.acquire().0, [1; 1024]);
}

#[test]
fn a_pool_of_slices_of_many_lengths_keeps_all_but_the_emptied() {
    let pool = PoolBuilder::new(|| Box::<[u8]>::from([0])).build();
    let of_length = |length| {
        pool.acquire_or_try(|| Ok::<_, ()>(vec![0; length].into()))
            .unwrap()
    };
    let mut held: Vec<_> = (1..=8).map(of_length).collect();
    drop(std::mem::take(&mut *held[0]));
    drop(held);
    assert_eq!(pool.stats().idle, 7);
}

#[test]
fn a_pool_that_has_made_nothing_keeps_an_attached_slice() {
    let pool = PoolBuilder::new(|| Box::<[u8]>::from([0; 4])).build();
    drop(pool.attach(Box::new([1; 4])));
    assert_eq!(pool.stats().idle, 1);
}

#[test]
fn an_init_may_call_a_method_that_needs_the_bounds_of_creation() {
    #[derive(Poolable)]
    struct Slab<T> {
        value: T,
        #[pool(init = Self::buffer())]
        buffer: Box<[u8]>,
    }

    impl<T: pool_core::Fresh> Slab<T> {
        fn buffer() -> Box<[u8]> {
            Box::new([0; 4])
        }
    }

    assert_eq!(Slab::<u32>::acquire().buffer.len(), 4);
}
