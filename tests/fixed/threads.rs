//! Several threads at once.

use std::sync::mpsc::sync_channel;
use std::thread;

use pool_core::FixedPool;

const USES: usize = if cfg!(miri) { 100 } else { 100_000 };

#[test]
fn an_object_has_one_owner_and_a_pool_with_enough_is_never_exhausted() {
    let pool = &FixedPool::<[usize; 4], 6>::new();
    thread::scope(|scope| {
        for number in 1..=3 {
            scope.spawn(move || {
                for _ in 0..USES {
                    let mut held = [(); 2].map(|()| pool.try_acquire().unwrap());
                    for object in &mut held {
                        assert_eq!(std::mem::replace(&mut **object, [number; 4]), [0; 4]);
                    }
                    assert!(
                        std::hint::black_box(&held)
                            .iter()
                            .all(|it| **it == [number; 4])
                    );
                }
            });
        }
    });
    assert_eq!(pool.in_use(), 0);
}

#[test]
fn objects_go_to_another_thread_and_are_collected_on_the_first() {
    let pool = FixedPool::<Vec<usize>, 16>::shared_with_deferred_reset();
    let (sender, receiver) = sync_channel(4);
    let consumer = thread::spawn(move || {
        let is_next = |(number, list): &(usize, pool_core::OwnedFixedGuard<Vec<usize>, 16>)| {
            **list == [*number]
        };
        receiver.into_iter().enumerate().filter(is_next).count()
    });
    let mut collected = 0;
    for number in 0..USES / 10 {
        collected += pool.collect();
        let mut list = pool.try_acquire_owned().unwrap();
        list.push(number);
        sender.send(list).unwrap();
    }
    drop(sender);
    assert_eq!(
        [consumer.join().unwrap(), collected + pool.collect()],
        [USES / 10; 2]
    );
}
