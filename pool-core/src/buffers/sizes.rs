//! The sizes that buffers come in: powers of two up to 4 KiB, and four to each doubling from there.

/// Smaller requests share one size. Finer sizes there would save less than an object's bookkeeping.
const SMALLEST_BYTES: usize = 64;
/// Below this, finer sizes would save little, and leave more of them with no idle buffer.
const FINE_BYTES: usize = 4096;

/// More than the highest [`index`].
pub const SIZES: usize = 4 * usize::BITS as usize;

/// The largest power of two of `T` that fits in `bytes`, or 1.
const fn elements_in<T>(bytes: usize) -> usize {
    match bytes.checked_div(size_of::<T>()) {
        Some(elements @ 1..) => 1 << elements.ilog2(),
        _ => 1,
    }
}

/// One less than the smallest size that has room for `capacity` elements. That size itself may overflow.
#[inline(always)]
pub fn last_place<T>(capacity: usize) -> usize {
    if size_of::<T>() == 0 {
        return 0;
    }
    let place = capacity.saturating_sub(1) | (const { elements_in::<T>(SMALLEST_BYTES) } - 1);
    let power_of_two = usize::MAX.checked_shr(place.leading_zeros()).unwrap_or(0);
    let is_fine = place >= const { elements_in::<T>(FINE_BYTES) };
    place | power_of_two >> if is_fine { 3 } else { 0 }
}

/// A number of its own for the size with this [`last_place`].
#[inline(always)]
pub fn index(last_place: usize) -> usize {
    let log = (last_place | 1).ilog2() as usize;
    4 * log + (last_place >> log.saturating_sub(2) & 3)
}
