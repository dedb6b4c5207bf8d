//! Hints to the compiler and the processor.

/// Keeps the code that follows off the straight path.
#[cold]
#[inline]
pub fn rarely() {}

/// Starts to load the memory at any `address`, valid or not. It does nothing where its gain has not been measured.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
