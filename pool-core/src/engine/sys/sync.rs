//! The synchronisation types of the engine: those of `std`, or loom's in a model.

use std::sync::PoisonError;

#[cfg(pool_core_loom)]
use loom as base;
#[cfg(not(pool_core_loom))]
use std as base;

pub use base::cell::Cell;
pub use base::sync::MutexGuard;
pub use base::sync::atomic::*;
pub use base::thread::{Thread, current, park};

/// False on bare WebAssembly, which has no clock to time a wait by, and no other thread to end one.
pub const CAN_BLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
/// A loom model must not depend on the time.
pub const HAS_CLOCK: bool = CAN_BLOCK && !cfg!(pool_core_loom);

/// A mutex with no poisoning: no user code runs under it, so no panic can leave its data half-updated.
#[derive(Default)]
pub struct Mutex<T>(base::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(base::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Waits for another thread, first by spinning and then by sleeping. Yielding would not do: a real-time thread yields
/// only to its equals, and so would keep an ordinary thread on its core from ever finishing.
pub fn wait_until(is_done: impl Fn() -> bool) {
    /// About two microseconds, in which a thread that is running finishes many times over.
    const SPINS: usize = 100;
    let mut spins = 0;
    while !is_done() {
        if spins < SPINS || cfg!(pool_core_loom) {
            base::hint::spin_loop();
            spins += 1;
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
