//! What trimming frees, and what it leaves.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Mutex;

use pool_core::{Clear, Pool, PoolBuilder, Poolable, Pooled, ReuseVec, registry};
use support::allocations::during;
use support::serial::alone;
use support::workloads::Tree;

use crate::fixture::{KIB, MIB};

/// Ordinary uses, which need next to nothing.
fn use_lightly<T: 'static>(pool: &Pool<T>) {
    (0..200).for_each(|_| drop(pool.acquire()));
}

fn idle_bytes<T: 'static>(pool: &Pool<T>) -> usize {
    pool.stats().idle_bytes as usize
}

#[test]
fn an_outlier_goes_at_any_depth_and_a_skipped_field_stays() {
    #[derive(Clear)]
    struct Part {
        table: HashMap<u32, u32>,
        boxed: Box<(u8, Mutex<String>)>,
    }

    #[derive(Poolable)]
    struct Whole {
        part: Part,
        rows: ReuseVec<ReuseVec<Vec<u8>>>,
        pair: [String; 2],
        #[pool(skip)]
        history: Vec<u32>,
    }

    let _alone = alone();
    let outliers: [fn(&mut Whole); 4] = [
        |it| it.part.table.extend((0..100_000).map(|key| (key, 0))),
        |it| *it.part.boxed.1.get_mut().unwrap() = "x".repeat(MIB),
        |it| it.rows.push_fresh().push_fresh().resize(MIB, 0),
        |it| it.pair[1].reserve(MIB),
    ];
    let pool = Pool::<Whole>::new();
    pool.acquire().history.extend([1, 2, 3]);
    for outlier in outliers {
        use_lightly(&pool);
        outlier(&mut pool.acquire());
        assert!(idle_bytes(&pool) < KIB, "{:?}", pool.stats());
    }
    assert_eq!(pool.acquire().history, [1, 2, 3]);
    assert_eq!(pool.stats().created, 1);
}

#[test]
fn the_room_that_creation_gave_is_kept() {
    #[derive(Poolable)]
    struct Frame {
        #[pool(capacity = 100_000)]
        samples: Vec<u8>,
        #[pool(init = String::with_capacity(50_000))]
        text: String,
        extra: Vec<u8>,
    }

    let _alone = alone();
    let frames = Pool::<Frame>::new();
    let buffers = PoolBuilder::new(|| Vec::<u8>::with_capacity(MIB)).build();
    use_lightly(&frames);
    use_lightly(&buffers);
    frames.acquire().extra.resize(20 * MIB, 0);
    buffers.acquire().resize(20 * MIB, 0);
    assert!(idle_bytes(&frames) < MIB && idle_bytes(&buffers) < 2 * MIB);
    let allocations = during(|| {
        use_lightly(&frames);
        use_lightly(&buffers);
        frames.acquire().samples.resize(100_000, 0);
        frames.acquire().text.reserve(50_000);
        buffers.acquire().resize(MIB, 0);
    });
    assert_eq!(allocations, 0);
}

#[test]
fn one_large_object_from_a_caller_does_not_end_trimming() {
    let _alone = alone();
    let pool = Pool::<Vec<u8>>::new();
    drop(pool.acquire_or_try(|| Ok::<_, Infallible>(Vec::with_capacity(8 * MIB))));
    for _ in 0..10 {
        use_lightly(&pool);
        pool.acquire().resize(4 * MIB, 0);
    }
    use_lightly(&pool);
    assert!(idle_bytes(&pool) < KIB);
}

#[test]
fn an_object_is_replaced_only_on_request_and_trimming_can_be_turned_off() {
    let _alone = alone();
    let outcome = |setting: Option<bool>| {
        let builder = PoolBuilder::new(Vec::<u8>::new);
        let pool = setting
            .into_iter()
            .fold(builder, PoolBuilder::auto_trim)
            .build();
        use_lightly(&pool);
        pool.acquire().resize(MIB, 0);
        use_lightly(&pool);
        (pool.stats().trimmed, idle_bytes(&pool) > MIB)
    };
    assert_eq!(
        [None, Some(true), Some(false)].map(outcome),
        [(0, false), (1, false), (0, true)]
    );
}

#[test]
fn lengths_that_an_input_only_claims_leave_nothing() {
    use bincode::Options;

    #[derive(Poolable, serde::Deserialize)]
    struct Numbers(Vec<u64>);

    let _alone = alone();
    let pool = Pool::<Numbers>::new();
    let mut held = Vec::from_iter((0..100).map(|_| pool.acquire()));
    for guard in &mut held {
        let (lie, options) = (
            (1_u64 << 40).to_le_bytes(),
            bincode::options().with_fixint_encoding(),
        );
        let parser = &mut bincode::Deserializer::from_slice(&lie, options);
        assert!(serde::Deserialize::deserialize_in_place(parser, &mut **guard).is_err());
        assert!(guard.0.capacity() > 100_000);
    }
    drop(held);
    assert!(idle_bytes(&pool) < 10 * KIB, "{:?}", pool.stats());
}

