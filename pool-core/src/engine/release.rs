//! What happens to an object when its guard lets go.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Cache;
use super::depot::Depot;
use super::nesting::{self, Fate};
use super::node::Node;
use super::panics::{Panics, Payload};
use super::recipe::run_all;
use super::store::Loss;
use super::{Engine, thread};

/// The code that knows a node's type. Each takes a node of its own engine that comes from a guard, on a thread that may
/// use the value.
#[derive(Clone, Copy)]
pub(super) struct Routines {
    pub(super) recycle: unsafe fn(Node),
    /// Never unwinds.
    pub(super) finish: unsafe fn(Node, Fate, &mut Panics),
}

/// Takes an object back from its guard.
///
/// # Safety
///
/// The node comes from a guard, and its value may be used on this thread.
#[inline(always)]
pub(super) unsafe fn release(node: Node) {
    // Asked here, as it would cost the routine a stack frame. With a single call, this is small enough to be inlined
    // in landing pads too, so a guard can stay in a register.
    let routine = if std::thread::panicking() {
        unwound
    } else {
        node.routines().recycle
    };
    // SAFETY: the routine is the node's own or takes any node, and the caller vouches for the rest.
    unsafe { routine(node) }
}

/// The warm path of a release, with reset inlined.
///
/// The lane is closed during the reset, so nested releases take the general path and have their depth counted there.
/// For a reset that calls nothing, the compiler removes that too.
///
/// # Safety
///
/// As for [`Routines`], and the engine's reset is an `R`.
pub(super) unsafe fn express<T: 'static, R: Fn(&mut T)>(node: Node) {
    // SAFETY: the node is of an `Engine<T>`, keeps it alive until the push, and owns a value that this thread may use.
    // The cache is this thread's, which cannot exit during the reset. It was not fenced when it was in the lane, and
    // does not become so while the lane is closed.
    unsafe {
        let engine = node.engine::<T>().as_ref();
        let Some(cache) = engine.store.directory.express::<T>() else {
            return general::<T, R>(node);
        };
        let reset = engine.recipe.reset_as::<R>();
        let value = node.value::<T>().as_mut();
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| {
            (reset_nested as fn(&R, &mut T))(reset, value)
        })) {
            return reset_panicked(node, payload);
        }
        if let Err(node) = Cache::push(cache, node, false) {
            cache_refused(node);
        }
    }
}

/// Called through a pointer, which keeps rustc from inlining it before LLVM has learnt from `&mut` that the value is
/// not the lane.
#[inline]
fn reset_nested<T>(reset: &impl Fn(&mut T), value: &mut T) {
    thread::without_lane(|| reset(value));
}

/// A release that is nested, or in a pool with hooks or a size limit, or on a thread with no lane.
///
/// # Safety
///
/// As for [`express`].
#[inline(never)]
unsafe fn general<T: 'static, R: Fn(&mut T)>(node: Node) {
    // SAFETY: passed on from the caller.
    unsafe {
        nesting::dispose_with(node, Fate::Recycle, |node, fate, panics| {
            finish::<T, R>(node, fate, panics)
        })
    }
}

/// # Safety
///
/// As for [`nesting::dispose`], like the two functions below.
#[cold]
unsafe fn unwound(node: Node) {
    // SAFETY: passed on from the caller.
    unsafe { nesting::dispose(node, Fate::Destroy) }
}

#[cold]
unsafe fn cache_refused(node: Node) {
    // SAFETY: passed on from the caller.
    unsafe { nesting::dispose(node, Fate::Keep) }
}

#[cold]
unsafe fn reset_panicked(node: Node, payload: Payload) {
    let mut panics = Panics::default();
    panics.keep(payload);
    // SAFETY: passed on from the caller.
    panics.catch(|| unsafe { nesting::dispose(node, Fate::Destroy) });
    panics.resume();
}

/// Carries out a fate. Never unwinds.
///
/// # Safety
///
/// As for [`express`].
#[inline(always)]
pub(super) unsafe fn finish<T: 'static, R: Fn(&mut T)>(
    mut node: Node,
    fate: Fate,
    panics: &mut Panics,
) {
    // SAFETY: the node is of an `Engine<T>` whose reset is an `R`, and owns a value that this thread may use. No
    // reference is used after the node has been given away. The cache is this thread's, in the node's pool.
    unsafe {
        let (engine, value) = (node.engine::<T>().as_ref(), node.value::<T>().as_mut());
        let verdict = panics
            .catch(|| engine.prepare(value, fate, engine.recipe.reset_as::<R>()))
            .unwrap_or(Err(Loss::Discarded));
        if let (Ok(()), Some(cache)) = (verdict, engine.store.directory.own::<T>()) {
            match Cache::push(cache, node, cache.as_ref().is_fenced()) {
                Ok(()) => return,
                Err(refused) => node = refused,
            }
        }
        settle::<T>(node, verdict, panics);
    }
}

