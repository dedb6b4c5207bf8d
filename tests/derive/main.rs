//! The derives and the impls of `Clear`, `Fresh` and `Capacity`, as a user meets them.
//!
//! `tests/fixtures/strict` runs the first group of modules through clippy as well.

#![forbid(unsafe_code)]

mod enums;
mod generics;
mod hygiene;
mod macros;
mod parts;
mod prototype;
mod shapes;

mod copies;
mod fields;
mod heap_bytes;
mod large_values;
mod made_again;
#[cfg(feature = "containers")]
mod outside_containers;
mod pools;
mod prototype_buffers;
mod prototype_sharing;
mod reset_equals_fresh;
mod standard_types;
mod starting_values;

#[global_allocator]
static HEAP: support::allocations::Counting = support::allocations::Counting;
