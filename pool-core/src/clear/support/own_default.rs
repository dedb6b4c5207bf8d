//! Checking, at a derived type's first creation, that a reset would not wipe what its own `Default` gives.

use core::mem::ManuallyDrop;

use crate::clear::Clear;
use crate::clear::seen::{Seen, type_key};
use crate::clear::start::{Source, Start};

/// The instantiations of one derived type whose `Default` has passed. The derive keeps it in a `static`.
///
/// Once it is full the others are trusted, as they have the same impl. Checking them at every creation would leak.
pub struct PassedDefaults(Seen<8>);

impl PassedDefaults {
    /// None has passed yet.
    #[allow(clippy::new_without_default, reason = "only ever a static")]
    pub const fn new() -> Self {
        Self(Seen::new())
    }

    /// Panics if a reset would wipe a part of `T::default()`. Threads that race may each make such a value.
    #[inline]
    pub(super) fn require<T: Clear + Default>(&self, source: Source) {
        let key = type_key::<T>();
        if !self.0.contains(key) && !self.0.is_full() {
            self.check(key, start_of_default::<T>, source);
        }
    }

    #[cold]
    fn check(&self, key: usize, start: fn(Source) -> Start, source: Source) {
        // `default` may call `fresh`. A type that is created in that way is checked at its next creation.
        let Some(_checking) = Checking::begin() else {
            return;
        };
        start(source).assert_kept(source);
        self.0.insert(key);
    }
}

/// The value is never dropped: its destructor may do what the program has not asked for, such as closing a handle.
fn start_of_default<T: Clear + Default>(source: Source) -> Start {
    ManuallyDrop::new(T::default()).__start(source)
}

/// Marks this thread, or without `std` the whole program, as being inside a check.
struct Checking;

impl Checking {
    fn begin() -> Option<Self> {
        (!set_checking(true)).then(|| Self)
    }
}

impl Drop for Checking {
    fn drop(&mut self) {
        set_checking(false);
    }
}

/// Returns the earlier value.
#[cfg(feature = "std")]
fn set_checking(value: bool) -> bool {
    std::thread_local!(static IS_CHECKING: core::cell::Cell<bool> = const { core::cell::Cell::new(false) });
    IS_CHECKING.replace(value)
}

/// Returns the earlier value. A race only repeats a check, or puts it off.
#[cfg(not(feature = "std"))]
fn set_checking(value: bool) -> bool {
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

    static IS_CHECKING: AtomicBool = AtomicBool::new(false);
    let earlier = IS_CHECKING.load(Relaxed);
    IS_CHECKING.store(value, Relaxed);
    earlier
}
