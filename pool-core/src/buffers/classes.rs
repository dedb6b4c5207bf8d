//! The size classes of a buffer pool: one pool for each size.

use std::sync::{OnceLock, Weak};

use super::sizes::{SIZES, index, last_place};
use crate::engine::policy::stats::Event;
use crate::engine::sys::sync::Mutex;
use crate::engine::typed::blueprint::Blueprint;
use crate::engine::typed::hooks::{Favourite, Reset};
use crate::engine::typed::lease::Lease;
use crate::group::{Group, Kind};
use crate::pool::Pool;

pub(crate) struct Classes<T: Send + 'static> {
    /// By the [`index`] of the room that each of their buffers has.
    pools: [OnceLock<Pool<Vec<T>>>; SIZES],
    building: Mutex<()>,
    pub group: OnceLock<Weak<Group<Self>>>,
}

/// The release of the buffers with room for exactly `room` elements.
struct Class<T: Send + 'static> {
    room: usize,
    favourite: Favourite,
    group: Weak<Group<Classes<T>>>,
}

#[inline(always)]
fn favourite<T: Send + 'static>(index: usize) -> Favourite {
    Favourite::of::<Class<T>>(index)
}

impl<T: Send + 'static> Reset<Vec<T>> for Class<T> {
    #[inline(always)]
    fn reset(&self, buffer: &mut Vec<T>) -> Result<usize, Event> {
        buffer.clear();
        match size_of::<T>() == 0 || buffer.capacity() == self.room {
            true => Ok(0),
            false => Err(self.pass_on(buffer)),
        }
    }

    #[inline(always)]
    fn heap_bytes(&self, buffer: &mut Vec<T>) -> usize {
        buffer.capacity().wrapping_mul(size_of::<T>())
    }

    #[inline(always)]
    fn favourite(&self) -> Favourite {
        self.favourite
    }
}

impl<T: Send + 'static> Class<T> {
    /// Moves a buffer that has grown to the class of its new size. Returns what this class counts it as.
    #[cold]
    fn pass_on(&self, buffer: &mut Vec<T>) -> Event {
        let group = self
            .group
            .upgrade()
            .filter(|_| buffer.capacity() > self.room);
        let Some((group, room)) = group.zip(room_for::<T>(buffer.capacity())) else {
            return Event::Rejected;
        };
        // The callers of this class can take it back only if it has at most doubled. If nobody else asks for its size,
        // more would only pile up.
        let most_idle = match room / 2 <= self.room {
            true => group.class(self.room).stats().peak,
            false => 1,
        };
        let class = group.class(room);
        if class.stats().idle >= most_idle || buffer.try_reserve_exact(room).is_err() {
            return Event::Rejected;
        }
        drop(class.handle.attach(std::mem::take(buffer)));
        Event::Detached
    }
}

/// The size for `capacity` elements, if a buffer can be that large.
fn room_for<T>(capacity: usize) -> Option<usize> {
    let room = last_place::<T>(capacity).checked_add(1);
    room.filter(|&room| std::alloc::Layout::array::<T>(room).is_ok())
}

impl<T: Send + 'static> Classes<T> {
    pub fn new() -> Self {
        Self {
            pools: [const { OnceLock::new() }; SIZES],
            building: Mutex::new(()),
            group: OnceLock::new(),
        }
    }
}

impl<T: Send + 'static> Group<Classes<T>> {
    /// A buffer of the size for `capacity`, from this thread's cache.
    #[inline(always)]
    pub fn acquire_warm(&self, capacity: usize) -> Option<Lease<Vec<T>>> {
        let index = index(last_place::<T>(capacity));
        self.kind.pools[index]
            .get()?
            .handle
            .acquire_warm(favourite::<T>(index))
    }

    /// An idle buffer with up to twice the room, or else a new one. `None` if no buffer can be that large.
    #[cold]
    pub fn acquire_slowly<E>(
        &self,
        capacity: usize,
        create: impl FnOnce(usize) -> Result<Vec<T>, E>,
    ) -> Option<Result<Lease<Vec<T>>, E>> {
        let room = room_for::<T>(capacity)?;
        let larger = |&room: &usize| {
            room_for::<T>(room + 1).filter(|&it| it > room && it.div_ceil(2) <= capacity)
        };
        let take_idle = |room: usize| {
            let pool = self.kind.pools[index(room - 1)].get()?;
            pool.handle.acquire_or_try(|| Err(())).ok()
        };
        Some(
            match std::iter::successors(Some(room), larger).find_map(take_idle) {
                Some(idle) => Ok(idle),
                None => self.class(room).handle.acquire_or_try(|| create(room)),
            },
        )
    }

    fn class(&self, room: usize) -> &Pool<Vec<T>> {
        let (index, group) = (index(room - 1), self.kind.group.get());
        let build = || {
            let class = Class {
                room,
                favourite: favourite::<T>(index),
                group: group.cloned().unwrap_or_default(),
            };
            let mut blueprint = Blueprint::new(move || Vec::with_capacity(room), class);
            blueprint.plain();
            self.enrol(blueprint).1
        };
        self.kind.pools[index].get().unwrap_or_else(|| {
            // Threads wait here and not in the cell, where loom could not see them.
            let _building = self.kind.building.lock();
            self.kind.pools[index].get_or_init(build)
        })
    }
}

impl<T: Send + 'static> Kind for Classes<T> {
    type Object = Vec<T>;

    fn default_member(group: &Group<Self>) -> Option<&Pool<Vec<T>>> {
        room_for::<T>(0).map(|room| group.class(room))
    }
}
