//! What a deserialized object holds. Each test has pooled types of its own.

use std::collections::HashMap;

use pool_core::de::InPlaceMap;
use pool_core::{Clear, Fresh, Pool, Poolable, Pooled, Shared};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str, json, to_value};

macro_rules! request_types {
    () => {
        #[derive(Poolable, Debug, Serialize, Deserialize)]
        struct Header {
            name: String,
            #[serde(default)]
            value: String,
            #[serde(skip_deserializing)]
            checked: bool,
        }

        #[derive(Clear, Debug, Default, Serialize, Deserialize)]
        enum Body {
            #[default]
            Empty,
            Text(String),
        }

        #[derive(Poolable, Debug, Serialize, Deserialize)]
        struct Request {
            path: String,
            headers: Vec<Pooled<Header>>,
            auth: Option<Pooled<Header>>,
            #[serde(default)]
            body: Body,
            #[serde(default)]
            range: (u32, String),
            #[serde(default)]
            query: InPlaceMap<HashMap<String, Pooled<Header>>>,
            #[serde(skip_deserializing)]
            user: String,
        }
    };
}

const FULL: &str = r#"{
    "path": "/secret", "headers": [{"name": "secret", "value": "secret"}, {"name": "secret"}],
    "auth": {"name": "secret", "value": "secret"}, "body": {"Text": "secret"}, "range": [7, "secret"],
    "query": {"secret": {"name": "secret", "value": "secret"}}
}"#;

const SPARSE: &str = r#"{"path": "/", "headers": [{"name": "host"}]}"#;

fn sparse_in_full() -> Value {
    json!({
        "path": "/", "headers": [{"name": "host", "value": "", "checked": false}], "auth": null,
        "body": "Empty", "range": [0, ""], "query": {}, "user": "",
    })
}

#[test]
fn nothing_of_one_request_is_seen_in_the_next() {
    request_types!();
    // serde fills a struct from a sequence by other code than from a map.
    for sparse in [SPARSE, r#"["/", [["host"]], null]"#] {
        let mut request: Pooled<Request> = from_str(FULL).unwrap();
        assert_eq!(request.query["secret"].value, "secret");
        request.user.push_str("secret");
        let request_mut = &mut *request;
        (request_mut.headers.iter_mut())
            .chain(&mut request_mut.auth)
            .chain(request_mut.query.values_mut())
            .for_each(|header| header.checked = true);
        drop(request);

        let request: Pooled<Request> = from_str(sparse).unwrap();
        assert_eq!(to_value(&request).unwrap(), sparse_in_full());
    }
    assert_eq!(Request::pool().stats().created, 1);
    assert_eq!(Header::pool().stats().created, 4);
}

#[test]
fn a_parse_that_fails_at_any_byte_returns_everything_reset() {
    request_types!();
    let truncated = (0..FULL.len()).map(|end| FULL[..end].to_owned());
    let mistaken = [
        format!("{FULL} trailing"),
        FULL.replace(r#"[7, "secret"]"#, "[7]"),
        FULL.replace(r#""query""#, r#""path""#),
        FULL.replace(r#""path""#, r#""road""#),
        FULL.replace("Text", "Video"),
    ];
    for json in truncated.chain(mistaken) {
        from_str::<Pooled<Request>>(&json).unwrap_err();
        assert_eq!(
            Request::pool().stats().in_use + Header::pool().stats().in_use,
            0
        );
        assert_eq!(
            to_value(Request::acquire()).unwrap(),
            to_value(Request::fresh()).unwrap()
        );
        let headers: Vec<_> = std::iter::from_fn(|| Header::pool().acquire_idle()).collect();
        assert!(
            headers
                .iter()
                .all(|it| it.name.is_empty() && it.value.is_empty())
        );
        drop(headers);
        let next: Pooled<Request> = from_str(SPARSE).unwrap();
        assert_eq!(to_value(&next).unwrap(), sparse_in_full());
    }
    assert_eq!(Request::pool().stats().created, 1);
    assert_eq!(Header::pool().stats().destroyed, 0);
}

#[test]
fn a_guard_that_is_filled_again_is_cleared_and_stays_in_its_pool() {
    request_types!();
    let pool = Pool::<Request>::new();
    let mut request = pool.acquire();
    let fill = |request: &mut Pooled<Request>, json| {
        Deserialize::deserialize_in_place(&mut serde_json::Deserializer::from_str(json), request)
            .unwrap();
    };
    fill(&mut request, FULL);
    request.user.push_str("secret");
    request.headers[0].checked = true;
    fill(&mut request, SPARSE);

    assert_eq!(to_value(&request).unwrap(), sparse_in_full());
    assert_eq!(pool.stats().in_use, 1);
    assert_eq!(Request::pool().stats().acquired, 0);
}

#[test]
fn a_shared_guard_deserializes_from_the_pool() {
    #[derive(Poolable, Deserialize)]
    struct Name(String);

    let name: Shared<Name> = from_str(r#""Ada""#).unwrap();
    assert_eq!(name.0, "Ada");
    drop(name);
    assert_eq!(Name::pool().stats().idle, 1);
}

type Counts = InPlaceMap<HashMap<String, u32>>;

#[test]
fn a_map_is_replaced_by_the_input_and_the_last_of_equal_keys_wins() {
    let mut map: Counts = from_str(r#"{"old": 1}"#).unwrap();
    let mut json = serde_json::Deserializer::from_str(r#"{"new": 2, "new": 3}"#);
    Counts::deserialize_in_place(&mut json, &mut map).unwrap();
    assert_eq!(*map, HashMap::from([("new".to_owned(), 3)]));
}

#[test]
fn a_map_refuses_other_input_by_name() {
    let error = from_str::<Counts>("[1]").unwrap_err().to_string();
    assert!(
        error.contains("invalid type: sequence, expected a map"),
        "{error}"
    );
}
