//! The slow path of a release, and the ways onto it from the warm one. A function that is given `panics` never unwinds.

use super::hooks::Place;
use super::object::Object;
use crate::engine::central::population::Verdict;
use crate::engine::local::nesting;
use crate::engine::node::header::{Disposal, OwnsNode};
use crate::engine::sys::process;
use crate::engine::sys::unwind::{Panics, Payload};

/// How hard a release looks for its thread's cache.
enum Search {
    /// The warm path, for a pool with this place.
    Quick(Place),
    /// Also what that can miss.
    Thorough,
}

/// Pushes the object to this thread's cache, with no lock.
#[inline(always)]
fn cache<T: 'static>(
    object: Object<T>,
    heap_bytes: usize,
    search: Search,
) -> Result<(), Object<T>> {
    // SAFETY: the object keeps its pool alive until it is in the cache. Another thread may then destroy it and so end the
    // pool, but a push is the look-up's last use of either.
    let core = unsafe { object.core_ptr().as_ref() };
    let lookup = core.directory.lookup();
    match search {
        Search::Quick(place) => lookup.push::<T, _>(place, object, heap_bytes),
        Search::Thorough => {
            lookup.push_slowly::<T, _>(core.hooks.reset.place(), object, heap_bytes)
        }
    }
}

/// Still the warm path, for an object of another pool than the last acquire of its type.
#[cold]
#[inline(never)]
pub fn finish_unfavoured<T: 'static>(object: Object<T>, heap_bytes: usize, place: Place) {
    if let Err(object) = cache(object, heap_bytes, Search::Quick(place)) {
        finish_unpushed(object, heap_bytes);
    }
}

#[cold]
#[inline(never)]
fn finish_unpushed<T: 'static>(object: Object<T>, heap_bytes: usize) {
    if let Err(object) = cache(object, heap_bytes, Search::Thorough) {
        let size = size_of::<T>();
        nesting::nested(|panics| settle(object, Verdict::Keep { size, heap_bytes }, panics));
    }
}

#[cold]
#[inline(never)]
pub fn finish_after_hook<T: 'static>(object: Object<T>) {
    nesting::nested(|panics| recycle(object, panics));
}

#[cold]
#[inline(never)]
pub fn finish_recycled<T: 'static>(object: Object<T>, heap_bytes: Option<usize>) {
    nesting::nested(|panics| keep_or_reject(object, heap_bytes, panics));
}

#[cold]
#[inline(never)]
pub fn finish_panicked<T: 'static>(object: Object<T>, payload: Payload) {
    nesting::nested(|panics| {
        panics.keep(payload);
        settle(object, Verdict::Discarded, panics);
    });
}

/// The vtable's `dispose`.
pub fn dispose<T: 'static>(mut object: Object<T>, disposal: Disposal, panics: &mut Panics) {
    let (core, value) = object.parts();
    let hook_returned = match &core.hooks.on_release {
        Some(hook) if disposal != Disposal::Destroy => panics.catch(|| hook(value)).is_some(),
        _ => true,
    };
    if hook_returned && disposal == Disposal::Recycle {
        recycle(object, panics);
    } else {
        settle(object, Verdict::Discarded, panics);
    }
}

fn recycle<T: 'static>(mut object: Object<T>, panics: &mut Panics) {
    let (core, value) = object.parts();
    match panics.catch(|| core.hooks.recycle(&*core.hooks.reset, value)) {
        Some(heap_bytes) => keep_or_reject(object, heap_bytes, panics),
        None => settle(object, Verdict::Discarded, panics),
    }
}

fn keep_or_reject<T: 'static>(object: Object<T>, heap_bytes: Option<usize>, panics: &mut Panics) {
    let Some(heap_bytes) = heap_bytes else {
        return settle(object, Verdict::Rejected, panics);
    };
    if let Err(object) = cache(object, heap_bytes, Search::Thorough) {
        let size = size_of::<T>();
        settle(object, Verdict::Keep { size, heap_bytes }, panics);
    }
}

/// Stores an object under the pool's lock, or destroys it.
#[inline(never)]
fn settle<T: 'static>(object: Object<T>, verdict: Verdict, panics: &mut Panics) {
    if process::is_exiting() {
        return;
    }
    // Keeps the pool alive after another thread has taken the object and destroyed it.
    let core = object.core();
    core.prepare_cache(panics);
    core.offer(object.into_node(), verdict, false, panics);
    // The count may be the last, and the pool's closures have destructors.
    panics.catch(|| drop(core));
}
