//! Parameters, lifetimes, bounds and recursion.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Weak;

use pool_core::{Clear, Fresh, Poolable, Pooled};

/// Implements none of our traits, nor `Copy` or `Default`.
#[derive(Debug, PartialEq)]
struct Opaque;

/// Clears `value` and checks that it has become `fresh()`, which it was not before.
#[track_caller]
fn assert_resets<T: Fresh + Debug + PartialEq>(mut value: T) {
    assert_ne!(value, T::fresh());
    value.clear();
    assert_eq!(value, T::fresh());
}

#[test]
fn parameter_defaults_and_const_generics() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Ring<T = u8, const N: usize = 40> {
        slots: [T; N],
        #[pool(value = N)]
        free: usize,
    }

    let ring: Ring = Ring::fresh();
    assert_eq!((ring.slots, ring.free), ([0; 40], 40));
    assert_resets(Ring {
        slots: [String::from("a")],
        free: 0,
    });
}

#[test]
fn where_clauses_and_associated_types() {
    trait Protocol {
        type Header;
        type Body;
    }

    impl Protocol for Opaque {
        type Header = u16;
        type Body = String;
    }

    #[derive(Poolable)]
    struct Packet<P: Protocol>
    where
        P::Header: Copy,
    {
        header: P::Header,
        #[pool(capacity = 8, max_capacity = 16)]
        body: <P as Protocol>::Body,
    }

    let mut packet = Packet::<Opaque>::fresh();
    assert_eq!(packet.body.capacity(), 8);
    (packet.header, packet.body) = (1, "x".repeat(99));
    packet.clear();
    assert_eq!(
        (packet.header, &*packet.body, packet.body.capacity()),
        (0, "", 16)
    );
}

#[test]
fn a_parameter_needs_only_what_its_fields_need() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Batch<T, Marker: ?Sized> {
        items: Vec<T>,
        last: Option<T>,
        marker: PhantomData<Marker>,
    }

    assert_resets(Batch::<_, str> {
        items: vec![Opaque],
        last: Some(Opaque),
        marker: PhantomData,
    });
}

