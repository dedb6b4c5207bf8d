//! The synchronisation types of the engine: those of `std`, or loom's in a model.

use std::sync::PoisonError;

#[cfg(pool_core_loom)]
pub use loom::{
    cell::{Cell, UnsafeCell},
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, fence},
    sync::{Mutex as RawMutex, MutexGuard},
    thread::{Thread, current, park, yield_now},
};
#[cfg(not(pool_core_loom))]
pub use std::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, fence},
    sync::{Mutex as RawMutex, MutexGuard},
    thread::{Thread, current, park, yield_now},
};

/// False on bare WebAssembly, which has no clock to time a wait by, and no other thread to end one.
pub const CAN_BLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A mutex with no poisoning: no user code runs under it, so no panic can leave its data half-updated.
pub struct Mutex<T>(RawMutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(RawMutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `std`'s cell, with the interface of loom's.
#[cfg(not(pool_core_loom))]
pub struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

#[cfg(not(pool_core_loom))]
impl<T> UnsafeCell<T> {
    pub const fn new(value: T) -> Self {
        Self(std::cell::UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn with<R>(&self, access: impl FnOnce(*const T) -> R) -> R {
        access(self.0.get())
    }

    #[inline(always)]
    pub fn with_mut<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
        access(self.0.get())
    }
}

/// Declares a thread-local with a constant initialiser.
macro_rules! per_thread {
    ($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;) => {
        #[cfg(not(pool_core_loom))]
        std::thread_local! { $(#[$doc])* static $name: $type = const { $value }; }
        #[cfg(pool_core_loom)]
        loom::thread_local! { static $name: $type = $value; }
    };
}
pub(crate) use per_thread;
