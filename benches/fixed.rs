//! `FixedPool` beside what a real-time programmer would use in its place. All three run the same reset.

mod common;

use std::hint::{black_box, spin_loop};
use std::time::Duration;

use crossbeam_queue::ArrayQueue;
use heapless::pool::object::ObjectBlock;
use pool_core::{Clear, FixedPool};

use common::contenders::Pattern;
use common::objects::{Bullet, Object};
use common::paired::{Contender, compare};
use common::patterns::{BURST, hand_off};
use common::source::{Calls, Source, guarded, reset_by_hand};

mod pools {
    heapless::object_pool!(Few: super::Bullet);
    heapless::object_pool!(Many: super::Bullet);
}

const FEW: usize = 64;
const MANY: usize = 65_536;

/// Waits while the other thread of a hand-off has all the objects.
#[inline(always)]
fn until_some<G>(attempt: impl Fn() -> Option<G>) -> G {
    loop {
        match attempt() {
            Some(guard) => return guard,
            None => spin_loop(),
        }
    }
}

fn handed_over<'a, S: Source<Guard: Send> + Copy + Send + Sync + 'a>(
    name: &'static str,
    source: S,
) -> Contender<'a> {
    let consume = move |guard: S::Guard| {
        black_box(guard.serial());
        { source }.release(guard);
    };
    Contender::timing_itself(name, BURST, move |rounds| {
        hand_off(
            |serial| { source }.filled(serial),
            consume,
            rounds * BURST as u64,
        )
    })
}

/// `$contender` is given a name and a source.
macro_rules! versus {
    ($title:literal, $millis:literal, $count:ident, $heapless:ident, $contender:expr) => {
        compare($title, Duration::from_millis($millis), |rounds| {
            let (ours, queue) = (
                FixedPool::<Bullet, $count>::shared(),
                ArrayQueue::new($count),
            );
            ours.prewarm();
            (0..$count).for_each(|_| _ = queue.push(Box::<Bullet>::default()));
            let blocks = Vec::from_iter((0..$count).map(|_| ObjectBlock::new(Bullet::default())));
            blocks
                .leak()
                .iter_mut()
                .for_each(|block| pools::$heapless.manage(block));
            let put_back = |mut bullet: Box<Bullet>| {
                Bullet::clear(&mut bullet);
                assert!(queue.push(bullet).is_ok());
            };
            rounds.race([
                $contender(
                    "`FixedPool`",
                    guarded(|| until_some(|| ours.try_acquire().ok())),
                ),
                $contender(
                    "`ArrayQueue` of boxes",
                    Calls(|| until_some(|| queue.pop()), put_back),
                ),
                $contender(
                    "heapless",
                    reset_by_hand(|| until_some(|| pools::$heapless.request())),
                ),
            ]);
        })
    };
}

fn main() {
    versus!("64, one at a time", 1, FEW, Few, |name, source| {
        Pattern::OneAtATime.with(name, source)
    });
    versus!("64, in bursts", 1, FEW, Few, |name, source| {
        Pattern::Bursts(FEW).with(name, source)
    });
    versus!("64, handed to another thread", 10, FEW, Few, handed_over);
    versus!("65,536, all but 6 in use", 2, MANY, Many, |name, source| {
        Pattern::RandomOrder(MANY - 6).with(name, source)
    });
}
