//! The size classes of a buffer pool: one pool for each power of two.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::engine::policy::amount::Amount;
use crate::engine::sys::sync::Mutex;
use crate::engine::sys::unwind::Panics;
use crate::engine::typed::blueprint::Blueprint;
use crate::engine::typed::hooks::{Place, Reset};
use crate::group::borrowers::Borrowers;
use crate::group::{Group, Kind};
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;
use crate::pool::Pool;

/// Smaller requests share one class. Finer classes there would save less than an object's bookkeeping.
const SMALLEST_BYTES: usize = 64;
/// So that a pool which is never ticked also follows a change of sizes. Fewer would take more classes for unused.
const REFUSALS_PER_REVIEW: u32 = 64;

pub(crate) struct Classes<T> {
    /// The buffers at `n` have room for exactly `2^n` elements. The last is never built, and saves a bounds check.
    pools: [OnceLock<Pool<Vec<T>>>; usize::BITS as usize + 1],
    building: Mutex<()>,
    refusals: AtomicU32,
}

/// The release of the buffers with room for `2^n` elements.
struct Class(usize);

impl<T> Reset<Vec<T>> for Class {
    #[inline(always)]
    fn keeps(&self, buffer: &Vec<T>) -> bool {
        size_of::<T>() == 0 || buffer.capacity() == 1 << self.0
    }

    #[inline(always)]
    fn reset(&self, buffer: &mut Vec<T>) -> bool {
        buffer.clear();
        true
    }

    #[inline(always)]
    fn heap_bytes(&self, buffer: &mut Vec<T>) -> usize {
        buffer.capacity().wrapping_mul(size_of::<T>())
    }

    #[inline(always)]
    fn place(&self) -> Place
    where
        Vec<T>: 'static,
    {
        Place::of::<(Self, Vec<T>)>(self.0)
    }

    #[inline(always)]
    fn place_of(&self, buffer: &Vec<T>) -> Place
    where
        Vec<T>: 'static,
    {
        Place::of::<(Self, Vec<T>)>(buffer.capacity().trailing_zeros() as usize)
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
            refusals: AtomicU32::new(0),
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
        let place = Reset::<Vec<T>>::place(&Class(Classes::<T>::class_of(capacity)));
        let handle = &self.class_for(capacity).handle;
        Origin::caller().guard(handle.acquire_at(move || place))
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

    fn make_way(group: &Group<Self>, _: Amount, _: usize, panics: &mut Panics) -> bool {
        let refusals = group.kind.refusals.fetch_add(1, Relaxed);
        refusals.is_multiple_of(REFUSALS_PER_REVIEW) && group.review(panics) > 0
    }

    fn tidy(group: &Group<Self>, was_tick: bool, panics: &mut Panics) -> usize {
        if was_tick { group.review(panics) } else { 0 }
    }

    fn default_member(group: &Group<Self>) -> Option<&Pool<Vec<T>>> {
        Some(group.class_for(0))
    }
}
