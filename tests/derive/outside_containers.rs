//! The impls for other crates' containers.

use std::hash::RandomState;
use std::sync::LazyLock;

use arrayvec::{ArrayString, ArrayVec};
use bytes::{Buf, BytesMut};
use http::HeaderName;
use pool_core::{Capacity, Clear, Fresh, Poolable};
use smallvec::SmallVec;
use support::allocations;

use crate::standard_types::{assert_manages_capacity, assert_resets_to_default};

type BrownMap = hashbrown::HashMap<u8, u8, RandomState>;
type BrownSet = hashbrown::HashSet<u8, RandomState>;
type IndexMap = indexmap::IndexMap<u8, u8, RandomState>;
type IndexSet = indexmap::IndexSet<u8, RandomState>;
type Small = SmallVec<[u8; 4]>;

#[test]
fn each_becomes_empty() {
    assert_resets_to_default((ArrayVec::from([1]), ArrayString::<4>::from("a").unwrap()));
    assert_resets_to_default((BytesMut::from("a"), Small::from_elem(1, 9)));
    assert_resets_to_default((BrownMap::from_iter([(1, 1)]), BrownSet::from_iter([1])));
    assert_resets_to_default((IndexMap::from_iter([(1, 1)]), IndexSet::from_iter([1])));

    let mut table = hashbrown::HashTable::fresh();
    table.insert_unique(1, 1_u64, |&it| it);
    assert!(table.heap_bytes() >= 8);
    assert_resets_to_default(table);
}

#[test]
fn each_growable_one_manages_its_capacity() {
    assert_manages_capacity::<Small>(|it, n| it.extend(0..n), Small::capacity);
    assert_manages_capacity::<BytesMut>(|it, n| it.extend(0..n), BytesMut::capacity);
    assert_manages_capacity::<BrownSet>(|it, n| it.extend(0..n), BrownSet::capacity);
    assert_manages_capacity::<IndexSet>(|it, n| it.extend(0..n), IndexSet::capacity);
    assert_manages_capacity::<BrownMap>(|it, n| it.extend((0..n).zip(0..n)), BrownMap::capacity);
    assert_manages_capacity::<IndexMap>(|it, n| it.extend((0..n).zip(0..n)), IndexMap::capacity);
}

#[test]
fn each_has_a_process_wide_pool() {
    fn assert_recycled<T: Poolable>() {
        drop(T::acquire());
        drop(T::acquire());
        let stats = T::pool().stats();
        assert_eq!((stats.acquired, stats.created), (2, 1));
    }

    assert_recycled::<ArrayVec<u8, 4>>();
    assert_recycled::<ArrayString<4>>();
    assert_recycled::<BytesMut>();
    assert_recycled::<Small>();
    assert_recycled::<BrownMap>();
    assert_recycled::<BrownSet>();
    assert_recycled::<hashbrown::HashTable<u8>>();
    assert_recycled::<IndexMap>();
    assert_recycled::<IndexSet>();
}

#[test]
fn they_take_the_capacity_attributes() {
    #[derive(Clear)]
    struct Mixed {
        #[pool(capacity = 4, max_capacity = 4)]
        small: Small,
        #[pool(capacity = 8, max_capacity = 8)]
        fixed: ArrayVec<u8, 8>,
    }

    let mut mixed = Mixed::fresh();
    mixed.small.extend(0..100);
    mixed.fixed.push(1);
    mixed.clear();
    assert!(!mixed.small.spilled() && mixed.fixed.is_empty());
}

#[test]
#[should_panic = "cannot make room for 9 elements in a fixed capacity of 8"]
fn a_fixed_container_refuses_more_room_than_it_has() {
    ArrayVec::<u8, 8>::new().grow_to(9);
}

