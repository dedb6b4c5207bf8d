//! What a thread keeps: the way to its caches, and the releases that it is in the middle of.

pub mod favourites;
#[deny(unsafe_code)]
pub mod nesting;
#[deny(unsafe_code)]
pub mod table;