#[test]
fn scratch_that_is_no_longer_needed_goes_although_no_length_shows_that() {
    let _alone = alone();
    let pool = Pool::<Vec<u8>>::new();
    for room in [[MIB; 20], [0; 20]].concat() {
        let mut held = Vec::from_iter((0..100).map(|_| pool.acquire()));
        held.iter_mut().for_each(|it| it.reserve(room));
    }
    assert!(idle_bytes(&pool) < 10 * KIB, "{:?}", pool.stats());
}

#[test]
fn spares_cannot_hide_a_chain_that_overflows_the_stack() {
    let _alone = alone();
    let pool = Pool::<Tree>::new();
    for _ in 0..100_000 {
        let mut root = pool.acquire();
        let old = std::mem::take(&mut *root);
        root.children.push(old);
    }
    assert!(idle_bytes(&pool) < 100 * KIB);
    assert_eq!(pool.clear(), 1);
}

#[test]
fn contents_that_a_reset_keeps_are_measured() {
    fn blank(lines: &mut [String]) {
        lines.iter_mut().for_each(String::clear);
    }

    #[derive(Poolable)]
    struct Notes {
        #[pool(skip)]
        last: Option<String>,
        #[pool(with = |lines: &mut Vec<String>| blank(lines))]
        lines: Vec<String>,
    }

    let _alone = alone();
    let fills: [fn(&mut Notes); 2] = [
        |it| it.last = Some("x".repeat(200 * KIB)),
        |it| it.lines.push("x".repeat(200 * KIB)),
    ];
    for fill in fills {
        let pool = Pool::<Notes>::builder()
            .auto_trim(false)
            .max_idle_bytes(MIB)
            .build();
        let mut held: Vec<Pooled<Notes>> = (0..20).map(|_| pool.acquire()).collect();
        held.iter_mut().for_each(|it| fill(it));
        drop(held);
        assert_eq!(pool.stats().idle, 5);
    }
}

#[test]
fn a_report_marks_a_pool_that_has_nothing_to_measure_by() {
    let _alone = alone();
    let opaque = PoolBuilder::with_reset(String::new, String::clear)
        .name("opaque")
        .build();
    let measured = Pool::<String>::builder().name("measured").build();
    registry::add(&opaque);
    registry::add(&measured);
    let report = registry::report();
    let is_measured = |name| {
        report
            .rows()
            .iter()
            .find(|it| it.name == name)
            .unwrap()
            .is_measured
    };
    assert!(is_measured("measured") && !is_measured("opaque"));
    let table = report.to_string();
    let is_marked = |name| {
        table
            .lines()
            .any(|it| it.starts_with(name) && it.contains('+'))
    };
    assert!(is_marked("opaque") && !is_marked("measured"), "{table}");
}

fn filled(pool: &Pool<Vec<u8>>) -> Pooled<Vec<u8>> {
    let mut buffer = pool.acquire();
    buffer.resize(100 * KIB, 0);
    buffer
}

/// Uses one buffer of 100 KiB so often that the pool looks only at some of its releases.
fn use_steadily(pool: &Pool<Vec<u8>>, uses: usize) {
    (0..uses).for_each(|_| drop(filled(pool)));
}

#[test]
fn room_that_was_steadily_needed_goes_soon_after_the_need() {
    let _alone = alone();
    for uses in 2000..2070 {
        let pool = Pool::new();
        use_steadily(&pool, uses);
        assert!(idle_bytes(&pool) >= 100 * KIB);
        (0..100).for_each(|_| pool.acquire().push(0));
        assert!(idle_bytes(&pool) < KIB, "after {uses} uses");
    }
}

#[test]
fn a_lower_max_object_bytes_holds_from_the_next_release_of_a_steady_buffer() {
    let _alone = alone();
    for uses in 100..170 {
        let pool = Pool::new();
        use_steadily(&pool, uses);
        pool.set_max_object_bytes(Some(50 * KIB));
        drop((pool.acquire(), pool.acquire()));
        assert_eq!(pool.stats().rejected, 1, "after {uses} uses");
        use_steadily(&pool, 10);
        assert!(idle_bytes(&pool) < KIB, "after {uses} uses");
    }
}

#[test]
fn one_steady_buffer_does_not_let_outliers_keep_their_room() {
    let _alone = alone();
    let pool = Pool::<Vec<u8>>::new();
    use_steadily(&pool, 100);
    let (mut steady, mut kept) = (filled(&pool), Vec::new());
    for _ in 0..500 {
        let outlier = filled(&pool);
        drop((steady, outlier));
        kept.push(pool.acquire());
        steady = filled(&pool);
        (0..100).for_each(|_| drop(pool.acquire()));
    }
    let large = kept.iter().filter(|it| it.capacity() > KIB).count();
    assert!(large < 10, "{large}");
}

#[test]
fn many_objects_that_all_need_a_little_room_keep_it() {
    let _alone = alone();
    for (live, need) in [(10_000, 2 * KIB), (100_000, 200)] {
        let pool = Pool::<Vec<u8>>::new();
        let mut held = Vec::with_capacity(live);
        let mut burst = || {
            held.extend((0..live).map(|_| pool.acquire()));
            held.iter_mut().for_each(|it| it.resize(need, 0));
            held.clear();
        };
        (0..4).for_each(|_| burst());
        assert_eq!(during(burst), 0, "{live} objects of {need} bytes");
    }
}
