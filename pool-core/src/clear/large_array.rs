//! Making an array without overflowing the stack.

#[inline]
pub(super) fn repeat_with<T, const N: usize>(element: impl Fn() -> T) -> [T; N] {
    // A debug build makes a large array on the heap and moves it out. That costs an allocation, and saves the four copies
    // that an unoptimised `from_fn` keeps on the stack.
    #[cfg(feature = "alloc")]
    if cfg!(debug_assertions) && size_of::<[T; N]>() > 16 * 1024 {
        use alloc::boxed::Box;

        let elements: Box<[T]> = (0..N).map(|_| element()).collect();
        return match Box::<[T; N]>::try_from(elements) {
            Ok(array) => *array,
            Err(_) => unreachable!("`0..N` has `N` elements"),
        };
    }
    core::array::from_fn(|_| element())
}
