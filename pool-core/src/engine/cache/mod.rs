//! One thread's stack of idle objects, and the protocol by which other threads reach it.
//!
//! | Type | Who has it | What it can do |
//! |---|---|---|
//! | [`Cache`](stack::Cache) | the owning thread alone | push and pop, with no lock |
//! | [`CacheEntry`](entry::CacheEntry) | the holder of the pool's lock | read the counters; steal |
//! | [`CacheMut`](entry::CacheMut) | the owner under that lock, or a thief | anything |

pub mod entry;
pub mod magazine;
#[deny(unsafe_code)]
pub mod set;
pub mod stack;
