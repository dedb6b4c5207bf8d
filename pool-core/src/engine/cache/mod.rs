//! Where idle objects are: each thread's cache, the pool's depot, and the protocol by which objects move between them.
//!
//! The owner of a [`Cache`](stack::Cache) pushes and pops with no lock. The holder of the pool's lock has the
//! [`Stock`](stock::Stock). That *lends* objects and a quota to the caller's own cache, and *recalls* all of both. To
//! recall another thread's cache is to *steal*.
//!
//! A node enters only through a call that checks its pool. So every node that comes out is of the pool that was asked.

#[deny(unsafe_code)]
pub mod depot;
mod entry;
pub mod stack;
pub mod stock;
