//! Expiry with no timestamps: what is marked old when a period begins, and is old when it ends, was idle throughout.

use std::time::{Duration, Instant};

use super::eviction::Evicted;
use super::state::{Central, State};
use crate::engine::cache::depot::Mark;

impl Central {
    /// Returns the objects that expired, no more than `most`.
    pub fn tick(&self, elapsed: Duration, most: usize) -> Evicted {
        self.lock().tick(elapsed, most)
    }

    /// Ticks with the real time since the last call, for a reaper that has run since `started`.
    pub fn reap(&self, started: Instant, most: usize) -> Evicted {
        let mut state = self.lock();
        let elapsed = state.clock.uncounted(started, Instant::now());
        let expired = state.tick(elapsed, most);
        // Read again, as a period that began in this tick began only now.
        state.clock.set_counted_until(Instant::now());
        expired
    }
}

impl State {
    fn tick(&mut self, elapsed: Duration, most: usize) -> Evicted {
        self.stock.depot.advance(Mark::SinceTick, Mark::Unused);
        if self.clock.advance(elapsed, self.limits.idle_timeout) {
            let needs_more = self.above_min_idle() > self.stock.depot.count(Mark::Old);
            if needs_more && self.stock.has_old_in_caches() {
                self.steal(None);
            }
            self.stock.depot.advance(Mark::Old, Mark::Expired);
            self.stock.mark_caches_old();
        }
        let expired = self.stock.depot.count(Mark::Expired);
        if expired == 0 {
            return Evicted::default();
        }
        let above_min_idle = self.above_min_idle();
        let count = (above_min_idle.min(expired)).min(self.limits.most_in_one_tick().min(most));
        if count == above_min_idle {
            // The rest are kept by `min_idle`, until the next period ends.
            self.stock.depot.unmark(Mark::Expired);
        }
        self.counters.expired += count as u64;
        self.evict_while(|_, evicted| evicted < count)
    }
}
