//! All that a pool's lock protects.
//!
//! Nothing here knows the objects' type, asks which thread it is on, or runs user code under the lock. Objects that must
//! go are counted as destroyed and handed to the caller.

pub(super) mod admission;
pub mod budget;
pub(super) mod caller;
mod chunk;
mod depot;
mod deque;
pub(super) mod eviction;
mod expiry;
mod loans;
pub mod orders;
pub(super) mod population;
mod registration;
pub(super) mod state;
mod stealing;
mod transfers;
mod trimming;
