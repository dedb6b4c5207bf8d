//! Expiry with no timestamps: what is marked old when a period begins, and is old when it ends, was idle throughout.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::eviction::Evicted;
use super::state::{Central, State};
use crate::engine::cache::depot::Mark;
use crate::engine::policy::amount::Amount;

/// The idle bytes that the default timeout leaves a pool or a group, so that an ordinary pool never notices it.
const SPARED_BYTES: u64 = 1 << 20;
/// The most that one piece of decay destroys. More would give memory back in fewer uses, and stall each for longer.
const PIECE: Amount = Amount::new(1024, 2 << 20);

impl Central {
    /// Returns up to `most` objects that expired. With no time given, it counts the real time since the last call.
    pub fn tick(&self, elapsed: Option<Duration>, most: usize) -> Evicted {
        let mut state = self.lock();
        state.limits.is_ticked |= elapsed.is_some();
        state.stock.depot.advance(Mark::SinceTick, Mark::Unused);
        self.expire(&mut state, elapsed, Amount::new(most, u64::MAX))
    }

    /// Expires a small piece, by the real time. If the pool no longer needs that, calls `leave` under the lock.
    pub fn decay(&self, leave: impl FnOnce()) -> Evicted {
        let mut state = self.lock();
        state.is_decaying = self.needs_decay(&state);
        if state.is_decaying {
            return self.expire(&mut state, None, PIECE);
        }
        // A pool that has next to nothing idle gives its share back to its group.
        self.claim_spared_bytes(&mut state, 0);
        leave();
        Evicted::default()
    }

    pub(super) fn begin_decay_if_needed(&self, state: &mut State, join: impl FnOnce()) {
        if !state.is_decaying && self.needs_decay(state) {
            state.is_decaying = true;
            join();
        }
    }

    /// Whether the pool goes by the clock, and may have objects that could expire. In a group, others may have used up
    /// the spared bytes.
    fn needs_decay(&self, state: &State) -> bool {
        let limits = &state.limits;
        let idle = state.stock.committed();
        let is_spared =
            limits.idle_timeout.is_none() && self.group.is_none() && idle.bytes <= SPARED_BYTES;
        let goes_by_clock = limits.is_plain && !limits.is_ticked && limits.timeout().is_some();
        goes_by_clock && !is_spared && idle.objects > limits.spared_objects()
    }

    /// Returns the most idle bytes that expiry leaves. The pools of a group share theirs, first come first served.
    fn claim_spared_bytes(&self, state: &mut State, idle_bytes: u64) -> u64 {
        if state.limits.idle_timeout.is_some() {
            return 0;
        }
        let Some(group) = &self.group else {
            return SPARED_BYTES;
        };
        let others = group.spared_bytes.fetch_sub(state.spared_bytes, Relaxed) - state.spared_bytes;
        let available = SPARED_BYTES.saturating_sub(others);
        state.spared_bytes = available.min(idle_bytes);
        group.spared_bytes.fetch_add(state.spared_bytes, Relaxed);
        available
    }

    /// Lets time pass, and evicts until nothing is due or it has reached either measure of `most`.
    fn expire(&self, state: &mut State, given: Option<Duration>, mut most: Amount) -> Evicted {
        let has_period_ended = state.pass_time(given);
        if !has_period_ended && state.stock.depot.count(Mark::Expired) == 0 {
            return Evicted::default();
        }
        let idle_bytes = state.stock.idle().bytes;
        let expirable_bytes = match self.claim_spared_bytes(state, idle_bytes) {
            // Objects of no size expire too.
            0 => u64::MAX,
            spared => idle_bytes.saturating_sub(spared),
        };
        let expirable = Amount::new(state.expirable(), expirable_bytes);
        if has_period_ended && expirable.bytes > 0 {
            let needs_more = expirable.objects > state.stock.depot.count(Mark::Old);
            if needs_more && state.stock.has_old_in_caches() {
                state.steal();
            }
            state.stock.depot.advance(Mark::Old, Mark::Expired);
            state.stock.mark_caches_old();
            // The period begins now that its objects are marked. A steal may have taken a while.
            state.counted_until = given.is_none().then(Instant::now);
        }
        let expired = state.stock.depot.count(Mark::Expired);
        let due = Amount::new(expired.min(expirable.objects), expirable.bytes);
        most.objects = most.objects.min(state.limits.most_in_one_tick());
        let before = state.stock.depot.held();
        let evicted = state.evict_while(|gone| gone.is_below(due.min(most)));
        let gone = before - state.stock.depot.held();
        if !gone.is_below(due) {
            // The rest are spared, until the next period ends.
            state.stock.depot.unmark(Mark::Expired);
        }
        state.counters.expired += gone.objects as u64;
        evicted
    }
}

impl State {
    /// Counts the time that is `given`, or else the real time. Returns whether a period ended, and so the next began.
    fn pass_time(&mut self, given: Option<Duration>) -> bool {
        let now = given.is_none().then(Instant::now);
        let counted = std::mem::replace(&mut self.counted_until, now);
        let elapsed = match (counted, now) {
            (Some(counted), Some(now)) => now - counted,
            // No period has begun, so nothing is marked. This begins the first.
            _ if !self.limits.is_ticked => Duration::MAX,
            _ => given.unwrap_or_default(),
        };
        let Some(timeout) = self.limits.timeout() else {
            return false;
        };
        let period = self.period.saturating_add(elapsed);
        let has_ended = period >= timeout;
        self.period = if has_ended { Duration::ZERO } else { period };
        has_ended
    }
}
