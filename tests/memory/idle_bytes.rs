//! `idle_bytes` is what the allocator gets back when the object is dropped, whatever was done to the object.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, RwLock};

use pool_core::{Clear, Fresh, PoolBuilder, Pooled};
use support::allocations::freed_by;
use support::serial::alone;

const COUNTS: [u32; 12] = [0, 1, 3, 4, 7, 8, 15, 28, 29, 448, 1000, 20_000];

/// Uses one object in each of the `ways`, with each count, first new and then again. Its bytes may be off by `slack`.
#[track_caller]
fn assert_within<T: Fresh + 'static>(slack: fn(usize) -> usize, ways: &[fn(&mut T, u32)]) {
    let _alone = alone();
    for (number, way) in ways.iter().enumerate() {
        for counts in COUNTS
            .iter()
            .flat_map(|&count| [vec![count], vec![count, 5, count / 2]])
        {
            let pool = PoolBuilder::new(T::fresh).build();
            counts
                .iter()
                .for_each(|&count| way(&mut pool.acquire(), count));
            let counted = pool.stats().idle_bytes as usize - size_of::<T>();
            let object = Pooled::detach(pool.acquire());
            let freed = freed_by(|| drop(object));
            assert!(
                counted.abs_diff(freed) <= slack(freed),
                "{}, way {number}, {counts:?}: {counted} counted and {freed} freed",
                type_name::<T>()
            );
        }
    }
}

#[track_caller]
fn assert_exact<T: Fresh + 'static>(ways: &[fn(&mut T, u32)]) {
    assert_within(|_| 0, ways);
}

fn grow<T: Extend<E>, E: From<u32>>(container: &mut T, count: u32) {
    (0..count).for_each(|number| container.extend([E::from(number)]));
}

/// The ways to use a hash table: growth, and removals of all, of most, and in turn with insertions.
macro_rules! table_ways {
    ($remove:ident, |$key:ident| $entry:expr) => {
        &[
            |table, count| table.extend((0..count).map(|$key| $entry)),
            |table, count| {
                (0..count).for_each(|$key| table.extend([$entry]));
                (0..count).for_each(|key| _ = table.$remove(&key));
            },
            |table, count| {
                (0..count).for_each(|$key| table.extend([$entry]));
                (1..count).for_each(|key| _ = table.$remove(&key));
            },
            |table, count| {
                for $key in 0..3 * count {
                    table.extend([$entry]);
                    table.$remove(&$key.wrapping_sub(count));
                }
            },
        ]
    };
}

#[test]
fn in_strings_and_sequences() {
    assert_exact::<Vec<u64>>(&[grow::<_, u64>, |list, count| {
        grow::<_, u64>(list, count);
        drop(list.split_off(count as usize / 2));
    }]);
    assert_exact::<Vec<String>>(&[|list, count| list.extend((0..count).map(|n| n.to_string()))]);
    assert_exact::<VecDeque<u32>>(&[grow::<_, u32>, |queue, count| {
        grow::<_, u32>(queue, count);
        queue.drain(..count as usize / 2);
    }]);
    assert_exact::<BinaryHeap<u32>>(&[grow::<_, u32>]);
    assert_exact::<String>(&[|text, count| (0..count).for_each(|_| text.push('é'))]);
    assert_exact::<OsString>(&[|text, count| (0..count).for_each(|_| text.push("a"))]);
    assert_exact::<PathBuf>(&[|path, count| (0..count).for_each(|_| path.push("a"))]);
}

#[test]
fn in_the_spares_of_nested_vectors() {
    type Rows = pool_core::ReuseVec<pool_core::ReuseVec<String>>;
    fn fill(rows: &mut Rows, count: u32) {
        for number in 0..count.min(500) as usize {
            let row = rows.push_fresh();
            (0..number % 5).for_each(|_| row.push_fresh().push_str(&"x".repeat(number)));
        }
    }
    assert_exact::<Rows>(&[fill, |rows, count| {
        fill(rows, count);
        rows.retain(|row| row.len() != 2);
        rows.push(["a".to_owned()].into());
        rows.drain(..rows.len() / 3).for_each(drop);
        rows.shrink_to(count as usize / 2);
    }]);
}

#[test]
fn in_linked_collections_which_keep_nothing() {
    assert_exact::<LinkedList<u32>>(&[grow::<_, u32>]);
    assert_exact::<BTreeSet<u32>>(table_ways!(remove, |key| key));
    assert_exact::<BTreeMap<u32, u8>>(table_ways!(remove, |key| (key, 1)));
}

