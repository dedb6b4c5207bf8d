//! The working tree against an earlier commit. Start it with `run`.

#![allow(dead_code, reason = "it uses a part of the common code")]
#![allow(
    clippy::duplicate_mod,
    reason = "the common code is built against both versions"
)]

#[path = "../common"]
mod common {
    pub mod paired;
}

use std::hint::black_box;
use std::thread;
use std::time::Duration;

use common::paired::{compare, seed};

macro_rules! version {
    ($module:ident, $library:ident) => {
        #[path = "../common"]
        mod $module {
            use ::$library as pool_core;

            pub mod contenders;
            pub mod objects;
            pub mod patterns;
            pub mod source;
        }
    };
}

version!(before, earlier);
version!(after, pool_core);

/// Races the two versions. `$contender` is compiled once for each, with that version's items in scope.
macro_rules! versus {
    ($title:literal, $millis:literal, |$name:ident, $pool:ident, $scope:ident| $contender:expr) => {
        compare(concat!("baseline, ", $title), Duration::from_millis($millis), |rounds| {
            let pools = (earlier::Pool::new(), pool_core::Pool::new());
            thread::scope(|$scope| {
                rounds.race([
                    versus!(@ before, earlier, $name = "earlier", $pool = pools.0, $contender),
                    versus!(@ after, pool_core, $name = "now", $pool = pools.1, $contender),
                ]);
            });
        });
    };
    (@ $module:ident, $library:ident, $name:ident = $label:literal, $pool:ident = $own:expr, $contender:expr) => {{
        #[allow(unused_imports)]
        use {
            $crate::common::paired::Contender,
            $library::{Pool, Poolable, Pooled},
            $module::{contenders::Pattern::*, objects::*, patterns::*, source::*},
        };
        let ($name, $pool): (_, &Pool<Bullet>) = ($label, &$own);
        $contender
    }};
}

fn main() {
    // An object's place in its cache line can change its time by half, so each setup shifts the heap by another 16 bytes.
    // The block is large, as a small one could come from a free list and shift nothing.
    let _shift = black_box(vec![1_u8; 2048 + 16 * seed() as usize]);
    versus!("one at a time", 1, |name, _pool, _scope| {
        OneAtATime.with(name, guarded(Bullet::acquire))
    });
    versus!("bursts of 1,000", 1, |name, _pool, _scope| {
        Bursts(BURST).with(name, guarded(Bullet::acquire))
    });
    versus!("random order", 1, |name, _pool, _scope| {
        RandomOrder(LIVE).with(name, guarded(Bullet::acquire))
    });
    versus!("own pool, one at a time", 1, |name, pool, _scope| {
        OneAtATime.with(name, guarded(|| pool.acquire()))
    });
    versus!("own pool, bursts of 1,000", 1, |name, pool, _scope| Bursts(
        BURST
    )
    .with(name, guarded(|| pool.acquire())));
    versus!("two pools", 1, |name, pool, _scope| {
        let (pools, mut random) = ([pool.clone(), Pool::new()], 1);
        Contender::new(name, BURST, move || {
            random = in_random_turn(&pools, Pool::acquire, random);
        })
    });
    versus!("one request", 1, |name, _pool, _scope| {
        OneAtATime.with(name, guarded(Request::acquire))
    });
    versus!("two threads", 20, |name, pool, scope| {
        let run = on_threads(scope, guarded(|| pool.acquire()), 2, BURST);
        Contender::timing_itself(name, BURST, run)
    });
    versus!("hand-off", 20, |name, pool, _scope| {
        let produce = || guarded(|| pool.acquire()).filled(1);
        Contender::timing_itself(name, BURST, move |rounds| {
            let consume = |bullet: Pooled<Bullet>| _ = black_box(bullet.serial());
            hand_off(|_| produce(), consume, rounds * BURST as u64)
        })
    });
}
