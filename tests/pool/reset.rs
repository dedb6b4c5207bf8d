//! Fresh equals recycled, and what runs when.

use std::sync::Arc;

use pool_core::{Pool, PoolBuilder, Poolable, Pooled};

use crate::rig::{KINDS, Kind, Rig, Site, cycle_ids};

#[derive(Poolable)]
struct Order {
    #[pool(value = 10)]
    quantity: u32,
    note: String,
    customer: Option<Arc<()>>,
    lines: Vec<Pooled<String>>,
}

#[test]
fn a_recycled_object_equals_a_fresh_one_and_keeps_its_buffers() {
    let pool = Pool::<Order>::new();
    let mut order = pool.acquire();
    order.quantity = 3;
    order.note.push_str("fragile");
    let buffer = order.note.as_ptr();
    drop(order);
    let order = pool.acquire();
    assert_eq!(
        (order.quantity, &*order.note, order.note.as_ptr()),
        (10, "", buffer)
    );
}

#[test]
fn an_idle_object_holds_no_arc_and_no_guard() {
    let (orders, lines, customer) = (Pool::<Order>::new(), Pool::<String>::new(), Arc::new(()));
    let mut order = orders.acquire();
    order.customer = Some(customer.clone());
    order.lines.push(lines.acquire());
    drop(order);
    assert_eq!((Arc::strong_count(&customer), lines.stats().idle), (1, 1));
}

#[test]
fn new_objects_are_reset_too() {
    let cleared = PoolBuilder::new(|| String::from("stale"));
    let custom = PoolBuilder::with_reset(|| String::from("stale"), String::clear);
    for pool in [cleared.build(), custom.build()] {
        let made_on_demand = pool.acquire();
        pool.add(1);
        assert_eq!(
            [&**made_on_demand, &**pool.acquire_idle().unwrap()],
            ["", ""]
        );
    }
}

#[test]
fn an_attached_value_is_reset_only_on_release() {
    let pool = Pool::<String>::new();
    assert_eq!(*pool.attach("adopted".to_owned()), "adopted");
    assert_eq!(*pool.acquire_idle().unwrap(), "");
}

#[test]
fn a_thread_reuses_the_newest_first() {
    for (kind, count) in KINDS
        .map(|kind| (kind, 300))
        .into_iter()
        // Batches of these sizes start and end at every place in a row of the depot.
        .chain((5000..5008).map(|count| (Kind::Plain, count)))
    {
        let (_rig, pool) = Rig::with(kind);
        let mut expected = cycle_ids(&pool, count);
        for _ in 0..3 {
            expected.reverse();
            assert_eq!(cycle_ids(&pool, count), expected);
        }
    }
}

#[test]
fn each_operation_runs_its_user_code_in_order() {
    use Site::{Drop, Factory, KeepIf, OnAcquire, OnDestroy, OnRelease, Reset};

    for kind in [Kind::Hooked, Kind::Bounded] {
        let (rig, pool) = Rig::with(kind);
        let cycle = || drop(pool.acquire());
        assert_eq!(
            rig.calls_of(cycle),
            [Factory, Reset, OnAcquire, OnRelease, KeepIf, Reset]
        );
        assert_eq!(rig.calls_of(cycle), [OnAcquire, OnRelease, KeepIf, Reset]);
        let discard = || Pooled::discard(pool.acquire());
        assert_eq!(
            rig.calls_of(discard),
            [OnAcquire, OnRelease, OnDestroy, Drop]
        );
        assert_eq!(
            rig.calls_of(|| _ = pool.add(2)),
            [Factory, Reset, Factory, Reset]
        );
        let reject = || pool.acquire().spoiled = true;
        assert_eq!(
            rig.calls_of(reject),
            [OnAcquire, OnRelease, KeepIf, OnDestroy, Drop]
        );
        assert_eq!(rig.calls_of(|| _ = pool.clear()), [OnDestroy, Drop]);
        assert_eq!(
            rig.calls_of(|| drop(Pooled::detach(pool.attach(rig.item())))),
            [Drop]
        );
    }
}
