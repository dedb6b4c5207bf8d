//! Reading and setting limits by a pool's name.

use std::error::Error;
use std::time::Duration;

use pool_core::{BufferPool, KeyedPool, PoolBuilder, Poolable, registry};
use support::panics::{inject, is_injected, message_of};

use crate::fixture::{SECOND, empty_registry, listed, strings};

/// Takes a line such as `lines.max_idle = 8`.
fn apply(line: &str) -> Result<(), Box<dyn Error>> {
    let (setting, value) = line.split_once(" = ").ok_or("no value")?;
    let (name, option) = setting.split_once('.').ok_or("no option")?;
    let (pool, value) = (registry::find_by_name(name)?, value.parse::<usize>()?);
    Ok(match option {
        "max_idle" => pool.set_max_idle(Some(value)),
        "max_idle_bytes" => pool.set_max_idle_bytes(Some(value)),
        "max_object_bytes" => pool.set_max_object_bytes(Some(value)),
        "max_expired_per_tick" => pool.set_max_expired_per_tick(Some(value)),
        "idle_timeout" => pool.set_idle_timeout(Some(Duration::from_secs(value as u64))),
        "auto_trim" => pool.set_auto_trim(value > 0),
        _ => return Err("unknown option".into()),
    }?)
}

#[test]
fn a_pool_that_is_not_built_yet_gets_them_beside_its_attributes() {
    #[derive(Poolable)]
    #[pool(name = "configured", max_idle = 99, min_idle = 1)]
    struct Configured(String);

    let _turn = empty_registry();
    for option in [
        "max_idle = 4",
        "max_idle_bytes = 500",
        "max_object_bytes = 60",
        "max_expired_per_tick = 2",
        "idle_timeout = 1",
        "auto_trim = 1",
    ] {
        apply(&format!("configured.{option}")).unwrap();
    }
    let (it, erased) = (
        Configured::pool().limits(),
        registry::find_by_name("configured").unwrap(),
    );
    assert_eq!(
        [
            it.max_idle,
            it.max_idle_bytes,
            it.max_object_bytes,
            it.max_expired_per_tick
        ],
        [4, 500, 60, 2].map(Some)
    );
    assert_eq!(
        (it.min_idle, it.idle_timeout, it.auto_trim, erased.limits()),
        (1, Some(SECOND), true, it)
    );
    assert_eq!(erased.add(9), 4);
    assert_eq!([(); 3].map(|()| erased.tick(SECOND)), [0, 2, 1]);
}

#[test]
fn an_unknown_name_or_an_impossible_value_is_an_error_that_changes_nothing() {
    let _turn = empty_registry();
    let lines = listed(strings("lines"));
    let opaque = listed(PoolBuilder::with_reset(|| 0, |_| ()).name("opaque"));
    let before = [lines.limits(), opaque.limits()];
    for (line, words) in [
        ("lnies.max_idle = 1", "no pool is named `lnies`"),
        ("lnies.max_idle = 1", "`registry::register`"),
        (
            "lines.max_expired_per_tick = 0",
            "pool `lines`: with max_expired_per_tick(0)",
        ),
        (
            "opaque.max_idle_bytes = 1",
            "max_idle_bytes has nothing to measure by",
        ),
        (
            "opaque.max_object_bytes = 1",
            "max_object_bytes has nothing to measure by",
        ),
        (
            "opaque.auto_trim = 1",
            "auto_trim has nothing to measure by",
        ),
    ] {
        let message = apply(line).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!([lines.limits(), opaque.limits()], before);
}

#[test]
fn those_of_a_keyed_pool_hold_over_all_its_keys() {
    let _turn = empty_registry();
    let pool = KeyedPool::<u8, u8>::builder().name("prefabs").build();
    pool.register();
    let hits = |key| pool.acquire_or_try(&key, || Err(())).is_ok();
    [5, 4, 3, 2, 1, 5]
        .iter()
        .for_each(|key| drop(pool.acquire_or(key, || 0)));
    apply("prefabs.max_idle = 3").unwrap();
    assert_eq!([1, 2, 3, 4, 5].map(hits), [true, true, false, false, true]);
    drop(pool.acquire_or(&6, || 0));
    assert_eq!(pool.stats().idle, 3);

    apply("prefabs.idle_timeout = 1").unwrap();
    apply("prefabs.max_expired_per_tick = 2").unwrap();
    assert_eq!([(); 4].map(|()| registry::tick(SECOND)), [0, 2, 1, 0]);

    let erased = registry::find_by_name("prefabs").unwrap();
    assert_eq!((erased.limits().max_idle, erased.add(1)), (Some(3), 0));
    assert!(message_of(|| erased.acquire()).contains("only by key"));
}

#[test]
fn those_of_a_buffer_pool_hold_over_all_its_sizes() {
    let _turn = empty_registry();
    let buffers = BufferPool::<u8>::builder().name("buffers").build();
    buffers.register();
    drop([1000, 2000, 4000].map(|size| buffers.acquire(size)));
    apply("buffers.max_idle_bytes = 5000").unwrap();
    assert!((4096..=5000).contains(&buffers.stats().idle_bytes));
    registry::find_by_name("buffers")
        .unwrap()
        .set_max_idle_bytes(None)
        .unwrap();
    drop([1000, 2000, 4000].map(|size| buffers.acquire(size)));
    assert_eq!(buffers.stats().idle, 3);
}

#[test]
fn a_panicking_destructor_does_not_make_a_keyed_pool_remove_too_many() {
    let _turn = empty_registry();
    let keyed = pool_core::KeyedPool::<u8, String>::builder()
        .name("brittle")
        .on_destroy(|_| inject())
        .build();
    keyed.register();
    (0..3).for_each(|key| drop(keyed.acquire_or(&key, String::new)));
    let listed = registry::find_by_name("brittle").unwrap();
    assert!(is_injected(|| _ = listed.remove(1)));
    assert_eq!(keyed.stats().idle, 2);
    assert!(is_injected(|| _ = keyed.clear()));
    assert_eq!(keyed.stats().idle, 0);
}