/// Stores an object under the pool's lock, or destroys it. Never unwinds.
///
/// # Safety
///
/// As for [`Routines`].
#[cold]
#[inline(never)]
unsafe fn settle<T: 'static>(mut node: Node, mut verdict: Result<(), Loss>, panics: &mut Panics) {
    // SAFETY: the node's pointer came from `Arc::into_raw`, and its count is still held. The new count keeps the engine
    // alive after another thread has taken the node and destroyed it.
    let engine = unsafe {
        Arc::increment_strong_count(node.engine::<T>().as_ptr());
        Arc::from_raw(node.engine::<T>().as_ptr())
    };
    if verdict.is_ok() {
        // SAFETY: the node owns a `T` that this thread may use.
        let value = unsafe { node.value::<T>().as_ref() };
        verdict = Err(Loss::Discarded);
        if let Some(heap_bytes) = panics.catch(|| engine.recipe.heap_bytes(value)) {
            engine.check_in();
            // Only a waker can panic here, after the node is stored.
            match panics.catch(|| {
                engine
                    .store
                    .put(node, size_of::<T>().saturating_add(heap_bytes))
            }) {
                Some(Err(refused)) => (node, verdict) = (refused, Err(Loss::Rejected)),
                Some(Ok(())) | None => return let_go(engine, panics),
            }
        }
    }
    if let Err(loss) = verdict {
        let overdue = engine.store.count_loss(&node, loss);
        // SAFETY: the nodes are this engine's, and were just counted. A thread with a guard may use the pool's objects.
        unsafe {
            engine.destroy(node, panics);
            if let Some(overdue) = overdue {
                engine.destroy_all(overdue, panics);
            }
        }
    }
    let_go(engine, panics);
}

/// The count may be the last, even after a node was stored, and the closures' captures have destructors.
fn let_go<T>(engine: Arc<Engine<T>>, panics: &mut Panics) {
    panics.catch(|| drop(engine));
}

impl<T> Engine<T> {
    /// Runs the user's part of a release, and says whether the object may be kept.
    #[inline]
    fn prepare(&self, value: &mut T, fate: Fate, reset: &impl Fn(&mut T)) -> Result<(), Loss> {
        let recipe = &self.recipe;
        match fate {
            Fate::Keep => return Ok(()),
            Fate::Destroy => return Err(Loss::Discarded),
            Fate::Recycle | Fate::Discard => run_all(&recipe.on_release, value),
        }
        if let Fate::Discard = fate {
            return Err(Loss::Discarded);
        }
        if !recipe.keep_if.iter().all(|keep| keep(value)) {
            return Err(Loss::Rejected);
        }
        reset(value);
        match self.max_object_bytes.load(Relaxed) {
            usize::MAX => Ok(()),
            limit if recipe.heap_bytes(value) <= limit => Ok(()),
            _ => Err(Loss::Rejected),
        }
    }

    /// Runs `on_destroy` and drops the value, whichever of them panics. Never unwinds.
    ///
    /// # Safety
    ///
    /// The node is this engine's, counted as destroyed, and its value may be used on this thread. The caller holds a
    /// count on the engine besides the node's.
    pub(super) unsafe fn destroy(&self, node: Node, panics: &mut Panics) {
        // SAFETY: the node owns a `T`, which is dropped once, before the block is freed.
        unsafe {
            let mut value = node.value::<T>();
            nesting::while_destroying(|| {
                for hook in &self.recipe.on_destroy {
                    panics.catch(|| hook(value.as_mut()));
                }
                panics.catch(|| value.drop_in_place());
            });
            node.free::<T>();
        }
        panics.catch(|| self.store.note_dropped());
    }

    /// Returns how many there were.
    ///
    /// # Safety
    ///
    /// As for [`destroy`](Self::destroy), for each node.
    pub(super) unsafe fn destroy_all(&self, mut condemned: Depot, panics: &mut Panics) -> usize {
        let count = condemned.len();
        while let Some(node) = condemned.pop() {
            // SAFETY: passed on from the caller.
            unsafe { self.destroy(node, panics) };
        }
        count
    }
}
