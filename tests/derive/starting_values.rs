//! A value that `Default` or a factory gives is never wiped silently.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::Cursor;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use pool_core::{Clear, Fresh, KeyedPool, Pool, PoolBuilder, Poolable, Pooled, ReuseVec};
use support::panics::message_of;

#[track_caller]
fn assert_names(message: &str, words: &[&str]) {
    for word in words {
        assert!(message.contains(word), "`{word}` is not in: {message}");
    }
}

#[test]
fn a_default_that_the_reset_would_wipe_stops_every_creation() {
    #[derive(Poolable)]
    struct Client {
        host: String,
        verify_tls: bool,
    }

    impl Default for Client {
        fn default() -> Self {
            Self {
                host: String::new(),
                verify_tls: true,
            }
        }
    }

    let message = message_of(Client::acquire);
    assert_names(
        &message,
        &[
            "`Default`",
            "`verify_tls` of",
            "::Client`",
            "value = ",
            "prototype = Self::default()",
        ],
    );
    assert_eq!(message_of(Client::acquire), message);
    assert_eq!(message_of(|| Pool::<Client>::new().prewarm(1)), message);
    assert_eq!(
        message_of(|| _ = ReuseVec::<Client>::new().push_fresh()),
        message
    );
    assert_eq!(Client::pool().stats().in_use, 0);
}

#[test]
fn a_factorys_value_that_the_reset_would_wipe_stops_the_creation() {
    #[derive(Poolable)]
    struct Connection {
        port: u16,
    }

    let create = || Connection { port: 5432 };
    let pool = PoolBuilder::new(create).max_live(1).build();
    let keyed = KeyedPool::<u8, Connection>::builder().build();
    let messages = [
        message_of(|| pool.acquire()),
        // The failed creation has given its slot back.
        message_of(|| pool.try_acquire()),
        message_of(|| pool.prewarm(1)),
        message_of(|| Connection::pool().acquire_or_try(|| Ok::<_, ()>(create()))),
        message_of(|| keyed.acquire_or(&0, create)),
    ];
    for message in messages {
        assert_names(
            &message,
            &["factory", "`port` of", "::Connection`", "#[pool(skip)]"],
        );
    }
}

#[test]
fn a_factory_is_checked_at_later_creations_too() {
    #[derive(Clear)]
    struct Numbered(u32);

    let next = AtomicU32::new(0);
    let pool = PoolBuilder::new(move || Numbered(next.fetch_add(1, Relaxed))).build();
    let _first = pool.acquire();
    assert_names(&message_of(|| pool.acquire()), &["`0` of"]);
}

