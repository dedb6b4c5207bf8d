//! The only layer that knows the objects' type, and so the one that runs user code.

pub mod acquire;
mod at_acquire;
pub mod blueprint;
mod core;
#[deny(unsafe_code)]
mod create;
mod destroy;
#[deny(unsafe_code)]
pub mod handle;
pub mod hooks;
pub mod lease;
mod object;
mod release;
mod routines;

pub use super::local::nesting::repeat_while_guards_return;
