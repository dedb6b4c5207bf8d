//! The first promise, as seeded properties over types that mix every attribute: a recycled object equals a new one, and
//! a pooled parse equals the plain parse.

mod parsing;
mod recycling;
