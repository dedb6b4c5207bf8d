use std::collections::HashMap;

use pool_core::de::InPlaceMap;
use pool_core::{Pool, Pooled, registry};
use serde_json::{json, to_value};

#[test]
fn guards_serialize_as_their_object() {
    let pool = Pool::<Vec<u8>>::new();
    let guard = || pool.attach(vec![1, 2, 3]);
    assert_eq!(to_value(guard()).unwrap(), json!([1, 2, 3]));
    assert_eq!(to_value(Pooled::share(guard())).unwrap(), json!([1, 2, 3]));
    let tail = Pooled::map(guard(), |bytes| &mut bytes[1..]);
    assert_eq!(to_value(tail).unwrap(), json!([2, 3]));
}

#[test]
fn a_map_with_pooled_keys_serializes_as_a_map() {
    let key = Pool::<String>::new().attach("page".to_owned());
    let map = InPlaceMap(HashMap::from([(key, 2)]));
    assert_eq!(to_value(map).unwrap(), json!({"page": 2}));
}

#[test]
fn stats_and_the_report_serialize_every_figure() {
    let pool = Pool::<String>::builder().name("serialized").build();
    registry::add(&pool);
    pool.add(5);
    pool.remove(1);
    drop(pool.acquire());
    let _held = pool.acquire();

    let stats = json!({
        "idle": 3, "in_use": 1, "acquired": 2, "released": 1, "created": 5, "destroyed": 1,
        "attached": 0, "detached": 0, "misses": 0, "expired": 0, "rejected": 0, "peak": 5,
        "idle_bytes": 3 * size_of::<String>(), "trimmed": 0,
    });
    assert_eq!(to_value(pool.stats()).unwrap(), stats);

    let row = json!({"name": "serialized", "type_name": std::any::type_name::<String>(), "stats": stats, "is_measured": true});
    let report = to_value(registry::report()).unwrap();
    assert!(report["rows"].as_array().unwrap().contains(&row));
}

#[test]
fn the_report_serializes_the_bytes_of_each_pool_and_their_sum() {
    let pool = Pool::<String>::builder()
        .name("weighed")
        .auto_trim(true)
        .build();
    registry::add(&pool);
    for bytes in [1 << 24, 1000] {
        pool.acquire().reserve_exact(bytes - size_of::<String>());
    }
    let report = registry::report();
    let json = to_value(&report).unwrap();
    assert_eq!(json["idle_bytes"], report.idle_bytes());
    let rows = json["rows"].as_array().unwrap();
    let stats = &rows.iter().find(|row| row["name"] == "weighed").unwrap()["stats"];
    assert_eq!([&stats["idle_bytes"], &stats["trimmed"]], [1000, 1]);
}

#[test]
fn stats_that_differ_only_in_bytes_differ() {
    use std::hash::{BuildHasher, RandomState};

    let [small, large] = [0, 1 << 10].map(|room| {
        let pool = Pool::<String>::new();
        pool.acquire().reserve(room);
        pool.stats()
    });
    let hasher = RandomState::new();
    assert_ne!(small, large);
    assert_ne!(hasher.hash_one(small), hasher.hash_one(large));
    assert_ne!(to_value(small).unwrap(), to_value(large).unwrap());
}
