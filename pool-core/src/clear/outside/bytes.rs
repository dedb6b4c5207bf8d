//! `BytesMut`.

use bytes::BytesMut;

use crate::clear::{Capacity, Clear, Fresh};

/// Takes back the room that `advance` and `split` gave away, if nothing else still uses it.
///
/// Otherwise that room would stay allocated but hidden from `heap_bytes` and `max_capacity`.
/// `BytesMut` does not tell how much there is, so this searches; it never allocates.
#[inline]
fn reclaim(empty: &mut BytesMut) {
    let mut step = 1_usize;
    while step > 0 {
        if empty.try_reclaim(empty.capacity().saturating_add(step)) {
            step = step.saturating_mul(2);
        } else {
            step /= 2;
        }
    }
}

impl Clear for BytesMut {
    #[inline]
    fn clear(&mut self) {
        Self::clear(self);
        reclaim(self);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.capacity()
    }
}

impl Fresh for BytesMut {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

#[diagnostic::do_not_recommend]
impl Capacity for BytesMut {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        self.reserve(capacity.saturating_sub(self.len()));
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        let capacity = capacity.max(self.len());
        if self.capacity() > capacity {
            // `BytesMut` cannot shrink in place.
            let mut smaller = Self::with_capacity(capacity);
            smaller.extend_from_slice(self);
            *self = smaller;
        }
    }
}
