//! Telling [`Trimmer`](trim::Trimmer) about releases, and sending the large ones to it.

use std::sync::atomic::Ordering::Relaxed;

use super::state::{Central, State};
use crate::engine::cache::stack::Cache;
use crate::engine::policy::trim;

impl Central {
    /// For each new object, after its first reset.
    #[inline(always)]
    pub fn note_newborn(&self, heap_bytes: usize) {
        if heap_bytes > self.newborn.load(Relaxed) {
            self.raise_newborn(heap_bytes);
        }
    }

    fn raise_newborn(&self, heap_bytes: usize) {
        let mut state = self.lock();
        let newborn = self.newborn.fetch_max(heap_bytes, Relaxed).max(heap_bytes);
        state.update_size_checks(newborn);
    }
}

impl State {
    /// Follows a change of the limits, or of the size of new objects.
    pub(super) fn update_size_checks(&mut self, newborn: usize) {
        self.stock.set_largest(self.limits.largest_cached(newborn));
        if !self.limits.trims() {
            self.trimmer = None;
        }
    }

    /// Whether `auto_trim` replaces a released object.
    pub(super) fn trims(
        &mut self,
        own: Option<&Cache>,
        id: usize,
        heap_bytes: usize,
        newborn: usize,
    ) -> bool {
        let small = trim::small_limit(newborn);
        let is_large = heap_bytes > small;
        if is_large && self.limits.trims() {
            self.trimmer.get_or_insert_default();
        }
        let Some(trimmer) = &mut self.trimmer else {
            return false;
        };
        // Each thread reports its own, as reading the others' counters would slow them.
        let cached = own.map_or(0, |own| self.stock.take_pushes(own));
        trimmer.count_small_uses(cached + u64::from(!is_large));
        is_large && trimmer.replaces(id, heap_bytes, small)
    }

    pub(super) fn forget_size(&mut self, id: usize) {
        if let Some(trimmer) = &mut self.trimmer {
            trimmer.forget(id);
        }
    }
}
