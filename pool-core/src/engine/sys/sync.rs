//! The synchronisation types of the engine: those of `std`, or loom's in a model.

use std::sync::PoisonError;

#[cfg(pool_core_loom)]
pub use loom::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence},
    sync::{Mutex as RawMutex, MutexGuard},
    thread::{Thread, current, park},
};
#[cfg(not(pool_core_loom))]
pub use std::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence},
    sync::{Mutex as RawMutex, MutexGuard},
    thread::{Thread, current, park},
};

/// False on bare WebAssembly, which has no clock to time a wait by, and no other thread to end one.
pub const CAN_BLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
/// A loom model must not depend on the time.
pub const HAS_CLOCK: bool = CAN_BLOCK && !cfg!(pool_core_loom);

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

/// Waits for another thread, first by spinning and then by sleeping. Yielding would not do: a real-time thread yields
/// only to its equals, and so would keep an ordinary thread on its core from ever finishing.
#[derive(Default)]
pub struct Backoff(u32);

impl Backoff {
    /// About two microseconds, in which a thread that is running finishes many times over.
    const SPINS: u32 = 100;

    pub fn wait(&mut self) {
        self.0 += 1;
        #[cfg(pool_core_loom)]
        return loom::thread::yield_now();
        #[allow(unreachable_code, reason = "loom has its own way")]
        if self.0 <= Self::SPINS {
            std::hint::spin_loop();
        } else {
            std::thread::sleep(std::time::Duration::from_micros(50));
        }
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
