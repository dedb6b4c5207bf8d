//! The guards, which give their object back to its pool when they are dropped, and the traits that they pass on to it.

#![allow(unsafe_code)]

#[cfg(feature = "std")]
pub mod any;
#[cfg(all(feature = "std", feature = "bytes"))]
mod buf;
#[deny(unsafe_code)]
mod collections;
pub mod each;
#[deny(unsafe_code)]
mod forward;
#[cfg(feature = "std")]
#[deny(unsafe_code)]
mod io;
#[cfg(feature = "std")]
pub mod mapped;
#[cfg(feature = "std")]
pub mod origin;
#[cfg(feature = "std")]
pub mod pooled;
#[cfg(feature = "std")]
pub mod shared;
#[cfg(feature = "std")]
#[deny(unsafe_code)]
mod text;
