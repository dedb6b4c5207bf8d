//! Releases inside releases: bounding their depth, so that no chain of guards overflows the stack.

use std::cell::Cell;
use std::ptr::{self, NonNull};

use super::new_guards::{Age, NewGuards};
use super::node::{Header, Node};
use super::panics::Panics;
use super::sync::per_thread;

/// Deeper releases wait for the outermost. A higher limit takes more stack, and keeps more releases in program order.
const MAX_DEPTH: usize = 32;

/// What is left to do with an object that has left its guard.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// The whole release: hooks, reset, limits.
    Recycle,
    /// It is reset, and needs a place.
    Keep,
    /// `on_release`, then destruction.
    Discard,
    /// Destruction alone: it may be half-updated.
    Destroy,
}

impl Fate {
    /// In order of their discriminants, which fit the spare bits of a node's address.
    const ALL: [Self; 4] = [Self::Recycle, Self::Keep, Self::Discard, Self::Destroy];
    const MASK: usize = Self::ALL.len() - 1;
}

const _: () = assert!(align_of::<Header>() > Fate::MASK);

struct Nesting {
    depth: Cell<usize>,
    /// A list through the nodes. Each pointer is tagged with the fate of the node that it points to.
    deferred: Cell<*mut Header>,
    /// How many destructions are under way.
    destroying: Cell<usize>,
    /// Records while a panicking thread destroys an object. The panic has not touched these guards, and destroying
    /// their objects would never end for a destructor that borrows from its own pool.
    unscathed: NewGuards,
    /// Records during `repeat_while_guards_return`.
    made_in_sweep: NewGuards,
    /// A guard from before the sweep has been dropped.
    returned: Cell<bool>,
}

per_thread! {
    static NESTING: Nesting = Nesting {
        depth: Cell::new(0),
        deferred: Cell::new(ptr::null_mut()),
        destroying: Cell::new(0),
        unscathed: NewGuards::new(),
        made_in_sweep: NewGuards::new(),
        returned: Cell::new(false),
    };
}

impl Nesting {
    #[cold]
    fn defer(&self, mut node: Node, fate: Fate) {
        node.set_next(self.deferred.get());
        self.deferred.set(
            node.as_ptr()
                .as_ptr()
                .map_addr(|address| address | fate as usize),
        );
    }

    #[cold]
    fn finish_deferred(&self, panics: &mut Panics) {
        while let Some(header) = NonNull::new(
            self.deferred
                .get()
                .map_addr(|address| address & !Fate::MASK),
        ) {
            let fate = Fate::ALL[self.deferred.get().addr() & Fate::MASK];
            // SAFETY: `defer` gave the node to this list and linked it, and the caller of `dispose` vouched for it.
            unsafe {
                let node = Node::from_ptr(header);
                self.deferred.set(node.next());
                (node.routines().finish)(node, fate, panics);
            }
        }
    }
}

/// Carries out `fate`, now or before the outermost call returns.
///
/// # Safety
///
/// The node comes from a guard, and its value may be used on this thread.
#[inline(never)]
pub(super) unsafe fn dispose(node: Node, fate: Fate) {
    let finish = node.routines().finish;
    // SAFETY: the routine is the node's own, and the caller vouches for the rest.
    unsafe { dispose_with(node, fate, |node, fate, panics| finish(node, fate, panics)) }
}

/// [`dispose`] for a caller that knows the node's `finish`, and can have it inlined.
///
/// # Safety
///
/// As for `dispose`, and `finish` does what the node's routine does.
#[inline(always)]
pub(super) unsafe fn dispose_with(
    node: Node,
    fate: Fate,
    finish: impl FnOnce(Node, Fate, &mut Panics),
) {
    let mut panics = Panics::default();
    NESTING.with(|nesting| {
        if nesting.made_in_sweep.forget(&node) == Some(Age::Old) {
            nesting.returned.set(true);
        }
        let fate = match fate {
            Fate::Destroy if nesting.unscathed.forget(&node) == Some(Age::New) => Fate::Recycle,
            fate => fate,
        };
        let depth = nesting.depth.get();
        if depth == MAX_DEPTH {
            return nesting.defer(node, fate);
        }
        // `finish` never unwinds, so the depth needs no guard.
        nesting.depth.set(depth + 1);
        finish(node, fate, &mut panics);
        if depth == 0 && !nesting.deferred.get().is_null() {
            nesting.finish_deferred(&mut panics);
        }
        nesting.depth.set(depth);
    });
    panics.resume();
}

/// For a thread that is about to block: it may be waiting for an object that it has deferred itself.
pub(super) fn finish_deferred() {
    let mut panics = Panics::default();
    NESTING.with(|nesting| nesting.finish_deferred(&mut panics));
    panics.resume();
}

/// Runs `destruction`, which must not unwind.
pub(super) fn while_destroying(destruction: impl FnOnce()) {
    // A thread that is exiting has no thread-locals under loom.
    let count = |step| {
        let _ = NESTING.try_with(|nesting| {
            nesting
                .destroying
                .set(nesting.destroying.get().wrapping_add_signed(step))
        });
    };
    count(1);
    if std::thread::panicking() {
        NESTING.with(|nesting| nesting.unscathed.record(destruction));
    } else {
        destruction();
    }
    count(-1);
}

pub(super) fn is_destroying() -> bool {
    NESTING.with(|nesting| nesting.destroying.get() > 0)
}

/// Whether [`note_new_guard`] has anything to do.
#[inline]
pub(super) fn is_recording() -> bool {
    NESTING.with(|nesting| nesting.unscathed.is_recording() || nesting.made_in_sweep.is_recording())
}

#[inline]
pub(super) fn note_new_guard(node: &Node) {
    NESTING.with(|nesting| {
        nesting.unscathed.note(node);
        nesting.made_in_sweep.note(node);
    });
}

/// Runs `pass`, which must not unwind, and again for as long as it drops guards that are older than this call. Those
/// that it makes itself do not count, as destructors could go on making them for ever.
pub(crate) fn repeat_while_guards_return(mut pass: impl FnMut()) {
    NESTING.with(|nesting| {
        nesting.made_in_sweep.record(|| {
            pass();
            while nesting.returned.take() {
                pass();
            }
        });
    });
}
