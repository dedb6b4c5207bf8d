//! A queue of `dyn Event` that allocates nothing: each event type has its pool, and the queue holds mapped guards.
//!
//! `cargo run --release --example events`
//!
//! In a project of your own, it needs `pool-core` and `fastrand`.

use std::collections::VecDeque;
use std::fmt::Write;

use fastrand::Rng;
use pool_core::{MappedPooled, Poolable, Pooled, registry};

const FRAMES: u32 = 10_000;
const EVENTS_PER_FRAME: usize = 100;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct World {
    pub(crate) damage_taken: [u64; 8],
    pub(crate) chat_bytes: usize,
}

trait Event {
    fn apply(&self, world: &mut World);
}

#[derive(Poolable)]
struct Explosion {
    #[pool(value = 25)]
    damage: u64,
    #[pool(capacity = 8)]
    victims: Vec<usize>,
}

impl Event for Explosion {
    fn apply(&self, world: &mut World) {
        for &victim in &self.victims {
            world.damage_taken[victim] += self.damage;
        }
    }
}

#[derive(Poolable)]
struct Chat {
    #[pool(capacity = 64)]
    text: String,
}

impl Event for Chat {
    fn apply(&self, world: &mut World) {
        world.chat_bytes += self.text.len();
    }
}

pub(crate) struct Events(VecDeque<MappedPooled<dyn Event>>);

impl Events {
    /// Makes enough events for any frame.
    pub(crate) fn prewarmed() -> Self {
        Explosion::pool().prewarm(EVENTS_PER_FRAME);
        Chat::pool().prewarm(EVENTS_PER_FRAME);
        Self(VecDeque::with_capacity(EVENTS_PER_FRAME))
    }

    fn raise<E: Event + Poolable>(&mut self, event: Pooled<E>) {
        // The guard forgets the type, and still returns the event to the right pool.
        self.0
            .push_back(Pooled::map(event, |event| event as &mut dyn Event));
    }

    pub(crate) fn run_frame(&mut self, world: &mut World, random: &mut Rng) {
        for _ in 0..EVENTS_PER_FRAME {
            if random.bool() {
                let mut explosion = Explosion::acquire();
                explosion.victims.extend(0..random.usize(1..=8));
                self.raise(explosion);
            } else {
                let mut chat = Chat::acquire();
                write!(chat.text, "meet me at gate {}", random.u8(..10))
                    .expect("a string takes any text");
                self.raise(chat);
            }
        }
        for event in self.0.drain(..) {
            event.apply(world);
        }
    }
}

fn main() {
    let (mut events, mut world, mut random) =
        (Events::prewarmed(), World::default(), Rng::with_seed(7));
    for _ in 0..FRAMES {
        events.run_frame(&mut world, &mut random);
    }
    println!("{world:?}\n\n{}", registry::report());
}
