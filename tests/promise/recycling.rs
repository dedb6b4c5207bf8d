//! After any uses, what a pool hands out equals a value that is written out here by hand.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::{forget, take};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use pool_core::{Clear, Fresh, Pool, PoolBuilder, Poolable, Pooled, ReuseVec};

/// A handle to data that its clones share. It compares by that data.
#[derive(Clone, Debug, Default)]
struct Notes(Arc<Mutex<Vec<u8>>>);

impl Notes {
    fn write(&self, note: u8) {
        self.0.lock().unwrap().push(note);
    }
}

impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        let read = |it: &Self| it.0.lock().unwrap().clone();
        read(self) == read(other)
    }
}

#[derive(Clear, Debug, PartialEq)]
#[pool(clone, prototype = Self::usual())]
struct Settings {
    verify: bool,
    name: String,
    notes: Notes,
    listeners: Vec<Notes>,
    limits: HashMap<u8, String>,
    #[pool(value = 2)]
    retries: u8,
}

impl Settings {
    fn usual() -> Self {
        Self {
            verify: true,
            name: "guest".into(),
            notes: Notes::default(),
            listeners: vec![Notes::default()],
            limits: [(1, "low".into())].into(),
            retries: 2,
        }
    }
}

#[derive(Poolable, Debug, PartialEq)]
#[pool(clone, before_clear = |part| part.text.push('!'))]
struct Part {
    text: String,
    #[pool(init = vec![0; 4].into())]
    pixels: Box<[u8]>,
    settings: Settings,
}

#[derive(Clear, Debug, PartialEq)]
#[pool(clone)]
enum State {
    #[pool(default)]
    Reading(#[pool(init = vec![0; 2].into())] Box<[u8]>),
    Failed(Notes),
}

#[derive(Poolable, Debug, PartialEq)]
#[pool(clone)]
struct Whole<T> {
    plain: (glam::Vec2, String),
    generic: [T; 1],
    cell: RefCell<Vec<u8>>,
    state: State,
    spares: ReuseVec<Part>,
    optional: Option<Pooled<Part>>,
    #[pool(default)]
    guard: Pooled<Part>,
    #[pool(default)]
    notes: Notes,
    #[pool(value = 10)]
    health: u8,
    #[pool(init = vec![0.0; 3], with = |depths| depths.fill(1.0), heap_bytes = |depths| 4 * depths.capacity())]
    depths: Vec<f32>,
    #[pool(capacity = 8, max_capacity = 16)]
    bounded: Vec<u8>,
    #[pool(skip)]
    kept: u8,
}

type Subject = Whole<Part>;

fn new_part() -> Part {
    Part {
        text: String::new(),
        pixels: [0; 4].into(),
        settings: Settings::usual(),
    }
}

fn new_whole(kept: u8) -> Subject {
    Whole {
        plain: (glam::Vec2::ZERO, String::new()),
        generic: [new_part()],
        cell: RefCell::default(),
        state: State::Reading([0; 2].into()),
        spares: ReuseVec::new(),
        optional: None,
        guard: Pool::new().attach(new_part()),
        notes: Notes::default(),
        health: 10,
        depths: vec![1.0; 3],
        bounded: Vec::new(),
        kept,
    }
}

/// `escaped` collects handles that outlive their use, and are written to afterwards.
fn use_part(part: &mut Part, random: &mut Rng, escaped: &mut Vec<Notes>) {
    let (number, settings) = (random.u8(..9), &mut part.settings);
    match random.u8(..11) {
        0 => part.text.push('x'),
        1 => part.pixels.fill(number),
        2 => part.pixels = vec![number; number.into()].into(),
        3 => (settings.verify, settings.retries) = (false, number),
        4 => drop(take(&mut settings.name)),
        5 => settings.notes.write(number),
        6 => settings.listeners.iter().for_each(|it| it.write(number)),
        7 => settings
            .listeners
            .resize(number.into(), settings.notes.clone()),
        8 => escaped.extend(settings.listeners.iter().chain([&settings.notes]).cloned()),
        9 => drop(settings.limits.insert(number, "high".into())),
        _ => settings.limits.clear(),
    }
}

fn use_whole(whole: &mut Subject, random: &mut Rng, escaped: &mut Vec<Notes>) {
    let number = random.u8(..40);
    match random.u8(..16) {
        0 => whole.plain = (glam::Vec2::ONE, "x".into()),
        1 | 2 => use_part(&mut whole.generic[0], random, escaped),
        3 => whole.cell.get_mut().push(number),
        4 => whole.state = State::Reading(vec![number; number.into()].into()),
        5 => whole.state = State::Failed(whole.notes.clone()),
        6 | 7 => {
            let spare = whole.spares.push_fresh();
            assert_eq!(*spare, new_part());
            (0..3).for_each(|_| use_part(spare, random, escaped));
        }
        8 => whole.spares.truncate(number.into()),
        9 => whole.optional = Some(whole.guard.clone()),
        10 => use_part(&mut whole.guard, random, escaped),
        11 => whole.notes.write(number),
        12 => (whole.health, whole.kept) = (number, number),
        13 => whole.depths.fill(0.5),
        14 => drop(take(&mut whole.bounded)),
        _ => whole.bounded.extend(0..number),
    }
}

#[test]
fn a_recycled_object_equals_a_new_one() {
    let pools = [Subject::pool(), &PoolBuilder::new(Subject::fresh).build()];
    for seed in 0..300 {
        let (random, escaped) = (&mut Rng::with_seed(seed), &mut Vec::new());
        let mut held: Vec<Pooled<Subject>> = Vec::new();
        for _ in 0..12 {
            // Only their old objects may see this.
            let mut whole = pools[random.usize(..2)].acquire();
            escaped.iter().for_each(|handle: &Notes| handle.write(0));
            assert_eq!(*whole, new_whole(whole.kept), "seed {seed}");
            assert!((8..=16).contains(&whole.bounded.capacity()), "seed {seed}");

            if let Some(model) = held.last().filter(|_| random.bool()) {
                whole.clone_from(model);
                assert_eq!(whole, *model, "seed {seed}");
            }
            whole.spares.clear();
            (0..random.u8(..30)).for_each(|_| use_whole(&mut whole, random, escaped));
            match random.u8(..10) {
                0 => forget(whole.cell.borrow()),
                1 => drop(take(&mut whole.depths)),
                2..6 => held.push(whole),
                _ => held.clear(),
            }
        }
    }
    for stats in pools.map(Pool::stats) {
        assert!(stats.hit_rate() > Some(0.8), "{stats:?}");
    }
}
