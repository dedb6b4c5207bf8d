//! How options combine, and which are refused.

use pool_core::{Pool, PoolBuilder};
use support::panics::message_of;

#[test]
fn contradictory_options_panic_and_name_themselves() {
    let unmeasured = || PoolBuilder::with_reset(String::new, String::clear);
    let cases = [
        (unmeasured().max_live(0), ["max_live(0)", "at least 1"]),
        (
            unmeasured().min_idle(3).max_idle(2),
            ["min_idle(3)", "max_idle(2)"],
        ),
        (
            unmeasured().max_object_bytes(1),
            ["max_object_bytes", "measure"],
        ),
        (
            unmeasured().max_idle_bytes(1),
            ["max_idle_bytes", "measure"],
        ),
        (unmeasured().auto_trim(true), ["auto_trim", "measure"]),
        (
            unmeasured().max_expired_per_tick(0),
            ["max_expired_per_tick(0)", "at least 1"],
        ),
    ];
    for (builder, words) in cases {
        let message = message_of(|| builder.name("lines").build());
        assert!(
            message.contains("`lines`") && words.iter().all(|word| message.contains(word)),
            "{message}"
        );
    }
    let pool = unmeasured().build();
    assert!(message_of(|| pool.set_max_object_bytes(Some(1))).contains("measure"));
    pool.set_max_object_bytes(None);
    assert!(message_of(|| pool.set_max_idle_bytes(Some(1))).contains("measure"));
    assert!(message_of(|| pool.set_auto_trim(true)).contains("measure"));
    assert!(message_of(|| pool.set_max_expired_per_tick(Some(0))).contains("at least 1"));
    pool.set_auto_trim(false);
    assert_eq!(pool.add(2), 2, "a refused limit was kept");
}

#[test]
fn hooks_add_up_in_order() {
    let (log, logged) = std::sync::mpsc::channel();
    let builder = ['a', 'b']
        .into_iter()
        .fold(Pool::<String>::builder(), |builder, mark| {
            builder
                .on_acquire(move |text| text.push(mark))
                .on_release(move |text| text.push(mark.to_ascii_uppercase()))
                .keep_if(move |_| mark == 'b')
                .on_destroy(move |text| text.push(mark))
        });
    drop(
        builder
            .on_destroy(move |text| log.send(text.clone()).unwrap())
            .build()
            .acquire(),
    );
    assert_eq!(logged.try_recv().unwrap(), "abABab");
}

#[test]
fn other_options_replace_their_earlier_value() {
    let mistaken = Pool::<String>::builder()
        .name("old")
        .max_live(0)
        .max_idle(1)
        .min_idle(9);
    let pool = mistaken
        .name(String::from("new"))
        .max_live(5)
        .max_idle(3)
        .min_idle(3)
        .build();
    assert_eq!((pool.name(), pool.add(9)), ("new", 3));
}

#[test]
fn the_default_name_is_that_of_the_type() {
    let pool = Pool::<Vec<u8>>::new();
    assert_eq!(pool.name(), std::any::type_name::<Vec<u8>>());
    assert!(format!("{pool:?}").contains(pool.name()));
}

#[test]
fn try_build_returns_what_build_panics_with() {
    let builder = || Pool::<String>::builder().name("lines").max_live(0);
    assert_eq!(
        builder().try_build().unwrap_err().to_string(),
        message_of(|| builder().build())
    );
    assert_eq!(builder().max_live(1).try_build().unwrap().name(), "lines");
}

#[test]
fn the_limits_can_be_read_as_built_and_as_changed() {
    let second = std::time::Duration::from_secs(1);
    let builder = Pool::<String>::builder()
        .min_idle(1)
        .max_idle(2)
        .max_live(3)
        .max_idle_bytes(4);
    let pool = builder
        .max_object_bytes(5)
        .max_expired_per_tick(6)
        .idle_timeout(second)
        .auto_trim(true)
        .build();
    pool.set_max_idle(Some(7));
    let it = pool.limits();
    assert_eq!(
        [
            it.max_idle,
            it.max_live,
            it.max_idle_bytes,
            it.max_object_bytes,
            it.max_expired_per_tick
        ],
        [7, 3, 4, 5, 6].map(Some)
    );
    assert_eq!(
        (it.min_idle, it.idle_timeout, it.auto_trim),
        (1, Some(second), true)
    );
    let mut defaults = pool_core::Limits::default();
    (defaults.idle_timeout, defaults.auto_trim) = (Some(10 * second), true);
    assert_eq!(Pool::<String>::new().limits(), defaults);
}
