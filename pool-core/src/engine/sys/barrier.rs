//! The asymmetric fence: [`light`] on one thread and a successful [`heavy`] on another order memory as two `SeqCst`
//! fences would.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, compiler_fence};

use super::sync::fence;
use super::system;

/// Whether this build can have a process-wide barrier at all.
pub const ASYMMETRIC: bool =
    system::HAS_BARRIER && !cfg!(any(miri, pool_core_loom, pool_core_fence));

const UNTRIED: u8 = 0;
const WORKING: u8 = 1;
const REFUSED: u8 = 2;

/// Only ever rises.
static STATUS: AtomicU8 = AtomicU8::new(UNTRIED);

/// The half that the warm path pays for.
#[inline(always)]
pub fn light() {
    compiler_fence(SeqCst);
}

/// Returns false if the system has no barrier, or refused it. The call then pairs with `SeqCst` fences, but not with
/// [`light`]. It is tried even after a refusal, as a seccomp filter may bind some threads only.
#[must_use]
pub fn heavy() -> bool {
    fence(SeqCst);
    let worked = ASYMMETRIC && system::issue_barrier();
    STATUS.fetch_max(if worked { WORKING } else { REFUSED }, Relaxed);
    worked
}

/// Finds out, for a new cache, whether the system offers the barrier. The first call can take milliseconds, so no lock
/// may be held.
pub fn prepare() {
    match STATUS.load(Relaxed) {
        UNTRIED if ASYMMETRIC => _ = heavy(),
        // The program may have sandboxed itself since.
        WORKING if !system::offers_barrier() => STATUS.store(REFUSED, Relaxed),
        _ => {}
    }
}

/// Whether [`heavy`] is expected to succeed. Soundness rests only on what `heavy` itself returns.
pub fn is_available() -> bool {
    STATUS.load(Relaxed) == WORKING
}
