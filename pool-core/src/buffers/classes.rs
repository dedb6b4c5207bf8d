//! The size classes of a buffer pool: one pool for each power of two.

use std::sync::OnceLock;

use crate::engine::sys::sync::Mutex;
use crate::engine::typed::blueprint::Blueprint;
use crate::engine::typed::hooks::{Favourite, Reset};
use crate::group::{Group, Kind};
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;
use crate::pool::Pool;

/// Smaller requests share one class. Finer classes there would save less than an object's bookkeeping.
const SMALLEST_BYTES: usize = 64;

pub(crate) struct Classes<T> {
    /// The buffers at `n` have room for exactly `2^n` elements. The last is never built, and saves a bounds check.
    pools: [OnceLock<Pool<Vec<T>>>; usize::BITS as usize + 1],
    building: Mutex<()>,
}

/// The release of the buffers with room for `2^n` elements.
struct Class(usize);

impl<T> Reset<Vec<T>> for Class {
    #[inline(always)]
    fn reset(&self, buffer: &mut Vec<T>) -> bool {
        buffer.clear();
        size_of::<T>() == 0 || buffer.capacity() == 1 << self.0
    }

    #[inline(always)]
    fn heap_bytes(&self, buffer: &mut Vec<T>) -> usize {
        buffer.capacity().wrapping_mul(size_of::<T>())
    }

    #[inline(always)]
    fn favourite(&self) -> Favourite
    where
        Vec<T>: 'static,
    {
        Favourite::of::<(Self, Vec<T>)>(self.0)
    }
}

impl<T: Send + 'static> Classes<T> {
    const SMALLEST: usize = match SMALLEST_BYTES.checked_div(size_of::<T>()) {
        Some(elements @ 1..) => 1 << elements.ilog2(),
        _ => 1,
    };

    pub fn new() -> Self {
        Self {
            pools: [const { OnceLock::new() }; usize::BITS as usize + 1],
            building: Mutex::new(()),
        }
    }

    #[inline(always)]
    fn class_of(capacity: usize) -> usize {
        if size_of::<T>() == 0 {
            return 0;
        }
        let largest_below = capacity.saturating_sub(1) | (Self::SMALLEST - 1);
        largest_below
            .checked_ilog2()
            .map_or(0, |log| log as usize + 1)
    }
}

impl<T: Send + 'static> Group<Classes<T>> {
    #[inline(always)]
    #[track_caller]
    pub fn acquire_with_room(&self, capacity: usize) -> Pooled<Vec<T>> {
        let favourite = Reset::<Vec<T>>::favourite(&Class(Classes::<T>::class_of(capacity)));
        let handle = &self.class_for(capacity).handle;
        Origin::caller().guard(handle.acquire_from(favourite))
    }

    #[inline(always)]
    #[track_caller]
    fn class_for(&self, capacity: usize) -> &Pool<Vec<T>> {
        match self.kind.pools[Classes::<T>::class_of(capacity)].get() {
            Some(pool) => pool,
            None => self.build_class(capacity),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn build_class(&self, capacity: usize) -> &Pool<Vec<T>> {
        let class = Classes::<T>::class_of(capacity);
        let fits = |&room: &usize| std::alloc::Layout::array::<T>(room).is_ok();
        let Some(room) = 1_usize.checked_shl(class as u32).filter(fits) else {
            panic!(
                "no buffer can have room for {capacity} elements of `{}`",
                std::any::type_name::<T>()
            );
        };
        let create = Box::new(move || Vec::with_capacity(room));
        let blueprint = Blueprint::new(create, Class(class), true);
        // Threads wait here and not in the cell, where loom could not see them.
        let _building = self.kind.building.lock();
        self.kind.pools[class].get_or_init(|| self.enrol(blueprint).1)
    }
}

impl<T: Send + 'static> Kind for Classes<T> {
    type Object = Vec<T>;

    fn default_member(group: &Group<Self>) -> Option<&Pool<Vec<T>>> {
        Some(group.class_for(0))
    }
}
