//! A global allocator that counts.
//!
//! A program installs it with `#[global_allocator] static HEAP: Counting = Counting;`.

#![allow(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

static IN_PROCESS: AtomicU64 = AtomicU64::new(0);
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static ON_THREAD: Cell<u64> = const { Cell::new(0) };
    static FREED_ON_THREAD: Cell<usize> = const { Cell::new(0) };
}

/// The system allocator, with counters. A reallocation counts as an allocation.
pub struct Counting;

/// How many allocations all threads have made.
pub fn in_process() -> u64 {
    IN_PROCESS.load(Relaxed)
}

/// How many bytes are allocated now, by all threads.
pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// How many allocations the calling thread makes while it runs `work`.
///
/// # Panics
///
/// If [`Counting`] is not the global allocator, as the answer would always be 0.
pub fn during(work: impl FnOnce()) -> u64 {
    assert!(in_process() > 0, "`Counting` is not the global allocator");
    let before = ON_THREAD.get();
    work();
    ON_THREAD.get() - before
}

/// The most bytes that all threads together add while `work` runs.
pub fn peak_during(work: impl FnOnce()) -> usize {
    let before = live_bytes();
    PEAK_BYTES.store(before, Relaxed);
    work();
    PEAK_BYTES.load(Relaxed) - before
}

/// How many bytes the calling thread frees while it runs `work`.
pub fn freed_by(work: impl FnOnce()) -> usize {
    let before = FREED_ON_THREAD.get();
    work();
    FREED_ON_THREAD.get().wrapping_sub(before)
}

fn count(bytes: usize) {
    ON_THREAD.set(ON_THREAD.get() + 1);
    IN_PROCESS.fetch_add(1, Relaxed);
    PEAK_BYTES.fetch_max(
        LIVE_BYTES.fetch_add(bytes, Relaxed).wrapping_add(bytes),
        Relaxed,
    );
}

// SAFETY: every request goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        FREED_ON_THREAD.set(FREED_ON_THREAD.get().wrapping_add(layout.size()));
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the contract of `dealloc`, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        count(size);
        // SAFETY: the caller keeps the contract of `realloc`, and `block` came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }
}
