//! Expiry with no timestamps: what is marked old when a period begins, and is old when it ends, was idle throughout.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::eviction::Evicted;
use super::state::{Central, State};
use crate::engine::cache::depot::Mark;

/// The idle bytes that the default timeout leaves a pool or a group, so that an ordinary pool never notices it.
const SPARED_BYTES: u64 = 1 << 20;
/// The most that one piece of decay destroys. More would give memory back in fewer uses, and stall each for longer.
const PIECE_OBJECTS: usize = 1024;
const PIECE_BYTES: u64 = 2 << 20;

impl Central {
    /// Returns the objects that expired, no more than `most`.
    pub fn tick(&self, elapsed: Duration, most: usize) -> Evicted {
        let mut state = self.lock();
        state.limits.is_ticked = true;
        state.clock.counted_until = None;
        state.stock.depot.advance(Mark::SinceTick, Mark::Unused);
        self.expire(&mut state, elapsed, most, u64::MAX)
    }

    /// Ticks with the real time since the last call.
    pub fn reap(&self, most: usize) -> Evicted {
        let mut state = self.lock();
        state.stock.depot.advance(Mark::SinceTick, Mark::Unused);
        self.expire_by_clock(&mut state, most, u64::MAX)
    }

    /// A [`reap`](Self::reap) that destroys only a small piece. `None` once the pool no longer needs to decay.
    pub fn decay(&self) -> Option<Evicted> {
        let mut state = self.lock();
        state.is_decaying = self.needs_decay(&state);
        let decays = state.is_decaying;
        // A pool that has next to nothing idle gives its share back to its group.
        (!decays).then(|| self.spared_bytes(&mut state, 0));
        decays.then(|| self.expire_by_clock(&mut state, PIECE_OBJECTS, PIECE_BYTES))
    }

    pub(super) fn begins_decay(&self, state: &mut State) -> bool {
        let begins = !state.is_decaying && self.needs_decay(state);
        state.is_decaying |= begins;
        begins
    }

    /// Whether the pool goes by the clock, and may have objects that could expire.
    fn needs_decay(&self, state: &State) -> bool {
        let (limits, idle) = (&state.limits, state.stock.committed());
        let is_spared =
            limits.idle_timeout.is_none() && self.group.is_none() && idle.bytes <= SPARED_BYTES;
        let goes_by_clock =
            limits.is_plain && !limits.is_ticked && limits.idle_timeout != Some(Duration::MAX);
        goes_by_clock && !is_spared && idle.objects > limits.spared_objects()
    }

    fn expire_by_clock(&self, state: &mut State, most: usize, bytes: u64) -> Evicted {
        let elapsed = match state.clock.counted_until {
            Some(counted) => counted.elapsed(),
            None if state.limits.is_ticked => Duration::ZERO,
            // No period has begun, so nothing is marked. This begins the first.
            None => Duration::MAX,
        };
        let expired = self.expire(state, elapsed, most, bytes);
        // Read again, as a period that began in this tick began only now.
        state.clock.counted_until = Some(Instant::now());
        expired
    }

    /// The idle bytes that expiry leaves. The pools of a group share theirs, first come first served.
    fn spared_bytes(&self, state: &mut State, idle_bytes: u64) -> u64 {
        let all = state.limits.idle_timeout.map_or(SPARED_BYTES, |_| 0);
        let Some(group) = &self.group else {
            return all;
        };
        let others = group.spared_bytes.fetch_sub(state.spared_bytes, Relaxed) - state.spared_bytes;
        state.spared_bytes = all.saturating_sub(others).min(idle_bytes);
        group.spared_bytes.fetch_add(state.spared_bytes, Relaxed);
        all.saturating_sub(others)
    }

    /// Lets time pass. Evicts no more than `most` objects, and stops once it has evicted `most_bytes`.
    fn expire(
        &self,
        state: &mut State,
        elapsed: Duration,
        most: usize,
        most_bytes: u64,
    ) -> Evicted {
        let has_period_ended = state.clock.advance(elapsed, state.limits.timeout());
        if !has_period_ended && state.stock.depot.count(Mark::Expired) == 0 {
            return Evicted::default();
        }
        let (expirable, idle_bytes) = (state.expirable(), state.stock.idle().bytes);
        let spared_bytes = self.spared_bytes(state, idle_bytes);
        let is_above = |bytes: u64| bytes > spared_bytes || spared_bytes == 0;
        if has_period_ended && is_above(idle_bytes) {
            let needs_more = expirable > state.stock.depot.count(Mark::Old);
            (needs_more && state.stock.has_old_in_caches()).then(|| state.steal());
            state.stock.depot.advance(Mark::Old, Mark::Expired);
            state.stock.mark_caches_old();
        }
        let (most, before) = (
            most.min(state.limits.most_in_one_tick()),
            state.stock.depot.held().bytes,
        );
        let freed = |state: &State| before - state.stock.depot.held().bytes;
        let is_due = |state: &State, evicted| {
            let has_expired = state.stock.depot.count(Mark::Expired) > 0;
            has_expired && evicted < expirable && is_above(idle_bytes.saturating_sub(freed(state)))
        };
        let evicted = state
            .evict_while(|it, count| is_due(it, count) && count < most && freed(it) < most_bytes);
        if !is_due(state, evicted.count) {
            // The rest are spared, until the next period ends.
            state.stock.depot.unmark(Mark::Expired);
        }
        state.counters.expired += evicted.count as u64;
        evicted
    }
}
