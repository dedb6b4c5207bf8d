//! `BytesMut` and `Bytes`.

use bytes::{Buf, BufMut, Bytes, BytesMut};

use crate::clear::container::{replaced, starts_clear_if, trims};
use crate::clear::refill::refill;
use crate::clear::{Capacity, Clear, Fresh};

/// Whether a part that was split off still uses the buffer's memory. Only its sole owner can take a byte back.
#[inline]
fn is_shared(empty: &mut BytesMut) -> bool {
    let capacity = empty.capacity();
    if capacity > 0 {
        empty.put_u8(0);
        empty.advance(1);
    }
    !empty.try_reclaim(capacity.max(1))
}

/// Takes back the room that `advance` and `split` gave away.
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
        if is_shared(self) {
            // It would keep all that memory alive after the other parts have gone, and cannot tell how much that is.
            // It gets no new buffer, which the next use might outgrow and so allocate twice.
            *self = Self::new();
        } else {
            reclaim(self);
        }
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.capacity()
    }

    starts_clear_if!(|bytes| bytes.is_empty());

    trims!(Self::len, |bytes, keep| bytes.shrink_to(keep.bytes()));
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

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        true
    }
}

refill!([] BytesMut, u8, |bytes, model| {
    Clear::clear(bytes);
    bytes.extend_from_slice(model);
});

replaced!([] Bytes, |bytes| bytes.is_empty());
// A clone shares the bytes, so only an empty one is flat.
refill!([] Bytes, Self);
