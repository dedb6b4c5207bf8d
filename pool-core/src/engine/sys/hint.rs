//! Hints to the compiler.

/// Keeps the code that follows off the straight path.
#[cold]
#[inline]
pub fn rarely() {}
