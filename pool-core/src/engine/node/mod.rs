//! An object's heap block, seen without its type.

pub mod header;
pub mod list;
#[cfg(feature = "track")]
pub mod site;
