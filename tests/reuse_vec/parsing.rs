//! Any parse in place equals the plain one, whatever the object held before.

use std::collections::HashSet;

use fastrand::Rng;
use pool_core::{Clear, Pool, Poolable, Pooled, ReuseVec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

macro_rules! tree {
    ($name:ident, $vector:ident) => {
        #[derive(Poolable, Serialize, Deserialize)]
        struct $name {
            text: String,
            note: Option<String>,
            #[serde(default)]
            numbers: $vector<u16>,
            #[serde(default)]
            rows: $vector<(String, $vector<String>)>,
            children: $vector<$name>,
        }
    };
}

tree!(Plain, Vec);
tree!(Reused, ReuseVec);

fn random_tree(random: &mut Rng, depth: usize) -> Value {
    let mut word = || String::from_iter((0..random.u8(..6)).map(|_| random.alphanumeric()));
    let optional = [
        ("note", json!(word())),
        ("numbers", json!(word().as_bytes())),
        ("rows", json!([[word(), [word(), word()]], [word(), []]])),
    ];
    let mut tree = json!({"text": word()});
    for (name, value) in optional {
        if random.bool() {
            tree[name] = value;
        }
    }
    tree["children"] = (0..random.usize(..=depth))
        .map(|_| random_tree(random, depth - 1))
        .collect();
    tree
}

/// `None` if the parse fails.
fn parse<T: DeserializeOwned + Serialize>(format: u8, bytes: &[u8]) -> Option<Value> {
    let parsed: T = match format {
        0 => serde_json::from_slice(bytes).ok()?,
        _ => postcard::from_bytes(bytes).ok()?,
    };
    Some(to_value(parsed).unwrap())
}

#[test]
fn also_after_a_parse_that_failed() {
    let (mut random, mut failures) = (Rng::with_seed(1), 0);
    for round in 0..3000 {
        let (tree, format) = (random_tree(&mut random, 3), random.u8(..2));
        let mut bytes = match format {
            0 => serde_json::to_vec(&tree).unwrap(),
            _ => postcard::to_stdvec(&Plain::deserialize(&tree).unwrap()).unwrap(),
        };
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.u8(..),
            _ => {}
        }
        let expected = parse::<Plain>(format, &bytes);
        failures += u32::from(expected.is_none());
        assert_eq!(
            parse::<Pooled<Reused>>(format, &bytes),
            expected,
            "round {round}"
        );
        assert_eq!(parse::<Reused>(format, &bytes), expected, "round {round}");
    }
    assert!((700..1500).contains(&failures), "{failures}");
    assert!(Reused::pool().stats().created < 10);
}

/// In bincode: `outer` sequences, in one more, and the last claims a million elements.
fn false_length(outer: u64) -> Vec<u8> {
    let lengths = [outer]
        .into_iter()
        .chain((1..outer).map(|_| 0))
        .chain([1_000_000]);
    lengths.flat_map(u64::to_le_bytes).collect()
}

#[test]
fn a_length_that_the_input_only_claims_reserves_nothing() {
    let mut vector = ReuseVec::<ReuseVec<u64>>::new();
    let bytes = false_length(1);
    let mut parser = bincode::Deserializer::from_slice(
        &bytes,
        bincode::Options::with_fixint_encoding(bincode::options()),
    );
    assert!(Deserialize::deserialize_in_place(&mut parser, &mut vector).is_err());
    assert!(vector.heap_bytes() < 1024);
}

#[test]
fn a_failed_parse_leaves_no_large_room_in_any_pool() {
    #[derive(Poolable, Deserialize)]
    struct Node {
        numbers: Vec<Pooled<Node>>,
    }
    #[derive(Poolable, Deserialize)]
    struct Sets(ReuseVec<HashSet<u32>>);

    let claims = Vec::from_iter((0..100).flat_map(|_| 1_000_000_u64.to_le_bytes()));
    assert!(bincode::deserialize::<Pooled<Node>>(&claims).is_err());
    assert!(bincode::deserialize::<Pooled<Sets>>(&false_length(3)).is_err());
    assert!(Node::pool().stats().idle_bytes + Sets::pool().stats().idle_bytes < 1024);

    let pool = Pool::<Vec<i16>>::builder().max_live(1).build();
    let (mut guard, options) = (
        pool.acquire(),
        bincode::Options::with_fixint_encoding(bincode::options()),
    );
    let mut parser = bincode::Deserializer::from_slice(&claims, options);
    assert!(Deserialize::deserialize_in_place(&mut parser, &mut guard).is_err());
    assert_eq!(guard.capacity(), 0);

    // The guard is still the pool's only object.
    assert!(pool.try_acquire().is_err());
    drop(guard);
    assert_eq!(
        (pool.stats().idle, Vec::<i16>::pool().stats().acquired),
        (1, 0)
    );
}
