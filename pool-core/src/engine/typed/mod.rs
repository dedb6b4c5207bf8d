//! The only layer that knows the objects' type, and so the one that runs user code, wakers apart.
//!
//! The warm paths, leases and [`routines`] are compiled for each type. The slow paths reach the user's code through
//! [`UserCode`](core::UserCode), and so exist once in a program.

pub mod acquire;
pub mod blueprint;
mod core;
#[deny(unsafe_code)]
mod create;
#[deny(unsafe_code)]
mod decay;
pub mod handle;
#[deny(unsafe_code)]
pub mod hooks;
pub mod lease;
mod member;
mod object;
#[deny(unsafe_code)]
pub mod obtain;
#[deny(unsafe_code)]
mod own_cache;
#[deny(unsafe_code)]
mod release;
mod routines;
pub mod shared;
#[deny(unsafe_code)]
mod trimming;