#[derive(Clone, Copy, Default, Debug)]
struct OnlyDebug(#[expect(dead_code, reason = "read through `Debug`")] u8);

#[derive(Clone, Copy, Default)]
enum Bare {
    #[default]
    Off,
    On,
}

#[derive(Clone, PartialEq)]
struct ByHand(Vec<u8>);

impl Clear for ByHand {
    fn clear(&mut self) {
        self.0.fill(0);
    }
}

#[test]
fn every_kind_of_field_is_checked() {
    macro_rules! check {
        ($($type:ty: $kept:expr, $wiped:expr;)*) => {$({
            #[derive(Clear)]
            struct Holder(#[pool(heap_bytes = |_| 0)] $type);

            drop(PoolBuilder::new(|| Holder($kept)).build().acquire());
            let message = message_of(|| PoolBuilder::new(|| Holder($wiped)).build().acquire());
            assert_names(&message, &["`0` of", "::Holder`"]);
        })*};
    }

    check! {
        f32: 0.0, f32::NAN;
        char: '\0', 'a';
        Duration: Duration::ZERO, Duration::from_secs(1);
        AtomicU32: 0.into(), 1.into();
        String: String::with_capacity(9), "a".into();
        std::path::PathBuf: "".into(), "a".into();
        Cow<'static, str>: "".into(), "a".into();
        Box<str>: "".into(), "a".into();
        Vec<u8>: Vec::with_capacity(9), vec![0];
        ReuseVec<u8>: ReuseVec::new(), [0].into();
        HashMap<u8, u8>: HashMap::new(), [(0, 0)].into();
        Option<Arc<u8>>: None, Some(Arc::default());
        OnceLock<u8>: OnceLock::new(), 0.into();
        Box<[u8]>: [0, 0].into(), [0, 1].into();
        Mutex<RefCell<Cell<u8>>>: Fresh::fresh(), Mutex::new(RefCell::new(1.into()));
        std::ops::Range<u8>: 0..0, 0..1;
        Cursor<Vec<u8>>: Cursor::default(), Cursor::new(vec![0]);
        (u8, [String; 1]): Fresh::fresh(), (0, ["a".into()]);
        glam::Quat: glam::Quat::IDENTITY, glam::Quat::from_rotation_x(1.0);
        &'static str: "", "a";
        OnlyDebug: OnlyDebug(0), OnlyDebug(1);
        Bare: Bare::Off, Bare::On;
        (Bare, u8): (Bare::Off, 0), (Bare::Off, 1);
        Box<(String, [glam::Vec2; 1])>: Box::default(), Box::new((String::new(), [glam::Vec2::X]));
        ByHand: ByHand(vec![0]), ByHand(vec![1]);
    }
}

#[test]
fn derived_parts_are_checked_at_any_depth() {
    #[derive(Clear, Default)]
    struct Tls {
        verify: bool,
    }

    #[derive(Clear, Default)]
    struct Transport(Box<[(u8, Tls); 1]>);

    #[derive(Poolable)]
    struct Client {
        transport: Mutex<Transport>,
    }

    impl Default for Client {
        fn default() -> Self {
            let transport = Transport(Box::new([(0, Tls { verify: true })]));
            Self {
                transport: transport.into(),
            }
        }
    }

    assert_names(
        &message_of(Client::acquire),
        &["`verify` of", "::Tls`", "`transport` of", "::Client`"],
    );
}

#[test]
fn a_parts_own_default_is_checked_where_the_whole_has_none() {
    #[derive(Clear)]
    struct Retry(u8);

    impl Default for Retry {
        fn default() -> Self {
            Self(3)
        }
    }

    #[derive(Poolable)]
    struct Client([Retry; 2]);

    assert_names(&message_of(Client::acquire), &["::Retry`"]);
}

#[test]
fn generic_borrowing_and_packed_types_are_checked() {
    #[derive(Poolable)]
    struct Unbounded<T>(T, u8);

    impl<T: Default> Default for Unbounded<T> {
        fn default() -> Self {
            Self(T::default(), 3)
        }
    }

    #[derive(Poolable)]
    struct Bounded<T: Default, const N: u8>(T, u8);

    impl<T: Default, const N: u8> Default for Bounded<T, N> {
        fn default() -> Self {
            Self(T::default(), N)
        }
    }

    #[derive(Clear)]
    struct Borrowing<'a>(Cow<'a, str>);

    impl Default for Borrowing<'static> {
        fn default() -> Self {
            Self("a".into())
        }
    }

    #[derive(Clear)]
    #[repr(C, packed)]
    struct Packed(u8, u64);

    impl Default for Packed {
        fn default() -> Self {
            Self(0, 1)
        }
    }

    assert_names(
        &message_of(Unbounded::<String>::acquire),
        &["`1` of", "Unbounded"],
    );
    drop(Bounded::<u8, 0>::acquire());
    assert_names(
        &message_of(Bounded::<u8, 1>::acquire),
        &["`1` of", "Bounded"],
    );
    assert_names(&message_of(Borrowing::fresh), &["`0` of", "Borrowing"]);
    assert_names(&message_of(Packed::fresh), &["`1` of", "Packed"]);
}

#[test]
fn an_enum_must_start_in_its_fresh_variant() {
    #[derive(Clear)]
    enum Mode {
        #[pool(default)]
        Lax(u8),
        Strict,
    }

    #[derive(Clear)]
    struct Parser(Mode);

    let of = |create: fn() -> Mode| message_of(|| PoolBuilder::new(create).build().acquire());
    assert_names(
        &of(|| Mode::Strict),
        &["::Mode`", "`Lax`", "#[pool(default)]"],
    );
    assert_names(&of(|| Mode::Lax(1)), &["`0` of", "::Mode`"]);
    let nested = message_of(|| PoolBuilder::new(|| Parser(Mode::Strict)).build().acquire());
    assert_names(&nested, &["::Mode`", "`0` of", "::Parser`"]);
}

#[test]
fn a_factory_must_agree_with_the_prototype() {
    #[derive(Clear, Default)]
    #[pool(prototype = Self(80, Some(Instant::now())))]
    struct Peer(u16, Option<Instant>);

    // The time differs at each evaluation, so no one value of it is lost. The prototype settles `Default`.
    assert_eq!(PoolBuilder::new(Peer::fresh).build().acquire().0, 80);
    let pool = PoolBuilder::new(|| Peer(443, None)).build();
    assert_names(&message_of(|| pool.acquire()), &["`0` of", "::Peer`"]);
}

