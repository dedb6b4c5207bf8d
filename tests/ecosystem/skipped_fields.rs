//! A parse into a guard equals the plain parse in the fields that serde skips, however the sender writes a struct.

use std::fmt::Debug;

use pool_core::{Clear, Pool, Poolable, Pooled, ReuseVec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use support::allocations::during;

fn yes() -> bool {
    true
}

#[track_caller]
fn assert_like_plain<T: Poolable + DeserializeOwned + PartialEq + Debug>(inputs: &[&str]) {
    let mut own = Pool::<T>::new().acquire();
    for json in inputs.iter().chain(inputs) {
        let plain: T = serde_json::from_str(json).unwrap();
        assert_eq!(
            *serde_json::from_str::<Pooled<T>>(json).unwrap(),
            plain,
            "{json}"
        );
        Pooled::deserialize_in_place(&mut serde_json::Deserializer::from_str(json), &mut own)
            .unwrap();
        assert_eq!(*own, plain, "{json}");
    }
}

#[derive(Poolable, Deserialize, Debug, PartialEq)]
struct Route {
    path: String,
    #[serde(skip, default = "yes")]
    needs_auth: bool,
}

#[test]
fn the_sender_cannot_choose_a_skipped_field() {
    assert_like_plain::<Route>(&[
        r#"{"path": "/"}"#,
        r#"["/"]"#,
        r#"{"path": "/", "needs_auth": false}"#,
    ]);
    assert!(
        serde_json::from_str::<Pooled<Route>>(r#"{"path": "/"}"#)
            .unwrap()
            .needs_auth
    );
}

#[test]
fn serdes_default_wins_over_the_reset() {
    #[derive(Poolable, Deserialize, Debug, PartialEq)]
    struct Job {
        #[serde(skip)]
        #[pool(value = 3)]
        retries: u32,
        id: u32,
        #[serde(skip_deserializing)]
        #[pool(with = |uses| *uses += 1)]
        uses: u32,
    }

    assert_like_plain::<Job>(&[r#"{"id": 1}"#, "[1]"]);
}

#[test]
fn a_default_on_the_struct_supplies_it() {
    #[derive(Poolable, Deserialize, Debug, PartialEq)]
    #[serde(default = "strict")]
    struct Policy {
        name: String,
        #[serde(skip)]
        needs_auth: bool,
    }

    fn strict() -> Policy {
        Policy {
            name: "strict".into(),
            needs_auth: true,
        }
    }

    assert_like_plain::<Policy>(&["{}", "[]", r#"{"name": "a"}"#]);
}

#[test]
fn at_any_depth_and_in_types_that_are_not_derived() {
    #[derive(Clone, Copy, Default, Deserialize, Debug, PartialEq)]
    struct Foreign {
        address: Option<std::net::Ipv4Addr>,
        #[serde(skip, default = "yes")]
        needs_auth: bool,
    }

    #[derive(Clear, Deserialize, Debug, PartialEq)]
    struct Newtype(Route);

    #[derive(Poolable, Deserialize, Debug, PartialEq)]
    struct Table<T> {
        generic: T,
        nested: (Newtype, [Foreign; 1]),
        spares: ReuseVec<Route>,
        #[pool(default)]
        guard: Pooled<Route>,
        #[pool(value = vec![Foreign::default()])]
        refilled: Vec<Foreign>,
    }

    let template =
        r#"{"generic": R, "nested": [R, [F]], "spares": [R, R], "guard": R, "refilled": [F]}"#;
    let as_maps = template
        .replace('R', r#"{"path": "/"}"#)
        .replace('F', r#"{"address": "10.0.0.1"}"#);
    let as_lists = template.replace('R', r#"["/"]"#).replace('F', "[null]");
    assert_like_plain::<Table<Route>>(&[&as_maps, &as_lists]);
}

fn doubled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    u8::deserialize(deserializer).map(|number| 2 * number)
}

#[test]
fn also_behind_a_field_with_its_own_function() {
    #[derive(Poolable, Deserialize, Debug, PartialEq)]
    struct Both {
        #[serde(deserialize_with = "doubled")]
        count: u8,
        #[serde(skip, default = "yes")]
        needs_auth: bool,
    }

    #[derive(Poolable, Deserialize, Debug, PartialEq)]
    struct Outer {
        both: [Both; 1],
    }

    assert_like_plain::<Outer>(&[r#"{"both": [{"count": 1}]}"#, "[[[1]]]"]);
}

#[test]
fn a_skipped_field_or_a_function_costs_no_reuse() {
    #[derive(Poolable, Deserialize)]
    struct Call {
        #[serde(deserialize_with = "doubled")]
        count: u8,
        route: Route,
    }

    let parse = || {
        let call: Pooled<Call> =
            serde_json::from_str(r#"{"count": 1, "route": {"path": "/"}}"#).unwrap();
        assert!(call.count == 2 && call.route.needs_auth);
    };
    parse();
    assert_eq!(during(parse), 0);
}

#[test]
fn a_long_failed_parse_leaves_what_the_pools_factory_gives() {
    #[derive(Poolable, Deserialize)]
    struct Upload {
        numbers: Vec<u64>,
        #[pool(skip)]
        verify: bool,
    }

    let factory = || Upload {
        numbers: Vec::new(),
        verify: true,
    };
    let pool = pool_core::PoolBuilder::new(factory).build();
    let json = format!(r#"{{"numbers": [{}x"#, "1,".repeat(5000));
    let mut upload = pool.acquire();
    let mut input = serde_json::Deserializer::from_str(&json);
    assert!(Deserialize::deserialize_in_place(&mut input, &mut upload).is_err());
    assert!(upload.verify && upload.numbers.capacity() == 0);
}

#[test]
fn a_type_that_borrows_may_hold_one_that_is_parsed_only_when_it_does_not() {
    #[derive(pool_core::Clear)]
    struct Name<'a>(std::borrow::Cow<'a, str>);

    impl<'de> Deserialize<'de> for Name<'static> {
        fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            String::deserialize(input).map(|text| Self(text.into()))
        }
    }

    #[derive(pool_core::Clear)]
    struct Row<'a>(Name<'a>);

    let text = String::from("borrowed");
    let mut row = Row(Name(text.as_str().into()));
    pool_core::Clear::clear(&mut row);
    assert!(row.0.0.is_empty());
}
