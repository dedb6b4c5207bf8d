//! Measuring a worker: its time, its memory, and the contents that it produces.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

static IS_CHECKING: AtomicBool = AtomicBool::new(false);
/// Only one thread of a worker produces.
static DIGEST: AtomicU64 = AtomicU64::new(0);

pub fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

pub fn start_checking() {
    IS_CHECKING.store(true, Relaxed);
}

/// Makes the compiler build all of a result. While checking, also adds it to the digest.
#[inline]
pub fn produce(result: &(impl Hash + ?Sized)) {
    let result = black_box(result);
    if IS_CHECKING.load(Relaxed) {
        let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new();
        DIGEST.store(hasher.hash_one((DIGEST.load(Relaxed), result)), Relaxed);
    }
}

pub fn digest() -> Option<u64> {
    IS_CHECKING.load(Relaxed).then(|| DIGEST.load(Relaxed))
}

/// Zero on a system other than Linux.
pub fn peak_resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse()
            .ok()
    });
    1024 * kibibytes.unwrap_or(0)
}

/// An empty vector whose room is resident already, so that the inputs do not count as a job's memory.
pub fn touched<T: Clone>(room: usize, value: T) -> Vec<T> {
    let mut vector = Vec::with_capacity(room);
    black_box(&mut vector).resize(room, value);
    black_box(&mut vector).clear();
    vector
}
