//! How a thread finds its cache in a pool, with no lock.

use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use super::cache::Cache;
use super::thread::{self, LANES};

/// Entries are written under the pool's lock. Each is followed only by the thread that made the cache and that will
/// remove it, so no access needs an ordering.
#[derive(Default)]
#[repr(C)]
pub(super) struct Directory {
    /// The caches that may be used with no further check: the pool has no hooks or size limit, and the cache is not
    /// fenced. So one null test stands for every unusual case.
    lanes: [AtomicPtr<Cache>; LANES],
    /// Every cache.
    first: OnceLock<Box<Segment>>,
}

/// Each is twice as long as the one before, and none moves or goes before the pool does.
struct Segment {
    entries: Box<[AtomicPtr<Cache>]>,
    next: OnceLock<Box<Segment>>,
}

impl Directory {
    /// The calling thread's cache, if it may take the express path.
    #[inline(always)]
    pub(super) fn express<T: 'static>(&self) -> Option<NonNull<Cache>> {
        // SAFETY: a lane is always below `LANES`.
        let cache = unsafe { self.lanes.get_unchecked(thread::lane()) }.load(Relaxed);
        thread::with_guesses(|guesses| guesses.confirm::<T>(cache))
    }

    /// The calling thread's cache.
    #[inline]
    pub(super) fn own<T: 'static>(&self) -> Option<NonNull<Cache>> {
        let cache = self.entry()?.load(Relaxed);
        thread::with_guesses(|guesses| guesses.confirm::<T>(cache))
    }

    #[inline]
    fn entry(&self) -> Option<&AtomicPtr<Cache>> {
        let mut index = thread::index();
        let mut segment = self.first.get()?;
        while index >= segment.entries.len() {
            index -= segment.entries.len();
            segment = segment.next.get()?;
        }
        Some(&segment.entries[index])
    }

    pub(super) fn set(&self, mut index: usize, cache: Option<&Cache>) {
        let (mut link, mut len) = (&self.first, LANES);
        loop {
            let segment = link.get_or_init(|| {
                let entries = (0..len).map(|_| AtomicPtr::default()).collect();
                Box::new(Segment {
                    entries,
                    next: OnceLock::new(),
                })
            });
            if let Some(entry) = segment.entries.get(index) {
                return entry.store(as_pointer(cache), Relaxed);
            }
            index -= len;
            (link, len) = (&segment.next, len * 2);
        }
    }

    pub(super) fn set_lane(&self, index: usize, cache: Option<&Cache>) {
        if let Some(lane) = self.lanes.get(index) {
            lane.store(as_pointer(cache), Relaxed);
        }
    }
}

fn as_pointer(cache: Option<&Cache>) -> *mut Cache {
    cache.map_or(ptr::null(), ptr::from_ref).cast_mut()
}