#[test]
fn bytes_that_were_consumed_or_split_off_are_reclaimed() {
    let uses: [fn(&mut BytesMut); 3] = [
        |buffer| buffer.advance(700),
        |buffer| drop(buffer.split_to(700).freeze()),
        |buffer| drop(buffer.split_off(300)),
    ];
    for consume in uses {
        let mut buffer = BytesMut::zeroed(1000);
        consume(&mut buffer);
        assert_eq!(buffer.capacity(), 300);
        assert_eq!(allocations::during(|| Clear::clear(&mut buffer)), 0);
        assert_eq!((buffer.len(), buffer.heap_bytes()), (0, 1000));
    }
}

#[test]
fn bytes_still_in_use_are_left_alone() {
    let mut buffer = BytesMut::from(&b"headbody"[..]);
    let head = buffer.split_to(4).freeze();
    Clear::clear(&mut buffer);
    buffer.extend_from_slice(b"next");
    assert_eq!((&head[..], &buffer[..]), (&b"head"[..], &b"next"[..]));
}

#[test]
fn bytes_that_outlive_their_guard_cost_no_more_than_with_no_pool() {
    fn send(buffer: &mut BytesMut, len: usize) -> bytes::Bytes {
        buffer.resize(len, 1);
        buffer.split().freeze()
    }

    let pool = pool_core::Pool::<BytesMut>::new();
    pool.acquire().reserve(4096);
    for len in [100, 5000, 10, 2000] {
        let pooled = allocations::during(|| {
            let mut guard = pool.acquire();
            let _outlives = send(&mut guard, len);
            drop(guard);
        });
        assert!(pooled <= allocations::during(|| drop(send(&mut BytesMut::new(), len))));
    }
}

#[test]
fn an_index_map_that_was_emptied_by_removals_keeps_its_room() {
    for len in [28, 100, 112, 448] {
        let mut map = indexmap::IndexMap::<u32, u32>::new();
        let mut cycle = || {
            (0..len).for_each(|key| _ = map.insert(key, 0));
            while map.pop().is_some() {}
            Clear::clear(&mut map);
        };
        (0..20).for_each(|_| cycle());
        assert_eq!(
            allocations::during(|| (0..50).for_each(|_| cycle())),
            0,
            "{len} entries"
        );
    }
}

#[test]
fn frozen_bytes_and_the_parts_of_a_request_need_no_attribute() {
    #[derive(Poolable, Debug, Default)]
    struct Request {
        method: http::Method,
        uri: http::Uri,
        version: http::Version,
        headers: http::HeaderMap,
        extensions: http::Extensions,
        body: bytes::Bytes,
    }

    let mut request = Request {
        method: http::Method::PUT,
        uri: "/a".parse().unwrap(),
        version: http::Version::HTTP_2,
        body: "a".into(),
        ..Request::fresh()
    };
    request.headers.insert("host", 1.into());
    request.extensions.insert(7_u8);
    assert_resets_to_default(request);
}

#[test]
fn a_header_map_manages_its_capacity() {
    static NAMES: LazyLock<[HeaderName; 100]> = LazyLock::new(|| {
        std::array::from_fn(|number| HeaderName::from_static(format!("x-{number}").leak()))
    });
    LazyLock::force(&NAMES);
    assert_manages_capacity::<http::HeaderMap<u8>>(
        |map, count| (0..count).for_each(|at| _ = map.insert(&NAMES[at as usize], at)),
        http::HeaderMap::capacity,
    );
}

#[test]
fn under_a_prototype_each_keeps_its_buffer() {
    #[derive(Clear, Default)]
    #[pool(prototype = Self::default())]
    struct Tables(
        BrownMap,
        BrownSet,
        IndexMap,
        IndexSet,
        Small,
        BytesMut,
        http::HeaderMap,
    );

    let mut tables = Tables::fresh();
    tables.0.extend((0..50).zip(0..));
    tables.1.extend(0..50);
    tables.2.extend((0..56).zip(0..));
    tables.3.extend(0..56);
    tables.4.extend(0..50);
    tables.5.extend(0..50_u8);
    tables.6.insert("host", 1.into());
    let bytes = tables.heap_bytes();
    tables.clear();
    assert_eq!(
        (tables.heap_bytes(), tables.0.len(), tables.6.len()),
        (bytes, 0, 0)
    );
}
