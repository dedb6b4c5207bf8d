//! Guards and pools with the standard library's I/O and with other crates.

mod deserialize;
mod io;
#[cfg(feature = "metrics")]
mod metrics;
#[cfg(feature = "metrics")]
mod older_metrics;
mod owners;
mod reuse;
mod serialize;
mod skipped_fields;

#[global_allocator]
static HEAP: support::allocations::Counting = support::allocations::Counting;