#[test]
fn attributes_choose_the_bound() {
    #[derive(Debug, Default, PartialEq)]
    struct OnlyDefault(u8);

    #[derive(Poolable, Debug, PartialEq)]
    struct Pair<A, B>(#[pool(default)] A, #[pool(skip)] B);

    let mut pair = Pair(OnlyDefault(1), OnlyDefault(2));
    pair.clear();
    assert_eq!(pair, Pair(OnlyDefault(0), OnlyDefault(2)));
    assert_eq!(Pair::fresh(), Pair(OnlyDefault(0), OnlyDefault(0)));
}

#[test]
fn a_plain_field_of_a_generic_type_needs_no_attribute() {
    mod units {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct T(pub u8);
    }

    #[derive(Clear, Debug, PartialEq)]
    struct Tagged<T>(T, units::T);

    assert_resets(Tagged(1, units::T(2)));
}

#[test]
fn bound_replaces_the_inferred_bounds() {
    #[derive(Poolable, Debug, PartialEq)]
    #[pool(bound = "T: From<u8>, U: Copy + Default")]
    struct Seeded<T, U>(#[pool(value = T::from(7))] T, U);

    #[derive(Clear, Debug, PartialEq)]
    #[pool(bound = "T: Clear")]
    struct OnlyClearBound<T>(T);

    #[derive(Poolable, Debug, PartialEq)]
    #[pool(bound = "")]
    struct Unbounded<T>(Vec<T>);

    #[derive(Poolable, Debug, PartialEq)]
    #[pool(bound = "T: Fresh")]
    struct Mixed<T>((T, Vec<Self>));

    assert_eq!(Seeded::fresh(), Seeded(7_u64, ""));
    assert_resets(Seeded(1_u64, "text"));
    assert_resets(OnlyClearBound(1));
    assert_resets(Unbounded(vec![Opaque]));
    assert_resets(Mixed((1, vec![Mixed::fresh()])));
}

#[test]
fn recursive_types() {
    #[derive(Poolable)]
    struct Node<T> {
        value: T,
        children: Vec<Node<T>>,
        next: Option<Box<Self>>,
        #[pool(default)]
        parent: Weak<Self>,
    }

    let mut node = Node {
        value: 1,
        ..Node::fresh()
    };
    node.children.push(Node::fresh());
    node.next = Some(Box::fresh());
    node.clear();
    assert_eq!((node.value, node.children.len()), (0, 0));
    assert!(node.next.is_none() && node.parent.upgrade().is_none());
}

#[test]
fn mutually_recursive_types() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Tree<T>(T, Box<Forest<T>>);

    #[derive(Poolable, Debug, PartialEq)]
    struct Forest<T>(Vec<Tree<T>>);

    #[derive(Clear, Debug, PartialEq)]
    struct Block(Box<Statements>);

    #[derive(Clear, Debug, PartialEq)]
    struct Statements(Vec<Block>);

    assert_resets(Tree(1, Box::new(Forest(vec![Tree::fresh()]))));
    assert_resets(Block(Box::new(Statements(vec![Block::fresh()]))));
}

#[test]
fn recursion_through_a_container_that_bounds_its_elements() {
    #[derive(Clear, Debug, PartialEq)]
    #[pool(bound = "T: Fresh")]
    struct Slots<T>(Vec<T>);

    #[derive(Clear, Debug, PartialEq)]
    struct Folder(Slots<Folder>);

    #[derive(Poolable, Debug, PartialEq)]
    #[pool(bound = "T: Fresh")]
    struct Menu<T>(T, Slots<Menu<T>>);

    assert_resets(Folder(Slots(vec![Folder::fresh()])));
    assert_resets(Menu(1, Slots(vec![Menu::fresh()])));
}

#[test]
fn a_type_that_borrows_can_be_cleared() {
    #[derive(Clear)]
    struct Parser<'source, 'log> {
        rest: &'source str,
        label: &'log str,
        tokens: Vec<&'source str>,
        names: HashMap<&'source str, &'log str>,
        #[pool(default)]
        title: Cow<'source, str>,
        #[pool(skip)]
        log: &'log mut Vec<u8>,
    }

    let (source, mut log) = (String::from("let x"), vec![1]);
    let mut parser = Parser {
        rest: &source,
        label: "main",
        tokens: source.split(' ').collect(),
        names: HashMap::from([(&source[4..], "x")]),
        title: Cow::Borrowed(&source),
        log: &mut log,
    };
    parser.clear();
    assert_eq!((parser.rest, parser.label, &*parser.title), ("", "", ""));
    assert_eq!(
        (parser.tokens.len(), parser.names.len(), parser.log.len()),
        (0, 0, 1)
    );
}

#[test]
fn field_types_may_differ_only_in_lifetimes() {
    #[derive(Clear, Debug, PartialEq)]
    struct Join<'left, 'right, T: 'static> {
        left: Vec<&'left T>,
        right: Vec<&'right T>,
        fixed: Vec<&'static T>,
        left_name: &'left str,
        right_name: &'right str,
        callback: PhantomData<for<'any> fn(&'any T) -> &'any T>,
        visitor: PhantomData<fn(&T)>,
    }

    let (left, name) = (Opaque, String::from("left"));
    assert_resets(Join {
        left: vec![&left],
        left_name: &name,
        ..Join::fresh()
    });
}

#[test]
fn an_unsized_tail_can_be_cleared() {
    #[derive(Clear)]
    struct Framed<T: ?Sized>(u8, T);

    let mut framed: Box<Framed<[u8]>> = Box::new(Framed(1, [2, 3]));
    framed.clear();
    assert_eq!((framed.0, &framed.1), (0, &[0, 0][..]));
}

#[test]
fn a_public_type_may_have_private_field_types() {
    mod library {
        #[derive(pool_core::Clear)]
        struct Private<T>(T);

        #[derive(pool_core::Clear)]
        pub struct Public<T>(
            Private<T>,
            #[pool(value = Private(4))] Private<u8>,
            Private<u8>,
        );

        impl<T> Public<T> {
            pub fn parts(self) -> (T, u8, u8) {
                (self.0.0, self.1.0, self.2.0)
            }
        }
    }

    assert_eq!(library::Public::<u8>::fresh().parts(), (0, 4, 0));
}

#[test]
fn a_type_may_hold_guards_of_itself() {
    #[derive(Poolable)]
    struct Node {
        children: Vec<Pooled<Self>>,
        next: Option<Pooled<Node>>,
    }

    #[derive(Poolable)]
    struct Generic<T> {
        value: T,
        children: Vec<Pooled<Self>>,
        next: Option<Pooled<Generic<T>>>,
    }

    let (mut node, mut generic) = (Node::acquire(), Generic::<u8>::acquire());
    node.children.push(Node::acquire());
    node.next = Some(Node::acquire());
    generic.children.push(Generic::acquire());
    generic.next = Some(Generic::acquire());
    drop((node, generic));
    assert_eq!(
        (
            Node::pool().stats().idle,
            Generic::<u8>::pool().stats().idle
        ),
        (3, 3)
    );
}
