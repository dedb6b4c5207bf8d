//! Kinds of traffic that make a pool hoard memory, each written once for a pool and for no pool. No input repeats.

use std::collections::{HashMap, VecDeque};
use std::ops::DerefMut;

use fastrand::Rng;
use pool_core::{Clear, Poolable, ReuseVec};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
static TEXT: [u8; 32 * KIB] = [b'x'; 32 * KIB];

/// One kind of traffic.
pub struct Workload<T> {
    /// For messages and tables.
    pub name: &'static str,
    /// How many objects are in use at once.
    pub in_flight: usize,
    /// How many uses show its behaviour.
    pub uses: usize,
    /// One use, given its number.
    pub fill: fn(&mut T, &mut Rng, usize),
}

impl<T> Workload<T> {
    /// Returns a function that does the next use each time that it is called.
    pub fn steps<G: DerefMut<Target = T>, A: Fn() -> G>(
        &self,
        acquire: A,
    ) -> impl FnMut() + use<T, G, A> {
        let (fill, in_flight, uses) = (self.fill, self.in_flight, self.uses);
        let (mut random, mut number) = (Rng::with_seed(1), 0);
        let mut under_way = VecDeque::with_capacity(in_flight);
        move || {
            if under_way.len() == in_flight {
                under_way.pop_front();
            }
            let mut object = acquire();
            fill(&mut object, &mut random, number % uses);
            under_way.push_back(std::hint::black_box(object));
            number += 1;
        }
    }
}

/// An object of no pool, with no box around it.
pub struct Inline<T>(pub T);

impl<T> std::ops::Deref for Inline<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Inline<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// The bytes that a request needs, given its number among [`REQUESTS`].
pub type Size = fn(&mut Rng, usize) -> usize;

/// How many requests a row of [`MIXED_SIZES`] has.
pub const REQUESTS: usize = 200_000;

fn share_of(random: &mut Rng, percent: u8, large: usize, small: usize) -> usize {
    if random.u8(..100) < percent {
        large
    } else {
        small
    }
}

fn doublings(number: usize) -> f64 {
    (8.0 * number as f64 / REQUESTS as f64).exp2()
}

/// Each with its name, and the number in flight.
pub const MIXED_SIZES: [(&str, usize, Size); 8] = [
    ("mixed buffers", 256, |random, _| {
        let most = match random.u32(..1000) {
            0 => 4 * MIB,
            1..10 => MIB,
            10..100 => 64 * KIB,
            _ => 4 * KIB,
        };
        random.usize(1..=most)
    }),
    ("1% need 1 MiB", 256, |random, _| {
        share_of(random, 1, MIB, 8 * KIB)
    }),
    ("half need 1 MiB", 16, |random, _| {
        share_of(random, 50, MIB, 16)
    }),
    ("phases", 256, |_, number| [KIB, MIB][number / 20_000 % 2]),
    ("a heavy tail", 256, |random, _| {
        (2048.0 / (1.0 - random.f64()).max(1e-4)) as usize
    }),
    ("rising", 256, |random, number| {
        random.usize(1..(4096.0 * doublings(number)) as usize)
    }),
    ("falling", 256, |random, number| {
        random.usize(1..(MIB as f64 / doublings(number)) as usize)
    }),
    ("15% need 1 MiB", 256, |random, _| {
        share_of(random, 15, MIB, KIB)
    }),
];

fn text(len: usize) -> &'static str {
    const ALL: &str = match std::str::from_utf8(&TEXT) {
        Ok(all) => all,
        Err(_) => unreachable!(),
    };
    &ALL[..len]
}

/// 100 strings, of which one is long.
pub const ONE_LONG_STRING: Workload<ReuseVec<String>> = Workload {
    name: "one long string",
    in_flight: 4,
    uses: 3000,
    fill: |strings, random, _| {
        let long = random.usize(..100);
        for at in 0..100 {
            let len = if at == long {
                32 * KIB
            } else {
                random.usize(5..30)
            };
            strings.push_fresh().push_str(text(len));
        }
    },
};

/// 480 lists, whose lengths have a heavy tail.
pub const UNEVEN_LISTS: Workload<ReuseVec<Vec<u32>>> = Workload {
    name: "uneven lists",
    in_flight: 1,
    uses: 2000,
    fill: |lists, random, _| {
        for _ in 0..480 {
            lists
                .push_fresh()
                .resize(20_000 / random.usize(1..=480).pow(2).min(4000), 7);
        }
    },
};

/// 2,000 strings, in anything from one group to 2,000.
pub const REGROUPED: Workload<ReuseVec<ReuseVec<String>>> = Workload {
    name: "changing groups",
    in_flight: 1,
    uses: 600,
    fill: |groups, random, _| {
        let count = 2000_f64.powf(random.f64()) as usize;
        for _ in 0..count {
            let group = groups.push_fresh();
            (0..2000 / count).for_each(|_| group.push_fresh().push_str(text(random.usize(20..40))));
        }
    },
};

/// A node of [`RANDOM_TREES`].
#[derive(Poolable, Default)]
pub struct Tree {
    /// Its subtrees.
    pub children: ReuseVec<Tree>,
}

/// 200 nodes.
pub const RANDOM_TREES: Workload<Tree> = Workload {
    name: "random trees",
    in_flight: 1,
    uses: 5000,
    fill: |root, random, _| grow(root, 199, random),
};

fn grow(node: &mut Tree, mut descendants: usize, random: &mut Rng) {
    while descendants > 0 {
        let below = random.usize(..descendants);
        grow(node.children.push_fresh(), below, random);
        descendants -= below + 1;
    }
}

/// 1% need 12 KiB.
pub const MANY_SMALL: Workload<Vec<u8>> = Workload {
    name: "100,000 small objects",
    in_flight: 100_000,
    uses: 3_000_000,
    fill: |buffer, random, _| buffer.extend_from_slice(&TEXT[..share_of(random, 1, 12 * KIB, 64)]),
};

/// An element of [`EVEN_BATCHES`].
#[derive(Clear)]
pub struct Record {
    name: String,
    pairs: ReuseVec<(String, String)>,
}

/// Counts and lengths vary by three or four times.
pub const EVEN_BATCHES: Workload<ReuseVec<Record>> = Workload {
    name: "even batches",
    in_flight: 2,
    uses: 2000,
    fill: |batch, random, _| {
        for _ in 0..random.usize(40..120) {
            let record = batch.push_fresh();
            record.name.push_str(text(random.usize(10..40)));
            for _ in 0..random.usize(4..12) {
                let (key, value) = record.pairs.push_fresh();
                key.push_str(text(random.usize(8..24)));
                value.push_str(text(random.usize(10..40)));
            }
        }
    },
};

/// About 256 KiB, which is emptied before the release.
pub const STEADY_SCRATCH: Workload<Vec<u8>> = Workload {
    name: "steady scratch",
    in_flight: 4,
    uses: 5000,
    fill: |scratch, random, _| {
        scratch.resize(random.usize(200 * KIB..300 * KIB), 1);
        std::hint::black_box(&mut *scratch).clear();
    },
};

/// A few entries, and a million in one use of 100,000.
pub const TABLE_OUTLIER: Workload<HashMap<u32, u32>> = Workload {
    name: "an outlier in a hash table",
    in_flight: 1,
    uses: 100_000,
    fill: |table, random, number| {
        let count = if number == 10 { 1_000_000 } else { 8 };
        table.extend((0..count).map(|_| (random.u32(..), 0)));
    },
};
