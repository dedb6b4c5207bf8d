//! Requests of mixed sizes, and what serving them costs in memory.

use std::collections::VecDeque;

use fastrand::Rng;
use pool_core::Pool;

use crate::allocations::{during, live_bytes};
use crate::workloads::MIXED_SIZES;

/// Requests that are served in order.
#[derive(Clone, Copy)]
pub struct Traffic {
    /// How many are under way at once.
    pub in_flight: usize,
    /// The bytes that a request needs, given its number.
    pub size: fn(&mut Rng, usize) -> usize,
}

/// Mostly small requests, and a rare huge one. In a pool that never trims, every buffer grows to the largest size.
pub const RATCHET: Traffic = Traffic {
    in_flight: MIXED_SIZES[0].1,
    size: MIXED_SIZES[0].2,
};

/// The moment after a request has got its buffer.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The bytes allocated since the first request.
    pub held: usize,
    /// The sum of the sizes of the requests under way.
    pub need: usize,
    /// Whether this request, or the end of the one that it follows, allocated.
    pub allocated: bool,
}

/// The worst of some moments.
#[derive(Debug)]
pub struct Outcome {
    /// The most that was held, over the most that was needed.
    pub held_over_need: f64,
    /// The share of the requests that allocated, in percent.
    pub allocating: f64,
}

impl Traffic {
    /// Serves `count` requests, each with what `serve` gives for its size. Nothing else may allocate meanwhile.
    pub fn run<G>(self, count: usize, serve: impl Fn(usize) -> G) -> Vec<Moment> {
        let (mut random, mut moments) = (Rng::with_seed(1), Vec::with_capacity(count));
        let mut under_way = VecDeque::<(usize, G)>::with_capacity(self.in_flight);
        let (before, mut need) = (live_bytes(), 0);
        for number in 0..count {
            let size = (self.size)(&mut random, number);
            let allocations = during(|| {
                if under_way.len() == self.in_flight {
                    need -= under_way.pop_front().map_or(0, |(size, _)| size);
                }
                under_way.push_back((size, serve(size)));
            });
            need += size;
            moments.push(Moment {
                held: live_bytes().saturating_sub(before),
                need,
                allocated: allocations > 0,
            });
        }
        moments
    }

    /// Serves `count` requests with buffers from `pool`, each grown to its size.
    pub fn through(self, count: usize, pool: Pool<Vec<u8>>) -> Vec<Moment> {
        self.run(count, |size| {
            let mut buffer = pool.acquire();
            buffer.reserve(size);
            buffer
        })
    }
}

impl Outcome {
    /// Leaves out the first tenth, in which a pool warms up.
    pub fn once_warm(moments: &[Moment]) -> Self {
        let warm = &moments[moments.len() / 10..];
        let most = |figure: fn(&Moment) -> usize| warm.iter().map(figure).max().unwrap_or(0) as f64;
        let allocating = warm.iter().filter(|moment| moment.allocated).count();
        Self {
            held_over_need: most(|moment| moment.held) / most(|moment| moment.need),
            allocating: 100.0 * allocating as f64 / warm.len() as f64,
        }
    }
}
