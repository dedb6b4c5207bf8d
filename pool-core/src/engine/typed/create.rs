//! Making new objects.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::core::{Core, UserCode};
use super::object;
use crate::engine::node::header::Node;
use crate::engine::sys::unwind::Panics;

/// The right to create one object. Dropping it frees the `max_live` permit that was taken for that.
pub struct Reservation<'a>(pub &'a Core);

impl Reservation<'_> {
    /// Passes the permit on to a new object, and gives that its first reset. Returns it with its heap bytes.
    /// Trimming leaves the room that a typical object has.
    #[inline(always)]
    pub fn fill(
        self,
        code: &(impl UserCode + ?Sized),
        mut node: Node,
        is_from_user: bool,
        is_typical: bool,
    ) -> (Node, usize) {
        let core = std::mem::ManuallyDrop::new(self).0;
        let value = Core::code_and_value(&mut node).1;
        match catch_unwind(AssertUnwindSafe(|| code.reset_new(value, is_from_user))) {
            Ok(heap_bytes) => {
                if is_typical && heap_bytes > core.initial_heap.load(Relaxed) {
                    core.initial_heap.fetch_max(heap_bytes, Relaxed);
                }
                (node, heap_bytes)
            }
            Err(payload) => {
                core.central.count_stillborn();
                object::destroy(node, true, &mut Panics::default());
                resume_unwind(payload)
            }
        }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.central.free_permit(&mut Panics::default());
    }
}

impl Core {
    /// Creates up to `count` idle objects, and returns how many.
    pub fn add(&self, count: usize) -> usize {
        Panics::finish(|panics| self.own_cache(panics));
        (0..count)
            .take_while(|_| self.central.reserve_for_stocking() && self.add_one())
            .count()
    }

    fn add_one(&self) -> bool {
        let (node, heap_bytes) = self.code.create(self);
        Panics::finish(|panics| {
            let Err(node) = self.store(node, heap_bytes, true, panics) else {
                return true;
            };
            self.central.count_stillborn();
            object::destroy(node, true, panics);
            false
        })
    }
}
