//! Structs that are reset to a value of their own.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pool_core::{Clear, Fresh, Poolable};

#[test]
fn a_field_needs_only_clone_and_gets_the_prototypes_value() {
    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(prototype = Self::default())]
    struct Peer {
        visible: bool,
        since: Instant,
        address: IpAddr,
        texture: Arc<str>,
    }

    impl Default for Peer {
        fn default() -> Self {
            Self {
                visible: true,
                since: Instant::now(),
                address: Ipv4Addr::LOCALHOST.into(),
                texture: "none".into(),
            }
        }
    }

    let (first, texture) = (Peer::clone(&Peer::acquire()), Arc::<str>::from("grass"));
    assert!(first.visible && first.address.is_loopback());
    *Peer::acquire() = Peer {
        visible: false,
        since: Instant::now(),
        address: Ipv4Addr::BROADCAST.into(),
        texture: Arc::clone(&texture),
    };
    assert_eq!(Arc::strong_count(&texture), 1);
    assert_eq!([&*Peer::acquire(), &*Peer::acquire()], [&first; 2]);
}

#[test]
fn field_attributes_win() {
    #[derive(Clear)]
    #[pool(prototype = Self { value: 1, default: 1, skip: 1, with: Mutex::new(1), init: vec![1], roomy: vec![1] })]
    struct Mixed {
        #[pool(value = 2)]
        value: u8,
        #[pool(default)]
        default: u8,
        #[pool(skip)]
        skip: u8,
        #[pool(with = Clear::clear)]
        with: Mutex<u8>,
        #[pool(init = Vec::with_capacity(9))]
        init: Vec<u8>,
        #[pool(capacity = 20, max_capacity = 30)]
        roomy: Vec<u8>,
    }

    let state = |it: &Mixed| [it.value, it.default, it.skip, *it.with.lock().unwrap()];
    let mut mixed = Mixed::fresh();
    assert_eq!(
        (state(&mixed), mixed.init.capacity(), mixed.roomy.capacity()),
        ([2, 0, 1, 1], 9, 20)
    );
    (mixed.value, mixed.default, mixed.skip, mixed.roomy) = (9, 9, 9, vec![9; 99]);
    mixed.init.push(9);
    mixed.clear();
    assert_eq!((state(&mixed), mixed.init.len()), ([2, 0, 9, 0], 0));
    assert_eq!((&*mixed.roomy, mixed.roomy.capacity()), (&[1][..], 30));
}

#[test]
fn resets_evaluate_the_expression_once_for_each_instantiation() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    #[derive(Clear)]
    #[pool(prototype = Self(T::from(1), CALLS.fetch_add(1, Relaxed)))]
    struct Unit<T: From<u8>>(T, u32);

    let (mut integer, mut real) = (Unit(9_u8, 9), Unit(9_i64, 9));
    for _ in 0..3 {
        integer.clear();
        real.clear();
    }
    assert_eq!(((integer.0, integer.1), (real.0, real.1)), ((1, 0), (1, 1)));
}

#[test]
fn packed_and_empty_structs_can_have_one() {
    #[derive(Poolable)]
    #[pool(prototype = Self(1, 2))]
    #[repr(C, packed)]
    struct Packed(u8, u64);
    #[derive(Poolable)]
    #[pool(prototype = Self)]
    struct Empty;

    Packed::acquire().1 = 9;
    assert_eq!({ Packed::acquire().1 }, 2);
    drop(Empty::acquire());
}
