//! Each row of the field table.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroU8;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use pool_core::{Capacity, Clear, Fresh};
use support::allocations;

/// Whether a concrete type implements `Fresh`: an inherent constant hides a trait's if it applies.
macro_rules! is_fresh {
    ($ty:ty) => {{
        struct Check<T: ?Sized>(std::marker::PhantomData<T>);
        #[allow(dead_code, reason = "one of the two constants is used")]
        trait Otherwise {
            const ANSWER: bool = false;
        }
        impl<T: ?Sized> Otherwise for Check<T> {}
        #[allow(dead_code, reason = "one of the two constants is used")]
        impl<T: Fresh> Check<T> {
            const ANSWER: bool = true;
        }
        std::hint::black_box(Check::<$ty>::ANSWER)
    }};
}

#[test]
fn a_field_with_the_traits_is_cleared_in_place() {
    #[derive(Clear)]
    struct Request {
        id: u64,
        body: Vec<u8>,
        user: Option<Arc<str>>,
    }

    let user = Arc::<str>::from("ada");
    let mut request = Request {
        id: 7,
        body: vec![1; 100],
        user: Some(user.clone()),
    };
    let buffer = request.body.as_ptr();
    request.clear();
    assert_eq!(
        (request.id, request.body.len(), request.body.as_ptr()),
        (0, 0, buffer)
    );
    assert_eq!(Arc::strong_count(&user), 1);
}

