//! One thread, and nothing goes wrong.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

use pool_core::{Clear, FixedPool};
use support::allocations::{during, freed_by};

#[derive(Clear, Debug, PartialEq)]
struct Voice {
    #[pool(value = 1.0)]
    gain: f32,
    #[pool(capacity = 64)]
    samples: Vec<f32>,
}

fn follows_a_model<const N: usize>() {
    let (pool, mut random) = (
        FixedPool::<u32, N>::new(),
        fastrand::Rng::with_seed(N as u64),
    );
    let mut held = Vec::new();
    for step in 0..4000 {
        // The odds swing, so that the pool is often full and often empty.
        if random.u8(..10) < [8, 2][step / 500 % 2] {
            let guard = pool.try_acquire();
            assert_eq!(guard.is_ok(), held.len() < N);
            held.extend(guard.map(|mut it| {
                assert_eq!(std::mem::replace(&mut *it, 7), 0);
                it
            }));
        } else if !held.is_empty() {
            drop(held.swap_remove(random.usize(..held.len())));
        }
        assert_eq!((pool.in_use(), pool.capacity()), (held.len(), N));
    }
    let addresses = HashSet::<_>::from_iter(held.iter().map(|it| &raw const **it));
    assert_eq!(addresses.len(), held.len());
}

#[test]
fn a_pool_of_any_capacity_hands_out_that_many_fresh_objects() {
    follows_a_model::<0>();
    follows_a_model::<1>();
    follows_a_model::<2>();
    follows_a_model::<3>();
    follows_a_model::<64>();
    follows_a_model::<100>();
}

#[test]
fn the_error_names_the_cause() {
    let error = FixedPool::<u8, 0>::new().try_acquire().unwrap_err();
    assert!(error.to_string().contains("fixed capacity"));
}

#[test]
fn a_prewarmed_pool_neither_allocates_nor_frees_even_on_a_new_thread() {
    let pool = FixedPool::<Voice, 8>::shared();
    assert_eq!(during(|| pool.prewarm()), 8);
    let work = || {
        for _ in 0..10 {
            let mut held = [(); 4].map(|()| {
                (
                    pool.try_acquire().unwrap(),
                    pool.try_acquire_owned().unwrap(),
                )
            });
            assert!(pool.try_acquire().is_err());
            held.iter_mut().for_each(|it| it.0.samples.resize(64, 1.0));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(freed_by(|| assert_eq!(during(work), 0)), 0));
    });
}

#[test]
fn a_deferred_reset_runs_in_collect_and_nowhere_else() {
    let (pool, sample) = (
        FixedPool::<Option<Arc<u8>>, 2>::shared_with_deferred_reset(),
        Arc::new(1),
    );
    for _ in 0..3 {
        *pool.try_acquire().unwrap() = Some(sample.clone());
        *pool.try_acquire_owned().unwrap() = Some(sample.clone());
        pool.prewarm();
        assert!(pool.try_acquire().is_err());
        assert_eq!((pool.in_use(), Arc::strong_count(&sample)), (2, 3));
        assert_eq!([pool.collect(), pool.collect()], [2, 0]);
        assert_eq!((pool.in_use(), Arc::strong_count(&sample)), (0, 1));
    }
}

#[test]
fn an_object_may_borrow_and_need_not_be_send() {
    #[derive(Clear)]
    struct Line<'a>(Vec<&'a str>, Option<Rc<u8>>);

    let text = String::from("a b");
    let pool = FixedPool::<Line<'_>, 1>::new();
    pool.try_acquire().unwrap().0.extend(text.split(' '));
    let line = pool.try_acquire().unwrap();
    assert!(line.0.is_empty() && line.0.capacity() >= 2 && line.1.is_none());
}

#[test]
fn what_a_reset_cannot_undo_does_not_reach_the_next_user() {
    #[derive(Clear)]
    struct Table(#[pool(init = vec![0; 4].into())] Box<[u8]>, RefCell<u8>);

    let pool = FixedPool::<Table, 1>::new();
    pool.try_acquire().unwrap().0 = Box::new([1]);
    std::mem::forget(pool.try_acquire().unwrap().1.borrow_mut());
    let table = pool.try_acquire().unwrap();
    assert!(*table.0 == [0; 4] && table.1.try_borrow_mut().is_ok());
}

#[test]
fn a_shared_pool_may_be_far_larger_than_the_stack() {
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let work = || {
        FixedPool::<[u8; 4096], 4096>::shared()
            .try_acquire_owned()
            .unwrap()
    };
    assert_eq!(small_stack.spawn(work).unwrap().join().unwrap()[4095], 0);
}

#[test]
fn the_guards_have_the_traits_of_their_object() {
    macro_rules! check {
        ($acquire:ident) => {
            let (texts, lists) = (
                FixedPool::<String, 2>::shared(),
                FixedPool::<Vec<u8>, 1>::shared(),
            );
            let [mut one, other] = [(); 2].map(|()| texts.$acquire().unwrap());
            write!(one, "{}", 1).unwrap();
            assert_eq!(format!("{one} {one:?}"), r#"1 "1""#);
            assert!(other < one && one != other);
            assert!(BTreeSet::from([one, other]).contains(&String::from("1")));

            let mut list = lists.$acquire().unwrap();
            std::io::copy(&mut &[1_u8][..], &mut list).unwrap();
            Extend::extend(&mut list, [2_u8]);
            (&mut list).into_iter().for_each(|it| *it += 1);
            assert_eq!(AsRef::<[u8]>::as_ref(&list), [2, 3]);
            assert_eq!(serde_json::to_string(&list).unwrap(), "[2,3]");
        };
    }
    check!(try_acquire);
    check!(try_acquire_owned);
}
