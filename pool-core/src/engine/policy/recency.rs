//! Which pool was used longest ago, with no clock and no counter that threads contend for.
//!
//! Each thread counts its own uses, from a shared epoch. So the order is exact on one thread. Between threads it is off
//! by at most [`STRIDE`] uses.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many uses a thread counts before it begins a new epoch. Fewer would order more exactly, and slow other threads.
const STRIDE: u64 = 1024;

/// No thread's count is a whole stride beyond it.
static EPOCH: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// When a pool was last used. Aligned, so that threads on different pools share no line.
#[derive(Default)]
#[repr(align(64))]
pub struct LastUse(AtomicU64);

impl LastUse {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline]
    pub fn touch(&self) {
        let now = COUNT.get().max(EPOCH.load(Relaxed)) + 1;
        COUNT.set(now);
        self.0.store(now, Relaxed);
        if now.is_multiple_of(STRIDE) {
            EPOCH.fetch_max(now, Relaxed);
        }
    }

    /// Later than every use so far, on any thread.
    pub fn touch_after_all(&self) {
        EPOCH.fetch_add(STRIDE, Relaxed);
        self.touch();
    }
}
