//! A `FixedPool` makes no system call, and a signal handler may use it at any moment.

use pool_core::FixedPool;

use crate::{child, filter};

#[test]
fn a_new_thread_makes_no_system_call_whether_the_pool_is_full_or_empty() {
    child::finishes(|| {
        let (direct, deferring) = (
            FixedPool::<[u8; 64], 4>::shared(),
            FixedPool::<u8, 1>::with_deferred_reset(),
        );
        direct.prewarm();
        deferring.prewarm();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                filter::forbid_all();
                for _ in 0..1000 {
                    let _all = [(); 4].map(|()| direct.try_acquire_owned().unwrap());
                    assert!(direct.try_acquire().is_err());
                    drop(deferring.try_acquire().unwrap());
                    assert_eq!(deferring.collect(), 1);
                }
                // Ending the thread would make calls.
                child::finish();
            });
        });
    });
}

/// The trap flag is a debugging feature that a virtual machine may handle badly, so `.ci/platforms` runs these under qemu.
#[cfg(target_arch = "x86_64")]
mod interrupted {
    use std::hint::black_box;

    use pool_core::FixedPool;

    use crate::stepping::interrupted_at;

    /// A pool that locked or waited would hang here, and the alarm would end the process.
    fn with_alarm(scenario: impl FnOnce()) {
        crate::system::end_process_after(120);
        scenario();
    }

    #[test]
    #[ignore = "it single-steps the processor: run `.ci/platforms stepping`"]
    fn a_handler_gets_all_the_other_objects_after_any_instruction_of_an_acquire_or_a_release() {
        static POOL: FixedPool<u32, 3> = FixedPool::new();

        fn take_all_and_mark(at_least: usize) {
            let mut all = [(); 4].map(|()| POOL.try_acquire().ok());
            assert!((at_least..=3).contains(&all.iter().flatten().count()));
            all.iter_mut()
                .flatten()
                .for_each(|it| assert_eq!(std::mem::replace(&mut **it, 2), 0));
        }

        with_alarm(|| {
            POOL.prewarm();
            let cycle = || {
                let mut object = POOL.try_acquire().unwrap();
                assert_eq!(std::mem::replace(&mut *object, 1), 0);
                assert_eq!(*black_box(&mut *object), 1);
            };
            let steps = interrupted_at(0, || (), cycle);
            assert!(steps > 20);
            for step in 1..=steps {
                interrupted_at(step, || take_all_and_mark(2), cycle);
                take_all_and_mark(3);
            }
        });
    }

    #[test]
    #[ignore = "it single-steps the processor: run `.ci/platforms stepping`"]
    fn the_slowest_acquire_of_a_large_pool_does_not_search_it_all() {
        static POOL: FixedPool<u32, 65_536> = FixedPool::new();

        with_alarm(|| {
            POOL.prewarm();
            let _nearly_all = Vec::from_iter((0..65_530).map(|_| POOL.try_acquire()));
            let acquire = |step, handler| {
                let mut guard = None;
                let steps =
                    interrupted_at(step, handler, || guard = black_box(POOL.try_acquire().ok()));
                assert!(guard.is_some());
                steps
            };
            let usual = acquire(0, || ());
            // Each interruption spoils either this acquire's attempt, or the next one's hint.
            let many_uses = || (0..1000).for_each(|_| drop(POOL.try_acquire()));
            let slowest = (1..=usual)
                .map(|step| acquire(step, many_uses).max(acquire(0, || ())))
                .max()
                .unwrap();
            println!("an acquire takes {usual} instructions, and at most {slowest}");
            assert!(slowest < 20 * usual);
        });
    }
}
