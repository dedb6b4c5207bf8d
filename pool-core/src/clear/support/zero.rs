//! Fresh arrays of primitives, as constants.
//!
//! A debug build writes a constant straight into the struct that it is part of, where the result of
//! a call first takes a temporary. That lets a struct with a 1 MiB array fit a 2 MiB stack.

/// A type whose fresh value is a constant.
pub trait Zero: Copy {
    /// Equal to `Fresh::fresh()`.
    const ZERO: Self;
}

impl<T: Zero, const N: usize> Zero for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}