#[test]
fn a_copy_and_default_field_needs_no_attribute() {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    enum Team {
        Red,
        #[default]
        Neutral,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct EntityId(u32);

    impl Default for EntityId {
        fn default() -> Self {
            Self(u32::MAX)
        }
    }

    #[derive(Clear, Debug, PartialEq)]
    struct Unit(
        glam::Vec3,
        glam::Quat,
        [glam::Vec2; 2],
        Team,
        EntityId,
        &'static str,
    );

    let expected = Unit(
        glam::Vec3::ZERO,
        glam::Quat::IDENTITY,
        [glam::Vec2::ZERO; 2],
        Team::Neutral,
        EntityId(u32::MAX),
        "",
    );
    let mut unit = Unit(
        glam::Vec3::ONE,
        glam::Quat::from_rotation_x(1.0),
        [glam::Vec2::ONE; 2],
        Team::Red,
        EntityId(1),
        "scout",
    );
    unit.clear();
    assert_eq!(unit, expected);
    assert_eq!(Unit::fresh(), expected);
}

#[test]
fn clear_and_fresh_win_over_copy_and_default() {
    #[derive(Clear, Clone, Copy, Default)]
    struct Health(#[pool(value = 100)] u8);

    #[derive(Clear)]
    struct Player(Health);

    assert_eq!(Player::fresh().0.0, 100);
    let mut player = Player(Health(3));
    player.clear();
    assert_eq!(player.0.0, 100);
}

#[test]
fn a_plain_type_with_only_clear_is_created_by_default_and_reset_by_clear() {
    #[derive(Clone, Copy, Default)]
    struct Generation(u32);

    impl Clear for Generation {
        fn clear(&mut self) {
            self.0 += 1;
        }
    }

    #[derive(Clear)]
    struct Slot(Generation);

    let mut slot = Slot::fresh();
    assert_eq!(slot.0.0, 0);
    slot.clear();
    assert_eq!(slot.0.0, 1);
}

#[test]
fn default_replaces_the_field() {
    #[derive(Clear)]
    struct Job(#[pool(default)] Arc<u8>, #[pool(default)] Vec<u8>);

    let shared = Arc::new(9);
    let mut job = Job(shared.clone(), vec![1; 100]);
    job.clear();
    assert_eq!(
        (*job.0, job.1.capacity(), Arc::strong_count(&shared)),
        (0, 0, 1)
    );
    assert_eq!(*Job::fresh().0, 0);
}

#[test]
fn value_is_evaluated_at_creation_and_at_each_reset() {
    static NEXT: AtomicU32 = AtomicU32::new(1);

    #[derive(Clear)]
    struct Ticket {
        #[pool(value = NEXT.fetch_add(1, Relaxed))]
        serial: u32,
        #[pool(value = match NEXT.load(Relaxed) { 0 => 0, _ => 20 } + 1)]
        statement_like: u8,
        #[pool(value = HashMap::<u8, u8>::from([(1, 2)]))]
        with_commas: HashMap<u8, u8>,
        #[pool(value = &[1, 2])]
        coerced: &'static [u8],
    }

    let mut ticket = Ticket::fresh();
    assert_eq!(ticket.serial, 1);
    ticket.with_commas.clear();
    ticket.clear();
    assert_eq!((ticket.serial, ticket.statement_like), (2, 21));
    assert_eq!((ticket.with_commas[&1], ticket.coerced), (2, &[1, 2][..]));
}

#[test]
fn with_takes_a_path_or_a_closure() {
    fn blank(bytes: &mut [u8]) {
        bytes.fill(b' ');
    }

    #[derive(Clear)]
    struct Line {
        #[pool(init = b"abc".to_vec(), with = blank)]
        cells: Vec<u8>,
        #[pool(with = |uses| *uses += 1)]
        uses: u32,
    }

    let mut line = Line::fresh();
    assert_eq!((&line.cells[..], line.uses), (&b"abc"[..], 0));
    line.clear();
    assert_eq!((&line.cells[..], line.uses), (&b"   "[..], 1));
}

#[test]
fn skip_leaves_the_field_alone() {
    #[derive(Clear)]
    struct Worker {
        #[pool(skip)]
        served: u32,
        #[pool(skip, init = NonZeroU8::MAX)]
        lane: NonZeroU8,
    }

    let mut worker = Worker::fresh();
    assert_eq!((worker.served, worker.lane), (0, NonZeroU8::MAX));
    (worker.served, worker.lane) = (5, NonZeroU8::MIN);
    worker.clear();
    assert_eq!((worker.served, worker.lane), (5, NonZeroU8::MIN));
}

#[test]
fn init_alone_is_followed_by_clear() {
    #[derive(Clear)]
    struct Tile(#[pool(init = vec![0; 16].into_boxed_slice())] Box<[u8]>);

    let mut tile = Tile::fresh();
    tile.0.fill(9);
    tile.clear();
    assert_eq!(*tile.0, [0; 16]);
}

#[test]
fn capacity_is_reserved_once() {
    const SLOTS: usize = 50;

    #[derive(Clear)]
    struct Frame {
        #[pool(capacity = 2 * SLOTS)]
        points: Vec<u32>,
        #[pool(capacity = SLOTS)]
        index: HashMap<u32, u32>,
        #[pool(init = vec![1, 2], skip, capacity = 10)]
        seeded: Vec<u8>,
        #[pool(capacity = 7)]
        locked: Mutex<String>,
    }

    let mut frame = Frame::fresh();
    assert_eq!(
        (frame.points.capacity(), frame.seeded.capacity()),
        (100, 10)
    );
    assert_eq!(frame.locked.get_mut().unwrap().capacity(), 7);
    let allocated = allocations::during(|| {
        frame.points.extend(0..100);
        frame.index.extend((0..50).map(|key| (key, key)));
        frame.clear();
    });
    assert_eq!(allocated, 0);
}

#[test]
fn a_reset_restores_the_room_that_capacity_gave() {
    #[derive(Clear, Default)]
    struct Own(Vec<u8>);

    impl Capacity for Own {
        fn grow_to(&mut self, capacity: usize) {
            self.0.grow_to(capacity);
        }

        fn shrink_to(&mut self, _: usize) {}
    }

    #[derive(Clear)]
    struct Packet<T> {
        #[pool(capacity = 1500)]
        taken: Vec<T>,
        #[pool(capacity = 100, max_capacity = 200)]
        shrunk: String,
        #[pool(capacity = 30)]
        own: Own,
        #[pool(skip, capacity = 10)]
        skipped: Vec<u8>,
    }

    let mut packet = Packet::<u8>::fresh();
    (packet.taken, packet.shrunk, packet.own, packet.skipped) =
        (Vec::new(), "a".into(), Own::default(), Vec::new());
    packet.clear();
    assert_eq!(
        [
            packet.taken.capacity(),
            packet.shrunk.capacity(),
            packet.own.0.capacity(),
            packet.skipped.capacity()
        ],
        [1500, 100, 30, 0]
    );
}

#[test]
fn max_capacity_shrinks_only_what_is_over() {
    #[derive(Clear)]
    struct Reply {
        #[pool(max_capacity = 64)]
        body: Vec<u8>,
        #[pool(with = |text| text.truncate(2), max_capacity = 8)]
        text: String,
        #[pool(max_capacity = 0)]
        nothing: Vec<u8>,
        #[pool(max_capacity = usize::MAX)]
        everything: Vec<u8>,
    }

    let mut reply = Reply::fresh();
    assert_eq!(reply.body.capacity(), 0);
    reply.body = vec![1; 64];
    assert_eq!(allocations::during(|| reply.clear()), 0);
    assert_eq!(reply.body.capacity(), 64);

    reply.text = "x".repeat(100);
    (reply.body, reply.nothing, reply.everything) = (vec![1; 65], vec![1; 65], vec![1; 65]);
    reply.clear();
    assert_eq!((reply.body.len(), reply.body.capacity()), (0, 64));
    assert_eq!((&*reply.text, reply.text.capacity()), ("xx", 8));
    assert_eq!(
        (reply.nothing.capacity(), reply.everything.capacity()),
        (0, 65)
    );
}

#[test]
fn a_user_type_can_have_a_capacity() {
    #[derive(Clear)]
    struct Recorder(Vec<(&'static str, usize)>);

    impl Capacity for Recorder {
        fn grow_to(&mut self, capacity: usize) {
            self.0.push(("grow", capacity));
        }

        fn shrink_to(&mut self, capacity: usize) {
            self.0.push(("shrink", capacity));
        }
    }

    #[derive(Clear)]
    struct Holder(#[pool(capacity = 3, max_capacity = 5)] Recorder);

    let mut holder = Holder::fresh();
    assert_eq!(holder.0.0, [("grow", 3)]);
    holder.clear();
    assert_eq!(holder.0.0, [("shrink", 5)]);
}

#[test]
fn before_clear_runs_first_and_then_fields_in_declaration_order() {
    thread_local!(static STEPS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

    fn note(step: &mut u8) {
        STEPS.with_borrow_mut(|steps| steps.push(*step));
    }

    #[derive(Clear)]
    #[pool(before_clear = |inner| note(&mut inner.0))]
    struct Inner(u8);

    #[derive(Clear)]
    #[pool(before_clear = Self::flush)]
    struct Outer {
        #[pool(with = note)]
        z: u8,
        nested: Inner,
        #[pool(with = note)]
        a: u8,
        pending: u8,
    }

    impl Outer {
        fn flush(&mut self) {
            note(&mut self.pending);
        }
    }

    assert_eq!((Outer::fresh().z, STEPS.take()), (0, Vec::new()));
    let mut outer = Outer {
        pending: 1,
        z: 2,
        nested: Inner(3),
        a: 4,
    };
    outer.clear();
    assert_eq!(STEPS.take(), [1, 2, 3, 4]);
    assert_eq!((outer.pending, outer.nested.0), (0, 0));
}

#[test]
fn options_may_be_split_empty_or_end_in_a_comma() {
    #[derive(Clear)]
    #[pool()]
    struct Buffer(
        #[pool(capacity = 4)]
        #[cfg_attr(test, pool(max_capacity = 8))]
        Vec<u8>,
    );

    let mut buffer = Buffer::fresh();
    assert_eq!(buffer.0.capacity(), 4);
    buffer.0.reserve(100);
    buffer.clear();
    assert_eq!(buffer.0.capacity(), 8);
}

#[test]
fn derive_clear_gives_fresh_only_where_every_field_can_be_created() {
    #[derive(Clear)]
    struct Skipped(#[pool(skip)] NonZeroU8, u8);

    #[derive(Clear)]
    struct OnlyClear(Box<[u8]>, glam::Vec3);

    #[derive(Clear)]
    struct Nested(OnlyClear);

    #[derive(Clear)]
    struct Rescued(#[pool(init = OnlyClear(Box::new([0; 2]), glam::Vec3::ZERO))] OnlyClear);

    #[derive(Clear)]
    struct Generic<T>(T);

    assert!(!is_fresh!(Skipped) && !is_fresh!(OnlyClear) && !is_fresh!(Nested));
    assert!(!is_fresh!(Generic<Nested>));
    assert!(is_fresh!(Rescued) && is_fresh!(Generic<Rescued>));

    let mut skipped = Skipped(NonZeroU8::MAX, 1);
    let mut nested = Nested(OnlyClear(Box::new([1, 2]), glam::Vec3::ONE));
    skipped.clear();
    nested.clear();
    assert_eq!((skipped.0, skipped.1), (NonZeroU8::MAX, 0));
    assert_eq!((&*nested.0.0, nested.0.1), (&[0, 0][..], glam::Vec3::ZERO));
}
