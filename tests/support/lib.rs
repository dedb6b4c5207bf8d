//! What the benchmarks and tests share.

pub mod allocations;
pub mod balance;
pub mod batches;
pub mod bounds;
pub mod census;
pub mod panics;
pub mod rounds;
pub mod serial;
pub mod threads;
pub mod workloads;

/// The code in the README and the guides, as tests.
#[cfg(doctest)]
mod documents {
    #[doc = include_str!("../../README.md")]
    struct Readme;

    #[doc = include_str!("../../docs/guide.md")]
    struct Guide;

    #[doc = include_str!("../../docs/unity.md")]
    struct Unity;
}
