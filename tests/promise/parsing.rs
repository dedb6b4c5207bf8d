//! Whatever an object held before, and however the input is written, a parse into it equals the plain parse.

use std::collections::HashMap;

use fastrand::Rng;
use pool_core::de::InPlaceMap;
use pool_core::{Clear, Poolable, Pooled, ReuseVec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

fn yes() -> bool {
    true
}

fn same<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    u8::deserialize(deserializer)
}

/// It has no derive of this crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Foreign {
    level: u8,
    #[serde(skip, default = "yes")]
    checked: bool,
}

#[derive(Clear, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[pool(prototype = Self { name: "reset".into(), strict: false, seeds: vec![Foreign::default()] })]
struct Policy {
    name: String,
    #[serde(skip)]
    strict: bool,
    seeds: Vec<Foreign>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            name: "default".into(),
            strict: true,
            seeds: Vec::new(),
        }
    }
}

#[derive(Clear, Debug, PartialEq, Serialize, Deserialize)]
struct Converted {
    #[serde(deserialize_with = "same")]
    number: u8,
    #[serde(skip, default = "yes")]
    checked: bool,
}

#[derive(Poolable, Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    #[serde(skip)]
    #[pool(value = 3)]
    retries: u8,
    #[pool(capacity = 8, max_capacity = 64)]
    text: String,
    #[serde(skip)]
    #[pool(skip)]
    visits: u8,
    parts: (Foreign, [Policy; 1]),
    #[serde(skip, default = "yes")]
    #[pool(with = Clear::clear)]
    needs_auth: bool,
    converted: ReuseVec<Converted>,
    #[pool(init = InPlaceMap(HashMap::with_capacity(4)))]
    policies: InPlaceMap<HashMap<String, Policy>>,
    children: ReuseVec<Node>,
    next: Option<Pooled<Node>>,
    #[serde(default = "yes")]
    #[pool(default)]
    optional: bool,
}

/// Writes a struct as a list, or as a map. Either may lack what comes after the first `required` fields.
fn structure(random: &mut Rng, required: usize, mut fields: Vec<(&str, Value)>) -> Value {
    fields.truncate(random.usize(required..=fields.len()));
    if random.bool() {
        return fields.into_iter().map(|(_, value)| value).collect();
    }
    Map::from_iter(
        fields
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value)),
    )
    .into()
}

fn one_number(random: &mut Rng, name: &str) -> Value {
    let number = json!(random.u8(..));
    structure(random, 1, vec![(name, number)])
}

fn word(random: &mut Rng) -> Value {
    json!(String::from_iter(
        (0..random.u8(..20)).map(|_| random.alphanumeric())
    ))
}

fn some(random: &mut Rng, most: usize, each: impl Fn(&mut Rng) -> Value) -> Value {
    (0..random.usize(..=most)).map(|_| each(random)).collect()
}

fn policy(random: &mut Rng) -> Value {
    let fields = vec![
        ("name", word(random)),
        ("seeds", some(random, 2, |it| one_number(it, "level"))),
    ];
    structure(random, 0, fields)
}

fn node(random: &mut Rng, depth: usize) -> Value {
    let fields = vec![
        ("text", word(random)),
        (
            "parts",
            json!([one_number(random, "level"), [policy(random)]]),
        ),
        ("converted", some(random, 2, |it| one_number(it, "number"))),
        ("policies", json!({"only": policy(random)})),
        ("children", some(random, depth, |it| node(it, depth - 1))),
        (
            "next",
            json!((depth > 0 && random.bool()).then(|| node(random, depth - 1))),
        ),
        ("optional", json!(random.bool())),
    ];
    structure(random, 6, fields)
}

/// Leaves the opposite of serde's default in each skipped field.
fn soil(node: &mut Node) {
    (node.retries, node.visits, node.needs_auth) = (9, 9, false);
    (node.parts.0.checked, node.parts.1[0].strict) = (false, false);
    node.converted.iter_mut().for_each(|it| it.checked = false);
    node.children
        .iter_mut()
        .chain(node.next.as_deref_mut())
        .for_each(soil);
}

/// The plain parse has guards in it too, so this checks the skipped fields without relying on it.
fn has_serdes_defaults(node: &Node) -> bool {
    let mut policies = node.parts.1.iter().chain(node.policies.values());
    (
        node.retries,
        node.visits,
        node.needs_auth,
        node.parts.0.checked,
    ) == (0, 0, true, true)
        && policies.all(|it| it.strict && it.seeds.iter().all(|seed| seed.checked))
        && node.converted.iter().all(|it| it.checked)
        && node
            .children
            .iter()
            .chain(node.next.as_deref())
            .all(has_serdes_defaults)
}

fn parse<T: DeserializeOwned>(format: u8, bytes: &[u8]) -> Option<T> {
    match format {
        0 => postcard::from_bytes(bytes).ok(),
        1 => bincode::deserialize(bytes).ok(),
        _ => serde_json::from_slice(bytes).ok(),
    }
}

#[test]
fn a_pooled_parse_equals_the_plain_parse() {
    let mut failures = 0;
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let (input, format) = (node(random, 2), random.u8(..4));
        let mut bytes = match format {
            0 => postcard::to_stdvec(&Node::deserialize(&input).unwrap()).unwrap(),
            1 => bincode::serialize(&Node::deserialize(&input).unwrap()).unwrap(),
            _ => serde_json::to_vec(&input).unwrap(),
        };
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.u8(..),
            _ => {}
        }

        let (mut pooled, plain) = (
            parse::<Pooled<Node>>(format, &bytes),
            parse::<Node>(format, &bytes),
        );
        assert_eq!(pooled.as_deref(), plain.as_ref(), "seed {seed}");
        assert!(
            pooled.as_deref().is_none_or(has_serdes_defaults),
            "seed {seed}"
        );
        failures += u32::from(plain.is_none());
        pooled.as_deref_mut().map(soil);
    }
    assert!((200..600).contains(&failures), "{failures}");
    assert!(Node::pool().stats().hit_rate() > Some(0.9));
}
