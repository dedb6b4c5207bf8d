//! A pool's lock, the decisions that are made under it, and the few that need no lock.
//!
//! Nothing here knows the objects' type or runs user code under the lock. Objects that must go are counted as destroyed
//! and handed to the caller.

pub(super) mod admission;
pub mod budget;
pub(super) mod eviction;
mod expiry;
pub mod membership;
pub mod population;
mod registration;
pub(super) mod state;
mod storing;
