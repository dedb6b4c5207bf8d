//! The memory of hashbrown's table, which the standard library's and indexmap's are too.

/// The control bytes that a table reads at once.
const GROUP: usize = if cfg!(target_feature = "sse2") { 16 } else { 8 };

/// The size of a table that has room for `capacity` entries. That is a little less than its buckets, which are a power of
/// two. Each has a control byte.
#[inline]
pub fn table_bytes<Entry>(capacity: usize) -> usize {
    if capacity == 0 {
        return 0;
    }
    // The table exists, so none of this overflows.
    let buckets = 2_usize << capacity.ilog2();
    (buckets * size_of::<Entry>()).next_multiple_of(GROUP) + buckets + GROUP
}

/// The room of a table that takes `bytes`.
#[cfg(any(feature = "std", feature = "hashbrown-0_17"))]
pub fn capacity_in<Entry>(bytes: usize) -> usize {
    let buckets = bytes / (size_of::<Entry>() + 1);
    buckets
        .checked_ilog2()
        .map_or(0, |log| (1_usize << log) - (1_usize << log).div_ceil(8))
}
