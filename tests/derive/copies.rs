//! Guards that clone, `#[pool(clone)]`, and copies into recycled objects.

use std::collections::HashMap;

use pool_core::{Clear, Fresh, Pool, Poolable, Pooled, ReuseVec};
use support::allocations::during;

#[derive(Clear, Debug, PartialEq)]
#[pool(clone)]
struct Attribute {
    key: String,
    value: String,
}

fn pairs(count: usize) -> impl Iterator<Item = (String, String)> {
    (0..count).map(|number| (format!("key {number}"), format!("value {number}")))
}

fn attributes(count: usize) -> ReuseVec<Attribute> {
    pairs(count)
        .map(|(key, value)| Attribute { key, value })
        .collect()
}

#[test]
fn a_clone_comes_from_the_process_wide_pool_and_never_waits() {
    #[derive(Poolable, Clone)]
    struct Line(String);

    let bounded = Pool::<Line>::builder().max_live(1).build();
    let mut only = bounded.acquire();
    only.0.push('a');
    let mut copy: Pooled<Line> = only.clone();
    copy.0.push('b');
    assert_eq!((&*only.0, &*copy.0), ("a", "ab"));
    assert_eq!(
        (bounded.stats().in_use, Line::pool().stats().in_use),
        (1, 1)
    );

    only.clone_from(&copy);
    assert_eq!(only.0, "ab");
    assert_eq!(
        (bounded.stats().in_use, Line::pool().stats().acquired),
        (1, 1)
    );
}

#[test]
fn a_warm_clone_of_nested_data_allocates_nothing() {
    #[derive(Poolable, Debug, PartialEq)]
    #[pool(clone)]
    struct Note(String);

    #[derive(Poolable, Debug, PartialEq)]
    #[pool(clone)]
    struct Span {
        attributes: ReuseVec<Attribute>,
        range: (u8, (String, Vec<u8>)),
        counts: HashMap<u32, u32>,
        note: Option<Pooled<Note>>,
    }

    let models = [20, 3, 11].map(|size| {
        let mut span = Span::acquire();
        span.attributes = attributes(size);
        span.range = (1, ("text".repeat(size), vec![1; size]));
        span.counts.extend((0..size as u32).zip(0..));
        span.note = Some(Note::acquire());
        span.note.as_mut().unwrap().0.push_str("note");
        span
    });
    let clone_each = || {
        models
            .iter()
            .for_each(|model| assert_eq!(model.clone(), *model))
    };
    clone_each();
    assert_eq!(during(clone_each), 0);
}

#[test]
fn a_reuse_vec_copies_into_its_spares() {
    fn assert_warm_copies_are_free<T: Clear + Clone + PartialEq>(model: ReuseVec<T>) {
        let (mut copy, short) = (model.clone(), ReuseVec::from(&model[..2]));
        let allocations = during(|| {
            copy.clone_from(&short);
            assert!(copy == short);
            copy.clone_from(&model);
            assert!(copy == model);
            copy.clear();
            copy.extend_from_slice(&model);
        });
        assert!(copy == model);
        assert_eq!(allocations, 0);
    }

    assert_warm_copies_are_free(attributes(20));
    assert_warm_copies_are_free(pairs(20).collect());
    assert_warm_copies_are_free(pairs(20).enumerate().collect());
    assert_warm_copies_are_free((0..20).map(attributes).collect());
}

#[test]
fn a_tuple_with_any_other_part_is_still_copied_whole() {
    let model = [("new".to_owned(), vec![1_u8], 7_u8)];
    let mut copy = ReuseVec::from([("old".to_owned(), vec![2, 2], 9)]);
    copy.clear();
    copy.extend_from_slice(&model);
    assert_eq!(copy, model);
}

#[test]
fn every_field_is_copied_whatever_its_reset() {
    #[derive(Clear, Debug, PartialEq)]
    #[pool(clone)]
    struct Marked(
        #[pool(skip)] u8,
        #[pool(value = 1)] u8,
        #[pool(default)] std::sync::Arc<u8>,
    );

    let (model, mut copy) = (Marked(7, 8, 9.into()), Marked::fresh());
    copy.clone_from(&model);
    assert_eq!([&copy, &model.clone()], [&model; 2]);
}

#[test]
fn an_enum_keeps_its_buffers_within_a_variant() {
    #[derive(Clear, Debug, PartialEq)]
    #[pool(clone)]
    enum Body {
        #[pool(default)]
        Empty,
        Text {
            content: String,
        },
        Bytes(Vec<u8>),
    }

    let text = |content: &str| Body::Text {
        content: content.into(),
    };
    let (mut copy, model) = (text("a long one"), text("short"));
    assert_eq!(during(|| copy.clone_from(&model)), 0);
    for model in [model, Body::Bytes(vec![1]), Body::Empty] {
        copy.clone_from(&model);
        assert_eq!([&copy, &model.clone()], [&model; 2]);
    }
}

#[test]
fn generic_recursive_packed_and_empty_types_clone() {
    #[derive(Poolable, Debug, PartialEq)]
    #[pool(clone)]
    struct Tree<T> {
        items: Vec<T>,
        children: ReuseVec<Self>,
        next: Option<Pooled<Self>>,
    }

    #[derive(Clear)]
    #[pool(clone)]
    #[repr(C, packed)]
    struct Packed(u8, u64);

    #[derive(Clear, PartialEq)]
    #[pool(clone)]
    struct Empty;

    // Only `Clone` asks that of `T`.
    assert!(Tree::<std::fs::File>::fresh().items.is_empty());
    let mut tree = Tree::<u8>::acquire();
    tree.children.push_fresh().items.push(1);
    tree.next = Some(tree.clone());
    assert_eq!(tree.clone(), tree);
    assert!({ Packed(1, 2).clone().1 } == 2 && Empty.clone() == Empty);
}
