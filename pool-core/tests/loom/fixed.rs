//! The ring of a `FixedPool`, which is all that its threads share. The pool itself needs atomics that are `const`.

#[path = "../../src/fixed/ring.rs"]
mod ring;

use std::sync::{Arc, LazyLock};

use loom::cell::UnsafeCell;
use loom::sync::atomic;
use loom::thread::spawn;

use crate::fixture::model;
use ring::Ring;

/// loom's atomic, made at its first use.
struct AtomicUsize(LazyLock<atomic::AtomicUsize>);

impl AtomicUsize {
    const fn new(value: usize) -> Self {
        assert!(value == 0);
        Self(LazyLock::new(atomic::AtomicUsize::default))
    }
}

impl std::ops::Deref for AtomicUsize {
    type Target = atomic::AtomicUsize;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// loom fails a model in which two threads touch a slot with no order between them.
struct Pool<const N: usize> {
    idle: Ring<N, true>,
    used: Ring<N, false>,
    slots: [UnsafeCell<()>; N],
}

impl<const N: usize> Pool<N> {
    /// It has gone round once, so that all its atomics exist before there is a second thread.
    #[allow(
        clippy::arc_with_non_send_sync,
        reason = "loom's threads need no `Send`"
    )]
    fn new() -> Arc<Self> {
        let pool = Self {
            idle: Ring::new(),
            used: Ring::new(),
            slots: [(); N].map(UnsafeCell::new),
        };
        for _ in 0..N {
            pool.used.put(pool.acquire().unwrap());
            pool.collect();
        }
        Arc::new(pool)
    }

    fn acquire(&self) -> Option<usize> {
        self.idle
            .take()
            .inspect(|&index| self.slots[index].with_mut(|_| ()))
    }

    fn collect(&self) {
        while let Some(index) = self.used.take() {
            self.slots[index].with_mut(|_| ());
            self.idle.put(index);
        }
    }

    fn assert_whole(&self) {
        assert_eq!(self.idle.len(), N);
        let mut all = Vec::from_iter(std::iter::from_fn(|| self.acquire()));
        all.sort();
        assert!(all.into_iter().eq(0..N));
    }
}

#[test]
fn two_threads_that_race_for_one_object_use_it_in_turn() {
    model(|_| {
        let pool = Pool::<1>::new();
        let cycle = |pool: &Pool<1>| pool.acquire().map(|index| pool.idle.put(index));
        let theirs = pool.clone();
        let other = spawn(move || cycle(&theirs));
        assert!(cycle(&pool).or(other.join().unwrap()).is_some());
        pool.assert_whole();
    });
}

#[test]
fn a_pool_with_enough_is_never_exhausted() {
    model(|_| {
        let pool = Pool::<2>::new();
        let cycle = |pool: &Pool<2>| pool.idle.put(pool.acquire().unwrap());
        let theirs = pool.clone();
        let other = spawn(move || cycle(&theirs));
        (0..2).for_each(|_| cycle(&pool));
        other.join().unwrap();
        pool.assert_whole();
    });
}

#[test]
fn a_deferred_release_is_collected_once() {
    model(|_| {
        let pool = Pool::<2>::new();
        let theirs = pool.clone();
        let other = spawn(move || (0..2).for_each(|_| theirs.used.put(theirs.acquire().unwrap())));
        pool.collect();
        other.join().unwrap();
        pool.collect();
        pool.assert_whole();
    });
}
