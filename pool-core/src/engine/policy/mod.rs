//! The pool's decisions, as plain data. Nothing here sees an object, a cache or a lock.

pub mod amount;
pub mod options;
pub(super) mod quota;
pub mod recency;
pub(super) mod semaphore;
pub mod stats;
pub(super) mod trim;
pub mod wait_queue;
