//! The hash table of all of a thread's caches. Only that thread reads it; any thread may remove from it.

use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::guess::{AtomicGuess, Guess};

/// The ids that no pool has, as a pool's is an address.
const VACANT: usize = 0;
const REMOVED: usize = 1;
/// More would keep the first few pools apart more often, at 16 bytes each for every thread.
const FIRST_BUCKETS: usize = 32;

/// Tells one pool from all others.
#[derive(Clone, Copy)]
pub struct PoolKey {
    /// The pool's address, so it is unique even among two copies of this crate.
    pub id: usize,
    /// A serial number times the size of a bucket, so pools that were made around the same time never collide.
    offset: usize,
}

impl PoolKey {
    pub fn new(id: usize) -> Self {
        static SERIAL: AtomicUsize = AtomicUsize::new(0);
        debug_assert!(id > REMOVED);
        let offset = SERIAL.fetch_add(size_of::<Bucket>(), Relaxed);
        Self { id, offset }
    }

    /// The first bucket on this key's way whose id is `wanted`. There must be one.
    #[inline]
    fn probe(self, buckets: &[Bucket], wanted: impl Fn(usize) -> bool) -> (&Bucket, usize) {
        let serial = self.offset / size_of::<Bucket>();
        let mut at = serial;
        loop {
            let bucket = &buckets[at & (buckets.len() - 1)];
            let id = bucket.id.load(Relaxed);
            if wanted(id) {
                return (bucket, id);
            }
            // Serial numbers fill runs of buckets, which a step of one would walk to their end.
            at = at.wrapping_add((serial.wrapping_mul(0x9E37_79B9) >> 8) | 1);
        }
    }

    #[inline]
    fn find(self, buckets: &[Bucket]) -> Option<&Bucket> {
        let (bucket, id) = self.probe(buckets, |id| id == self.id || id == VACANT);
        (id == self.id).then_some(bucket)
    }
}

struct Bucket {
    id: AtomicUsize,
    /// `NONE` unless the id is a pool's.
    cache: AtomicGuess,
}

impl Bucket {
    const fn vacant() -> Self {
        Self {
            id: AtomicUsize::new(VACANT),
            cache: AtomicGuess::none(),
        }
    }
}

const _: () = assert!(size_of::<Bucket>().is_power_of_two());

static NO_BUCKETS: [Bucket; 1] = [Bucket::vacant()];

/// Open addressing, at most three quarters full.
pub struct Index {
    /// None, or a power of two. They move only when the index is dropped.
    buckets: Vec<Bucket>,
    /// How many are not vacant.
    used: usize,
    /// This copy of the crate's `NONE`. Another copy may be the one to remove a pool, and then be unloaded.
    none: Guess,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            used: 0,
            none: Guess::NONE,
        }
    }
}

impl Index {
    pub fn with_room_for(caches: usize) -> Self {
        let buckets = (2 * caches).max(FIRST_BUCKETS).next_power_of_two();
        Self {
            buckets: (0..buckets).map(|_| Bucket::vacant()).collect(),
            ..Self::default()
        }
    }

    fn buckets(&self) -> &[Bucket] {
        match &self.buckets[..] {
            [] => &NO_BUCKETS,
            buckets => buckets,
        }
    }

    pub fn reader(&self) -> Reader {
        Reader::of(self.buckets())
    }

    /// Whether one more may be inserted, and the index is not far too large for `caches`.
    pub fn suits(&self, caches: usize) -> bool {
        let buckets = self.buckets.len();
        self.used < buckets / 4 * 3 && buckets <= (16 * caches).max(FIRST_BUCKETS)
    }

    pub fn insert(&mut self, key: PoolKey, cache: Guess) {
        let (bucket, id) = key.probe(&self.buckets, |id| id <= REMOVED);
        self.used += usize::from(id == VACANT);
        bucket.cache.set(cache);
        bucket.id.store(key.id, Relaxed);
    }

    pub fn remove(&self, key: PoolKey) {
        if let Some(bucket) = key.find(self.buckets()) {
            bucket.id.store(REMOVED, Relaxed);
            bucket.cache.set(self.none);
        }
    }
}

/// An index, borrowed with no lifetime.
#[derive(Clone, Copy)]
pub struct Reader {
    buckets: *const Bucket,
    /// The offset of the last bucket.
    mask: usize,
}

impl Reader {
    pub const EMPTY: Self = Self::of(&NO_BUCKETS);

    const fn of(buckets: &[Bucket]) -> Self {
        Self {
            buckets: buckets.as_ptr(),
            mask: size_of_val(buckets) - size_of::<Bucket>(),
        }
    }

    /// What is in the first bucket on this key's way, which may be another key's.
    ///
    /// # Safety
    ///
    /// The index has not been dropped.
    #[inline(always)]
    pub unsafe fn guess(self, key: PoolKey) -> Guess {
        // SAFETY: the buckets are alive, and the mask keeps the offset to one of them.
        unsafe { &*self.buckets.byte_add(key.offset & self.mask) }
            .cache
            .get()
    }

    /// What was inserted with this key, or `NONE`.
    ///
    /// # Safety
    ///
    /// The index has not been dropped.
    #[inline]
    pub unsafe fn find(self, key: PoolKey) -> Guess {
        let len = self.mask / size_of::<Bucket>() + 1;
        // SAFETY: the buckets are alive, and the mask came from their number.
        let buckets = unsafe { slice::from_raw_parts(self.buckets, len) };
        key.find(buckets)
            .map_or(Guess::NONE, |bucket| bucket.cache.get())
    }
}
