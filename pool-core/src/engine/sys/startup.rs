//! Running code before `main`, or as a dynamic library is loaded.
//!
//! The crates for this put `#[allow]` into the user's crate, which is an error under a `forbid` of the same lint.

/// Defines the macro for the first group of targets that this one is in, with the section of its constructors.
macro_rules! by_target {
    ($dollar:tt $targets:meta => $section:literal, $($others:tt)*) => {
        /// Has the loader run the code, which must be safe to run before `main`.
        #[cfg(all(feature = "auto-register", $targets))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __at_startup {
            ($dollar code:block) => {
                const _: () = {
                    extern "C" fn __pool_constructor() $dollar code
                    // SAFETY: the section is an array of pointers to functions, which the loader calls once each.
                    #[used]
                    #[unsafe(link_section = $section)]
                    static __POOL_CONSTRUCTOR: extern "C" fn() = __pool_constructor;
                };
            };
        }

        #[cfg(not(all(feature = "auto-register", $targets)))]
        by_target!($dollar $($others)*);
    };
    ($dollar:tt) => {
        /// Here nothing runs before `main`.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __at_startup {
            ($dollar code:block) => {};
        }
    };
}

by_target! {
    $
    windows => ".CRT$XCU",
    target_vendor = "apple" => "__DATA,__mod_init_func,mod_init_funcs",
    any(
        target_os = "linux", target_os = "android", target_os = "freebsd", target_os = "openbsd",
        target_os = "netbsd", target_os = "illumos", target_os = "fuchsia",
    ) => ".init_array",
}

pub use __at_startup as at_startup;

// Registering for the barrier takes microseconds while a program has one thread, and milliseconds once it has more.
__at_startup!({ crate::engine::sys::barrier::prepare() });
