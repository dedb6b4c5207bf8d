//! A pool for code that may not allocate, lock or wait.
//!
//! Each object has a slot, and a slot's index is the right to use it. An index is always in exactly one place: in one of
//! two [rings](ring), or with the caller who took it out.

#![allow(unsafe_code)]

pub mod guard;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub mod owned;
pub mod pool;
#[deny(unsafe_code)]
mod ring;
mod slot;

#[cfg(not(feature = "portable-atomic"))]
use core::sync::atomic::AtomicUsize;
#[cfg(feature = "portable-atomic")]
use portable_atomic::AtomicUsize;