#[test]
fn in_hash_tables_after_removals_too() {
    assert_exact::<HashSet<u32>>(table_ways!(remove, |key| key));
    assert_exact::<HashMap<u32, [u8; 9]>>(table_ways!(remove, |key| (key, [1; 9])));
    assert_exact::<HashMap<u32, String>>(table_ways!(remove, |key| (key, key.to_string())));
}

#[test]
fn behind_boxes_cells_and_locks_of_a_derived_type() {
    type List = Vec<u32>;
    #[derive(Clear)]
    struct Nest(
        Box<List>,
        Cell<List>,
        RefCell<List>,
        Mutex<List>,
        RwLock<List>,
        [(u8, Cell<List>); 2],
    );

    assert_exact::<Nest>(&[|Nest(a, b, c, d, e, f), count| {
        let lists = [
            &mut **a,
            b.get_mut(),
            c.get_mut(),
            d.get_mut().unwrap(),
            e.get_mut().unwrap(),
            f[1].1.get_mut(),
        ];
        lists
            .into_iter()
            .for_each(|list| grow::<_, u32>(list, count));
    }]);
}

#[cfg(feature = "containers")]
mod outside {
    use std::hash::RandomState;

    use bytes::{Buf, BufMut, BytesMut};
    use foldhash::fast::FixedState;

    use super::*;

    #[test]
    fn in_inline_vectors() {
        assert_exact::<smallvec::SmallVec<[u32; 4]>>(&[grow::<_, u32>]);
        assert_exact::<arrayvec::ArrayVec<u32, 4>>(&[|list, count| list.push(count)]);
    }

    #[test]
    fn in_hashbrowns_tables() {
        assert_exact::<hashbrown::HashSet<u32, RandomState>>(table_ways!(remove, |key| key));
        assert_exact::<hashbrown::HashMap<u32, u64, RandomState>>(table_ways!(remove, |key| (
            key, 1
        )));
    }

    #[test]
    fn in_header_maps_but_for_a_few_repeated_values() {
        assert_exact::<http::HeaderMap>(&[|map, count| {
            for number in 0..count {
                map.insert(
                    http::HeaderName::try_from(format!("x-{number}")).unwrap(),
                    number.into(),
                );
            }
        }]);
        assert_within::<http::HeaderMap>(
            |_| 5 << 10,
            &[|map, count| (0..count).for_each(|number| _ = map.append("cookie", number.into()))],
        );
    }

    /// They show only the lesser of two capacities, which depends on the hashes after removals. So the seed is fixed.
    #[test]
    fn in_indexmaps_tables_to_within_a_third() {
        let slack = |bytes| bytes / 3;
        assert_within::<indexmap::IndexSet<u32, FixedState>>(
            slack,
            table_ways!(swap_remove, |key| key),
        );
        assert_within::<indexmap::IndexMap<u32, u64, FixedState>>(
            slack,
            table_ways!(swap_remove, |key| (key, 1)),
        );
    }

    /// One that has been split has a header of five words, which it does not show.
    #[test]
    fn in_bytes_after_splits_to_within_its_header() {
        fn fill(bytes: &mut BytesMut, count: u32) -> usize {
            bytes.put_bytes(1, 100 * count as usize);
            bytes.len() / 2
        }

        assert_within::<BytesMut>(
            |_| 5 * size_of::<usize>(),
            &[
                |bytes, count| _ = fill(bytes, count),
                |bytes, count| {
                    let half = fill(bytes, count);
                    bytes.advance(half);
                },
                |bytes, count| {
                    let half = fill(bytes, count);
                    drop((bytes.split_to(half), bytes.split_off(half / 2)));
                },
            ],
        );
        // The buffer must not be what keeps a frozen part's memory alive, once that part has gone.
        let _alone = alone();
        for count in COUNTS {
            let pool = PoolBuilder::new(BytesMut::new).build();
            let mut bytes = pool.acquire();
            fill(&mut bytes, count);
            let frozen = bytes.split().freeze();
            drop(bytes);
            drop(frozen);
            let (counted, object) = (
                pool.stats().idle_bytes as usize,
                Pooled::detach(pool.acquire()),
            );
            assert!(freed_by(|| drop(object)) <= counted + 5 * size_of::<usize>());
        }
    }
}
