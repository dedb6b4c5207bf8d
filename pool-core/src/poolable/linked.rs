//! The derived types that the linker gathers, so that they are listed before their first use.

use super::listing::Listing;

/// Keeps the first group of items where the linker can gather the derived types, and the second elsewhere.
macro_rules! by_linker_support {
    ({ $($supported:item)* } else { $($unsupported:item)* }) => {
        by_linker_support! {
            @all(
                feature = "auto-register",
                any(
                    target_os = "linux", target_os = "android", target_os = "windows", target_os = "macos",
                    target_os = "ios", target_os = "tvos", target_os = "freebsd", target_os = "openbsd",
                    target_os = "illumos", target_os = "fuchsia",
                ),
                not(miri),
            )
            { $($supported)* } { $($unsupported)* }
        }
    };
    (@all $condition:tt { $($supported:item)* } { $($unsupported:item)* }) => {
        $(#[cfg(all $condition)] $supported)*
        $(#[cfg(not(all $condition))] $unsupported)*
    };
}

by_linker_support! {
    {
        pub use linkme;

        /// Every non-generic derived type in the program.
        #[linkme::distributed_slice]
        pub static POOL_CORE_0_1_TYPES: [Listing];

        pub(super) fn listings() -> &'static [Listing] {
            &POOL_CORE_0_1_TYPES
        }

        /// Lists a derived type from program start.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __list_type {
            ($type:ty) => {
                // linkme allows two pedantic lints, which a user may have forbidden. Clippy links nothing.
                #[cfg(not(clippy))]
                const _: () = {
                    #[$crate::__private::linkme::distributed_slice($crate::__private::POOL_CORE_0_1_TYPES)]
                    #[linkme(crate = $crate::__private::linkme)]
                    static POOL_CORE_LISTING: $crate::__private::Listing = $crate::__private::Listing::of::<$type>();
                };
            };
        }
    } else {
        pub(super) fn listings() -> &'static [Listing] {
            &[]
        }

        /// Here a derived type is listed from its first use.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __list_type {
            ($($ignored:tt)*) => {};
        }
    }
}

pub use __list_type as list_type;
