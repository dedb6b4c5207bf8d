//! Object pools for games and servers: thread-safe, fast, and with the reset written by a derive.
//!
//! ```
//! use pool_core::Poolable;
//!
//! #[derive(Poolable)]
//! #[pool(max_idle = 4096)]
//! struct Bullet {
//!     #[pool(value = 10)]
//!     damage: u32,
//!     #[pool(capacity = 32)]
//!     trail: Vec<[f32; 3]>,
//! }
//!
//! let mut bullet = Bullet::acquire();
//! bullet.trail.push([0.0, 1.0, 2.0]);
//! drop(bullet); // reset, and back in its pool with its buffer
//!
//! assert!(Bullet::acquire().trail.is_empty());
//! assert_eq!(Bullet::pool().stats().created, 1);
//! ```
//!
//! | To | See |
//! |---|---|
//! | pool a type of your own | [`derive(Poolable)`](macro@Poolable), which lists the attributes |
//! | reset a part of one | [`Clear`](trait@Clear) and [`Fresh`] |
//! | keep the strings and structs inside a vector too | [`ReuseVec`] |
//! | set limits and hooks, or pool any type | [`Pool`] and [`PoolBuilder`] |
//! | pool vectors of very different sizes | [`BufferPool`] |
//! | pool prefabs by name, or resources by descriptor | [`KeyedPool`] |
//! | pool on an audio thread, in an interrupt handler or with no heap | [`FixedPool`] |
//! | hold, share or erase an object | [`Pooled`], [`Shared`], [`MappedPooled`] |
//! | list, bound, expire or clear every pool | [`registry`] |
//!
//! # Features
//!
//! `std`, `derive` and `auto-register` are on by default. Without `std`, there remain [`FixedPool`], the traits for
//! resetting, and their derive.
//!
//! - `alloc`: what needs a heap and no more: [`ReuseVec`], the traits for `alloc`'s types, [`OwnedFixedGuard`]. `std` turns it on.
//! - `portable-atomic`: [`FixedPool`] on a target with no compare-and-swap.
//! - `modules`: a frame loop.
//! - `serde`: deserializing into recycled objects, and `Serialize` for guards, [`Stats`] and the registry's report.
//! - `serde-impls`: the same impls, for a build that serde's in-place derive breaks. Structs are then not filled in place.
//! - `track`: where each object in use was acquired.
//! - `metrics-0_24`, `metrics-0_25`: publishing the counters, through the version of `metrics` that your exporter uses.
//! - `arrayvec-0_7`, `bytes`, `hashbrown-0_17`, `http-1`, `indexmap-2`, `smallvec-1`: the traits for those crates' types.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "std")]
mod buffers;
mod clear;
#[cfg(feature = "serde-impls")]
pub mod de;
#[cfg(feature = "std")]
mod engine;
#[cfg(any(target_has_atomic = "ptr", feature = "portable-atomic"))]
mod exhausted;
#[cfg(any(target_has_atomic = "ptr", feature = "portable-atomic"))]
mod fixed;
#[cfg(feature = "std")]
mod group;
#[cfg(any(target_has_atomic = "ptr", feature = "portable-atomic"))]
mod guards;
#[cfg(feature = "std")]
mod keyed;
#[cfg(any(feature = "metrics-0_24", feature = "metrics-0_25"))]
mod metrics;
#[cfg(feature = "modules")]
pub mod modules;
#[cfg(feature = "std")]
mod pool;
#[cfg(feature = "std")]
mod poolable;
#[cfg(feature = "std")]
#[doc(alias = "ReferencePool")]
pub mod registry;
#[cfg(feature = "alloc")]
mod reuse_vec;
#[cfg(feature = "serde-impls")]
mod ser;

pub use clear::{Capacity, Clear, Fresh};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use fixed::owned::OwnedFixedGuard;
#[cfg(feature = "metrics-0_24")]
pub use metrics::metrics_0_24;
#[cfg(feature = "metrics-0_25")]
pub use metrics::metrics_0_25;
#[cfg(feature = "track")]
pub use pool::outstanding::Outstanding;
#[cfg(feature = "derive")]
pub use pool_derive::{Clear, Poolable};
#[cfg(feature = "alloc")]
pub use reuse_vec::ReuseVec;
#[cfg(feature = "std")]
pub use {
    buffers::{BufferPool, BufferPoolBuilder},
    engine::policy::stats::Stats,
    guards::{any::AnyPooled, mapped::MappedPooled, pooled::Pooled, shared::Shared},
    keyed::{KeyedPool, builder::KeyedPoolBuilder},
    pool::{Pool, acquire::Acquire, builder::PoolBuilder, limits::Limits, misuse::BuildError},
    poolable::Poolable,
};
#[cfg(any(target_has_atomic = "ptr", feature = "portable-atomic"))]
pub use {
    exhausted::Exhausted,
    fixed::{guard::FixedGuard, pool::FixedPool},
};

/// What generated code calls. Not part of the API: it changes with the derive, whose version is pinned to this crate's.
#[doc(hidden)]
pub mod __private {
    pub use crate::clear::support::*;
    #[cfg(feature = "std")]
    pub use crate::engine::sys::startup::at_startup;
    #[cfg(feature = "std")]
    pub use crate::poolable::{
        linked::Link, listing::Listing, prototype::*, slot::PoolSlot, stand_in::StandIn,
    };
}
