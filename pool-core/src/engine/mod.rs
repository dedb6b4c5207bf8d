//! The machinery behind a pool, and the only place, besides the guards and `FixedPool`, with `unsafe` code.
//!
//! Each layer uses only those after it: [`typed`], [`central`], [`local`], [`cache`], [`policy`], [`node`], [`sys`].

#![allow(unsafe_code)]

mod cache;
#[deny(unsafe_code)]
pub mod central;
mod local;
mod node;
#[deny(unsafe_code)]
pub mod policy;
pub mod sys;
pub mod typed;
