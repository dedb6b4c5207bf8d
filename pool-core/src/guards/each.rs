//! The list of the guards, for the traits that all of them forward.

/// Calls a macro with the parameters and the type of each guard that has exclusive access to a `T`.
macro_rules! each_exclusive_guard {
    ($forward:ident) => {
        #[cfg(feature = "std")]
        $forward!([T] $crate::Pooled<T>);
        #[cfg(feature = "std")]
        $forward!([T: ?Sized] $crate::MappedPooled<T>);
        $forward!([T] $crate::FixedGuard<'_, T>);
        #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
        $forward!([T: $crate::Fresh, const N: usize] $crate::OwnedFixedGuard<T, N>);
    };
}

/// The same for every guard.
macro_rules! each_guard {
    ($forward:ident) => {
        $crate::guards::each::each_exclusive_guard!($forward);
        #[cfg(feature = "std")]
        $forward!([T] $crate::Shared<T>);
    };
}

pub(crate) use {each_exclusive_guard, each_guard};
