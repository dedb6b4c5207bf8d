//! Where idle objects are: each thread's cache, the pool's depot, and the protocol by which objects move between them.
//!
//! | Type | Who has it | What it can do |
//! |---|---|---|
//! | [`Cache`](stack::Cache) | the owning thread alone | push and pop, with no lock |
//! | [`Stock`](stock::Stock) | the holder of the pool's lock | use the depot; read the caches; steal from them |
//! | [`CacheMut`](visit::CacheMut) | the owner or a thief, under that lock | move objects between one cache and the depot |
//!
//! A node enters only through a call that checks its pool. So every node that comes out is of the pool that was asked.

#[deny(unsafe_code)]
pub mod depot;
pub mod entry;
pub mod stack;
pub mod stock;
#[deny(unsafe_code)]
pub mod visit;