#[test]
fn each_attribute_settles_it() {
    #[derive(Poolable)]
    struct Settled(
        #[pool(value = 2)] u8,
        #[pool(default)] u8,
        #[pool(with = Clear::clear)] u8,
        #[pool(skip)] u8,
        u8,
    );

    impl Default for Settled {
        fn default() -> Self {
            Self(1, 1, 1, 1, 0)
        }
    }

    let read = |it: Pooled<Settled>| [it.0, it.1, it.2, it.3];
    assert_eq!(read(Settled::acquire()), [2, 0, 0, 0]);
    assert_eq!(
        read(PoolBuilder::new(Settled::default).build().acquire()),
        [2, 0, 0, 1]
    );
}

#[test]
fn a_type_that_is_not_derived_is_not_checked() {
    assert!(
        PoolBuilder::new(|| vec![1_u8; 9])
            .build()
            .acquire()
            .is_empty()
    );
}

#[test]
fn a_default_that_differs_each_time_is_no_starting_value() {
    static NEXT: AtomicU32 = AtomicU32::new(0);

    #[derive(Clone, Copy, PartialEq)]
    struct Id(u32);

    impl Default for Id {
        fn default() -> Self {
            Self(NEXT.fetch_add(1, Relaxed))
        }
    }

    #[derive(Poolable, Default)]
    struct Entity(Id);

    let (first, second) = (Entity::acquire(), Entity::acquire());
    assert!(first.0 != second.0);
}

#[test]
fn the_default_is_made_once_and_never_dropped() {
    static MADE: AtomicU32 = AtomicU32::new(0);
    static DROPPED: AtomicU32 = AtomicU32::new(0);

    #[derive(Poolable)]
    struct Handle(u32);

    impl Default for Handle {
        fn default() -> Self {
            MADE.fetch_add(1, Relaxed);
            // This must not start the check again.
            Self::fresh()
        }
    }

    impl Drop for Handle {
        fn drop(&mut self) {
            DROPPED.fetch_add(1, Relaxed);
        }
    }

    Handle::pool().prewarm(5);
    assert_eq!((MADE.load(Relaxed), DROPPED.load(Relaxed)), (1, 0));
}

#[test]
#[should_panic(expected = "the field `verify` of")]
fn a_part_with_a_prototype_may_not_wipe_what_an_outer_default_gives_it() {
    #[derive(Clear, Default)]
    #[pool(prototype = Self::default())]
    struct Tls {
        verify: bool,
    }

    #[derive(Poolable)]
    struct Client(Tls);

    impl Default for Client {
        fn default() -> Self {
            Self(Tls { verify: true })
        }
    }

    drop(Client::acquire());
}

#[test]
#[should_panic(expected = "the field `levels` of")]
fn a_hand_written_clear_is_tried_inside_an_array_too() {
    #[derive(Clone, PartialEq)]
    struct Level(u8);

    impl Clear for Level {
        fn clear(&mut self) {
            self.0 = 0;
        }
    }

    #[derive(Clear)]
    struct Mixer {
        levels: [Level; 2],
    }

    drop(
        PoolBuilder::new(|| Mixer {
            levels: [Level(0), Level(9)],
        })
        .build()
        .acquire(),
    );
}

#[test]
fn a_generic_default_is_not_judged_by_a_type_that_the_program_does_not_use() {
    trait Sample {
        const SILENCE: Self;
    }

    impl Sample for u8 {
        const SILENCE: Self = 128;
    }

    impl Sample for i16 {
        const SILENCE: Self = 0;
    }

    #[derive(Poolable)]
    struct Frame<T>(T, [T; 2]);

    impl<T: Sample> Default for Frame<T> {
        fn default() -> Self {
            Self(T::SILENCE, [T::SILENCE, T::SILENCE])
        }
    }

    #[derive(Poolable)]
    struct Wide<T>(Vec<T>);

    impl<T> Default for Wide<T> {
        fn default() -> Self {
            const { assert!(size_of::<T>() >= 4) };
            Self(Vec::new())
        }
    }

    assert_eq!(Frame::<i16>::acquire().0, 0);
    assert!(Wide::<u64>::acquire().0.is_empty());
}
