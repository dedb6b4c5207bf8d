//! What generated code calls. Not public API: `pool-derive` is pinned to this exact version.

mod comparing;
mod contents;
mod copying;
pub(crate) mod deep;
mod init;
mod own_default;
mod parts;
mod plain;
pub(crate) mod probe;
mod requirements;
mod rules;
mod zero;

#[cfg(feature = "std")]
pub use alloc::borrow::Cow;
pub use core::clone::Clone;
pub use core::convert::Into;
pub use core::default::Default;
pub use core::marker::{Copy, Send, Sized, Sync};
pub use core::option::Option;
pub use core::primitive::{bool, str, u8, usize};

pub use super::room::{Asking, Keep};
pub use super::seen::type_key;
pub use super::shape::Shape;
pub use super::start::{Source, Start};
pub use super::total_bytes;
pub use comparing::inspect;
pub use copying::PrototypeSource;
pub use init::{InitRecord, Outline, rarely};
pub use own_default::PassedDefaults;
pub use parts::{ByParts, Content};
pub use probe::{Otherwise, Probe};
pub use requirements::{
    Creatable, call, clear_after_init, clone_field, default, measure_by, require_send, unpack,
};
pub use rules::{NoRule, stub};
pub use zero::Zero;

/// Passes on the items that need `std`, as the derive cannot itself see this crate's features.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! __pool_with_std {
    ($complaint:literal $($items:tt)*) => { $($items)* };
}

/// Replaces them with one error.
#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pool_with_std {
    ($complaint:literal $($items:tt)*) => {
        ::core::compile_error!($complaint);
    };
}

pub use __pool_with_std as with_std;

/// Drops the code that only deserializing needs.
#[cfg(not(feature = "serde-impls"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pool_with_serde {
    ($($items:tt)*) => {};
}

/// Passes it on.
#[cfg(feature = "serde-impls")]
#[doc(hidden)]
#[macro_export]
macro_rules! __pool_with_serde {
    ($($items:tt)*) => { $($items)* };
}

pub use __pool_with_serde as with_serde;
