//! `FixedPool`. Its use under a system-call filter and from a signal handler is in `tests/barrier`.

mod everyday;
mod panics;
mod threads;

#[global_allocator]
static HEAP: support::allocations::Counting = support::allocations::Counting;
