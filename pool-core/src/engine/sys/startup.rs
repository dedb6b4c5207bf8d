//! Running code before `main`, or as a dynamic library is loaded.
//!
//! The crates for this put `#[allow]` into the user's crate, which is an error under a `forbid` of the same lint.

/// Has the loader run the code, which must be safe to run before `main`. On a target that is not listed, it never runs.
#[cfg(feature = "auto-register")]
#[doc(hidden)]
#[macro_export]
macro_rules! __at_startup {
    ($code:block) => {
        #[cfg(any(
            windows, target_vendor = "apple", target_os = "linux", target_os = "android", target_os = "freebsd",
            target_os = "openbsd", target_os = "netbsd", target_os = "illumos", target_os = "fuchsia",
        ))]
        const _: () = {
            extern "C" fn __pool_constructor() $code
            // SAFETY: the section is an array of pointers to functions, which the loader calls once each.
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static __POOL_CONSTRUCTOR: extern "C" fn() = __pool_constructor;
        };
    };
}

#[cfg(not(feature = "auto-register"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __at_startup {
    ($code:block) => {};
}

pub use __at_startup as at_startup;

// Registering for the barrier takes microseconds while a program has one thread, and milliseconds once it has more.
__at_startup!({ crate::engine::sys::barrier::prepare() });
