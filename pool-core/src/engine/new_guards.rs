//! Telling the guards that a thread made during some work from those that it had before.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::node::{Header, Node};
use super::shortcut::Shortcuts;
use super::thread;

pub(super) struct NewGuards {
    recording: Cell<bool>,
    /// Freed at the end of [`record`](Self::record), so a thread-local that holds it needs no destructor.
    nodes: ManuallyDrop<RefCell<BTreeSet<NonNull<Header>>>>,
}

#[derive(PartialEq)]
pub(super) enum Age {
    New,
    Old,
}

impl NewGuards {
    pub(super) const fn new() -> Self {
        Self {
            recording: Cell::new(false),
            nodes: ManuallyDrop::new(RefCell::new(BTreeSet::new())),
        }
    }

    /// Runs `work`, which must not unwind. The lane and the shortcuts are closed, so that no guard comes or goes unseen.
    /// A nested call shares the record of the outer one.
    #[cold]
    pub(super) fn record(&self, work: impl FnOnce()) {
        if self.recording.replace(true) {
            return work();
        }
        thread::enrol();
        thread::with_shortcuts(Shortcuts::forget_all);
        thread::without_lane(work);
        self.recording.set(false);
        self.nodes.take();
    }

    #[inline]
    pub(super) fn is_recording(&self) -> bool {
        self.recording.get()
    }

    #[inline]
    pub(super) fn note(&self, node: &Node) {
        if self.recording.get() {
            self.insert(node.as_ptr());
        }
    }

    /// Ends the entry of a guard that is being dropped. `None` if nothing is being recorded.
    #[inline]
    pub(super) fn forget(&self, node: &Node) -> Option<Age> {
        self.recording.get().then(|| self.remove(node.as_ptr()))
    }

    #[cold]
    fn insert(&self, node: NonNull<Header>) {
        self.nodes.borrow_mut().insert(node);
    }

    #[cold]
    fn remove(&self, node: NonNull<Header>) -> Age {
        if self.nodes.borrow_mut().remove(&node) {
            Age::New
        } else {
            Age::Old
        }
    }
}
