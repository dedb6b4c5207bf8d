//! What a pool allocates, and what it gives back. The byte counts are the process's, so every test runs alone.

mod buffers;
mod decay;
mod fixture;
mod idle_bytes;
mod keyed;
mod mixed_sizes;
#[cfg(not(feature = "track"))]
mod overhead;
mod server;
mod shrinking;
mod threads;
mod ticking;
mod trimming;
mod warm;

#[global_allocator]
static HEAP: support::allocations::Counting = support::allocations::Counting;
