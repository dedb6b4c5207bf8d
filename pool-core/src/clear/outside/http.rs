//! The parts of a request or a response. `StatusCode` and `Version` are plain data already.

use http::{Extensions, HeaderMap, HeaderName, Method, Uri};

use crate::clear::container::{container, replaced, starts_clear_if, trims};
use crate::clear::refill::refill;
use crate::clear::{Capacity, Clear, Fresh};

replaced!([] Method, |method| *method == Self::default());
replaced!([] Uri, |uri| *uri == Self::default());
container!([] Extensions);

/// The second and later values of a name are in a buffer whose size the map does not tell. With more of them than this,
/// a reset lets go of the map. More would hide more memory from the limits.
const MOST_REPEATS: usize = 64;

/// It has four words of links and hash.
type Entry<T> = (HeaderName, T, [usize; 4]);

impl<T> Clear for HeaderMap<T> {
    #[inline]
    fn clear(&mut self) {
        if self.len() - self.keys_len() > MOST_REPEATS {
            *self = Self::default();
        }
        Self::clear(self);
    }

    /// The index has four bytes a slot, and is three quarters full.
    #[inline]
    fn heap_bytes(&self) -> usize {
        self.capacity() * size_of::<Entry<T>>() + self.capacity().div_ceil(3) * 16
    }

    starts_clear_if!(|map| map.is_empty());

    trims!(|map| map.len() * size_of::<Entry<T>>(), |map, keep| map
        .shrink_to(keep.elements::<Entry<T>>()));
}

impl<T> Fresh for HeaderMap<T> {
    #[inline]
    fn fresh() -> Self {
        Self::default()
    }
}

#[diagnostic::do_not_recommend]
impl<T> Capacity for HeaderMap<T> {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        if self.capacity() < capacity {
            self.reserve(capacity - self.keys_len());
        }
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        let capacity = capacity.max(self.keys_len());
        // The sizes double, and the first that an insertion makes is 6.
        let smallest = if capacity == 0 { 0 } else { 6 };
        if self.capacity() > smallest && self.capacity() / 2 >= capacity {
            let larger = core::mem::replace(self, Self::with_capacity(capacity));
            self.extend(larger);
        }
    }

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        true
    }
}

refill!([T: Clone] HeaderMap<T>, (HeaderName, T), |map, model| {
    Clear::clear(map);
    for (name, value) in model {
        map.append(name, value.clone());
    }
});
