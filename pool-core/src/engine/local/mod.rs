//! What a thread keeps: the way to its caches, and the releases that it is in the middle of.

#[deny(unsafe_code)]
pub mod favourites;
mod guess;
mod index;
#[deny(unsafe_code)]
pub mod nesting;
#[deny(unsafe_code)]
mod new_guards;
pub mod table;
