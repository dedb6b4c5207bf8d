//! The patterns of use.

use std::hint::spin_loop;
use std::ops::DerefMut;
use std::sync::{Arc, Barrier, mpsc};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::objects::Object;
use super::source::{Source, guarded};

/// The objects in a burst, and in an iteration of most workloads.
pub const BURST: usize = 1000;
/// The objects that stay alive while they are replaced in random order.
pub const LIVE: usize = 2048;
const RING_SLOTS: usize = 256;

#[inline(never)]
pub fn one_at_a_time(source: &mut impl Source) {
    for serial in 0..BURST as u32 {
        let guard = source.filled(serial);
        source.release(guard);
    }
}

#[inline(never)]
pub fn burst<S: Source>(source: &mut S, held: &mut Vec<S::Guard>, size: usize) {
    for serial in 0..size as u32 {
        held.push(source.filled(serial));
    }
    for guard in held.drain(..) {
        source.release(guard);
    }
}

/// A linear congruential generator, whose high bits choose a number below `count`.
#[inline(always)]
pub fn choose(random: &mut u32, count: usize) -> usize {
    *random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    ((u64::from(*random) * count as u64) >> 32) as usize
}

/// One object at a time, each from a random pool. Returns the generator's next state.
#[inline(never)]
pub fn in_random_turn<'a, P, G: DerefMut<Target: Object>>(
    pools: &'a [P],
    acquire: impl Fn(&'a P) -> G,
    mut random: u32,
) -> u32 {
    for serial in 0..BURST as u32 {
        let pool = &pools[choose(&mut random, pools.len())];
        drop(guarded(|| acquire(pool)).filled(serial));
    }
    random
}

/// Live objects, which are replaced in an order that is the same for every contender.
pub struct Population<G> {
    live: Vec<G>,
    random: u32,
}

impl<G> Population<G> {
    pub fn new(source: &mut impl Source<Guard = G>, size: usize) -> Self {
        Self {
            live: (0..size as u32)
                .map(|serial| source.filled(serial))
                .collect(),
            random: 1,
        }
    }

    #[inline(never)]
    pub fn replace(&mut self, source: &mut impl Source<Guard = G>) {
        let (live, mut random) = (&mut self.live[..], self.random);
        for serial in 0..BURST as u32 {
            let place = choose(&mut random, live.len());
            let replaced = std::mem::replace(&mut live[place], source.filled(serial));
            source.release(replaced);
        }
        self.random = random;
    }
}

/// Starts threads that live through all measurements, as a program's workers do. The result has each of them do a
/// number of bursts of `size`, and gives the wall time. The threads end when it is dropped.
pub fn on_threads<'scope, S: Source + Copy + Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    mut source: S,
    threads: usize,
    size: usize,
) -> impl Fn(u64) -> Duration + use<S> {
    let (start, (report, reports)) = (Arc::new(Barrier::new(threads)), mpsc::channel());
    let spawn = |_| {
        let (order, orders) = mpsc::channel::<u64>();
        let (start, report) = (start.clone(), report.clone());
        scope.spawn(move || {
            let mut held = Vec::with_capacity(size);
            for bursts in orders {
                start.wait();
                let began = Instant::now();
                (0..bursts).for_each(|_| burst(&mut source, &mut held, size));
                report.send((began, Instant::now())).unwrap();
            }
        });
        order
    };
    let workers: Vec<_> = (0..threads).map(spawn).collect();
    move |bursts| {
        workers.iter().for_each(|to| to.send(bursts).unwrap());
        let spans = reports.iter().take(threads);
        let (began, ended) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap();
        ended - began
    }
}

/// The time to pass `count` objects to another thread, through a ring that both spin on.
pub fn hand_off<M: Send>(
    produce: impl Fn(u32) -> M,
    consume: impl Fn(M) + Send,
    count: u64,
) -> Duration {
    let (mut sender, mut receiver) = rtrb::RingBuffer::new(RING_SLOTS);
    let start = &Barrier::new(2);
    thread::scope(|scope| {
        let consumer = scope.spawn(move || {
            start.wait();
            for _ in 0..count {
                loop {
                    match receiver.pop() {
                        Ok(message) => break consume(message),
                        Err(_) => spin_loop(),
                    }
                }
            }
            Instant::now()
        });
        start.wait();
        let began = Instant::now();
        for serial in 0..count {
            let message = produce(serial as u32);
            while sender.is_full() {
                spin_loop();
            }
            assert!(sender.push(message).is_ok());
        }
        consumer.join().unwrap() - began
    })
}
