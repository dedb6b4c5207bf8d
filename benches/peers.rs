//! This crate beside the strongest other pools, mimalloc and the floor.

mod common;

use pool_core::Clear;

use common::homemade::{Homemade, Stacked};
use common::objects::{Bullet, Request};
use common::opool::Allocator;
use common::source::{Floor, guarded, reset_by_hand};
use common::workloads::{Race, Workload};

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// For the pools that need a capacity: more than any workload has alive, so that none of them drops an object.
const CAPACITY: usize = 4096;

fn main() {
    common::run(|criterion| {
        for workload in Workload::OF_BULLETS {
            everyone::<Bullet>(&mut Race {
                criterion,
                workload,
            });
        }
        everyone::<Request>(&mut Race {
            criterion,
            workload: Workload::Request,
        });
    });
}

fn everyone<T: Stacked>(race: &mut Race<'_>) {
    race.thread_safe("ours", guarded(T::acquire));
    // Every other contender starts each workload with a new pool.
    pool_core::registry::clear_all();

    let pool = opool::Pool::<_, T>::new(CAPACITY, Allocator);
    race.thread_safe("opool", guarded(|| pool.get()));
    let pool = lockfree_object_pool::LinearObjectPool::new(T::default, <T as Clear>::clear);
    race.thread_safe("lockfree_linear", guarded(|| pool.pull()));
    let pool = regex_automata::util::pool::Pool::new(T::default);
    race.thread_safe("regex_automata", reset_by_hand(|| pool.get()));
    let pool = opool::LocalPool::<_, T>::new(CAPACITY, Allocator);
    race.local("opool_local", guarded(|| pool.get()));

    // In a hand-off it would never reuse an object, and the receiver's stack would grow without end.
    race.shared("homemade", guarded(Homemade::<T>::acquire));
    T::stack().take();
    race.local("floor", Floor::<T>::default());
    race.thread_safe("mimalloc", guarded(Box::<T>::default));
}
