//! Requests of mixed sizes, and what serving them costs in memory.

use std::collections::VecDeque;

use fastrand::Rng;
use pool_core::Pool;

use support::allocations::{during, live_bytes};
use support::workloads::MIXED_SIZES;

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
    /// Whether this request, or the end of the one that it follows, allocated.
    pub allocated: bool,
}

impl Traffic {
    /// Serves `count` requests, each with what `serve` gives for its size. Nothing else may allocate meanwhile.
    pub fn run<G>(self, count: usize, serve: impl Fn(usize) -> G) -> Vec<Moment> {
        let (mut random, mut moments) = (Rng::with_seed(1), Vec::with_capacity(count));
        let (mut under_way, before) = (VecDeque::with_capacity(self.in_flight), live_bytes());
        for number in 0..count {
            let allocations = during(|| {
                under_way.truncate(self.in_flight - 1);
                under_way.push_front(serve((self.size)(&mut random, number)));
            });
            moments.push(Moment {
                held: live_bytes().saturating_sub(before),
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
