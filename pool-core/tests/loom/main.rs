//! Models of the real engine. loom runs each under the interleavings that have up to three preemptions, and with
//! the orderings that it can simulate.
//!
//! Run with `RUSTFLAGS="--cfg pool_core_loom" cargo test -p pool-core --release --test loom`.

#![cfg(pool_core_loom)]

mod bounds;
mod caches;
mod fixed;
mod fixture;
mod shared;
mod waiters;
