//! Releases inside releases: bounding their depth, so that no chain of guards overflows the stack.

use std::cell::{Cell, RefCell};

use crate::engine::node::header::Node;
use crate::engine::node::list::NodeList;
use crate::engine::sys::sync::per_thread;
use crate::engine::sys::unwind::Panics;

/// Deeper releases are deferred to the outermost. A higher limit takes more stack, and keeps more in program order.
/// A release that destroys its object may count as two levels.
const MAX_DEPTH: usize = 32;

// The parts of the state. They share a word, so that the warm path has one comparison to make.
/// Set while there are deferred releases.
const DEFERRED: usize = 1;
/// Added once for each release that is under way.
const LEVEL: usize = 2;

/// What is to become of an object that has left its guard.
#[derive(Clone, Copy, PartialEq)]
pub enum Disposal {
    /// Hooks, reset and limits.
    Recycle,
    /// `on_release`, then destruction.
    Discard,
    /// Destruction alone, as a panic may have left it half-updated.
    Destroy,
}

const DISPOSALS: [Disposal; 3] = [Disposal::Recycle, Disposal::Discard, Disposal::Destroy];

/// Does all of a release.
pub type Dispose = fn(Node, Disposal);

per_thread! {
    /// A [`LEVEL`] for each release that is under way, and perhaps [`DEFERRED`].
    static STATE: Cell<usize> = Cell::new(0);
}
per_thread! {
    /// By [`Disposal`].
    static LISTS: RefCell<[NodeList; DISPOSALS.len()]> = RefCell::new([NodeList::EMPTY; DISPOSALS.len()]);
}

#[inline(always)]
fn state() -> usize {
    STATE.with(Cell::get)
}

#[inline(always)]
fn set_state(new: usize) {
    STATE.with(|state| state.set(new));
}

fn with_list<R>(disposal: Disposal, change: impl FnOnce(&mut NodeList) -> R) -> R {
    LISTS.with(|lists| change(&mut lists.borrow_mut()[disposal as usize]))
}

/// Whether a release must be [deferred](defer).
#[inline(always)]
pub fn is_too_deep() -> bool {
    state() >= MAX_DEPTH * LEVEL
}

/// Leaves a release to the outermost one.
#[cold]
pub fn defer(node: Node, disposal: Disposal) {
    with_list(disposal, |list| list.push(node));
    set_state(state() | DEFERRED);
}

/// Runs `work`, which must not unwind, one level deeper. The compiler removes the counting if `work` calls nothing.
///
/// Also returns true if the caller must now call [`nested`], to finish the deferred releases.
#[inline(always)]
pub fn one_level_deeper<R>(work: impl FnOnce() -> R) -> (R, bool) {
    let before = state();
    set_state(before + LEVEL);
    let result = work();
    let after = state() - LEVEL;
    set_state(after);
    // The first comparison lets the compiler drop the second with the counting.
    (result, after != before && after == DEFERRED)
}

/// Runs `work`, which must not unwind, one level deeper. The outermost level then finishes the deferred releases. Last,
/// it passes on the first panic that was caught.
#[inline(always)]
pub fn nested(dispose: Dispose, work: impl FnOnce(&mut Panics)) {
    Panics::finish(|panics| {
        one_level_deeper(|| {
            work(panics);
            if state() == LEVEL + DEFERRED {
                finish_deferred(dispose, panics);
            }
        })
    });
}

#[cold]
fn finish_deferred(dispose: Dispose, panics: &mut Panics) {
    let next = |disposal| Some((with_list(disposal, NodeList::pop)?, disposal));
    while let Some((node, disposal)) = DISPOSALS.into_iter().find_map(next) {
        panics.catch(|| dispose(node, disposal));
    }
    set_state(state() & !DEFERRED);
}

/// For a thread that is about to wait for an object, which may be among the releases that it has deferred.
pub fn finish_before_waiting(dispose: Dispose) {
    // Those releases may wait in their turn, so the stack needs a bound here too.
    if state() < 2 * MAX_DEPTH * LEVEL {
        Panics::finish(|panics| one_level_deeper(|| finish_deferred(dispose, panics)));
    }
}
