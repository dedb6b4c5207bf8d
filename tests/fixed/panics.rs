//! A panic costs no slot, and every object is dropped once.

use std::cell::Cell;

use pool_core::{Clear, FixedPool, Fresh};
use support::census::{Census, Member};
use support::panics::{inject, is_injected, unwind_through};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Creation,
    Reset,
    Drop,
}

thread_local! {
    static CENSUS: Census = Census::default();
    static PANICS_AT: Cell<Option<Step>> = const { Cell::new(None) };
}

fn reach(step: Step) {
    if PANICS_AT.get() == Some(step) {
        PANICS_AT.set(None);
        inject();
    }
}

fn alive() -> u64 {
    CENSUS.with(Census::alive)
}

fn fails_at(step: Step, work: impl FnOnce()) {
    PANICS_AT.set(Some(step));
    assert!(is_injected(work));
}

struct Object {
    is_used: bool,
    _member: Member,
}

impl Clear for Object {
    fn clear(&mut self) {
        reach(Step::Reset);
        self.is_used = false;
    }
}

impl Fresh for Object {
    fn fresh() -> Self {
        reach(Step::Creation);
        Self {
            is_used: true,
            _member: CENSUS.with(Census::enrol),
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        reach(Step::Drop);
    }
}

fn assert_whole(pool: FixedPool<Object, 3>) {
    assert_eq!(pool.in_use(), 0);
    let all = [(); 3].map(|()| pool.try_acquire().unwrap());
    assert!(all.iter().all(|it| !it.is_used) && alive() == 3);
    drop(all);
    drop(pool);
    assert_eq!(alive(), 0);
}

#[test]
fn in_creation_or_in_the_first_reset() {
    for step in [Step::Creation, Step::Reset] {
        let pool = FixedPool::new();
        fails_at(step, || drop(pool.try_acquire()));
        fails_at(step, || pool.prewarm());
        assert_eq!(alive(), 0);
        assert_whole(pool);
    }
}

#[test]
fn in_a_reset_drops_that_object() {
    let pool = FixedPool::<Object, 3>::new();
    let mut guard = pool.try_acquire().unwrap();
    guard.is_used = true;
    fails_at(Step::Reset, || drop(guard));
    assert_eq!(alive(), 0);
    assert_whole(pool);
}

#[test]
fn in_collect_leaves_the_others_for_the_next_call() {
    let pool = FixedPool::<Object, 3>::with_deferred_reset();
    (0..3).for_each(|_| pool.try_acquire().unwrap().is_used = true);
    fails_at(Step::Reset, || _ = pool.collect());
    assert_eq!((alive(), pool.collect()), (2, 2));
    assert_whole(pool);
}

#[test]
fn in_the_user_of_a_guard_still_resets_the_object() {
    let pool = FixedPool::<Object, 3>::new();
    let mut guard = pool.try_acquire().unwrap();
    guard.is_used = true;
    unwind_through(guard);
    assert_whole(pool);
}

#[test]
fn in_a_destructor_does_not_keep_the_pool_from_dropping_the_rest() {
    let pool = FixedPool::<Object, 3>::new();
    pool.prewarm();
    std::mem::forget(pool.try_acquire());
    fails_at(Step::Drop, || drop(pool));
    assert_eq!(alive(), 0);
}
