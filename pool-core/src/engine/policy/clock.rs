//! Expiry periods. What is idle when one begins, and still untouched when it ends, has been idle for a whole timeout.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Clock {
    /// Counted since the period began, while there was a timeout.
    elapsed: Duration,
    real_time: RealTime,
}

/// How far a reaper's time has been counted. Each pool keeps its own, as a reaper may reach it late.
#[derive(Clone, Copy, Default)]
enum RealTime {
    /// No period has begun, so counting too much expires nothing.
    #[default]
    Unused,
    /// A tick began the period, and ticks read no clock.
    Unknown,
    Until(Instant),
}

impl Clock {
    /// Returns whether a period ended, and so the next began.
    pub fn advance(&mut self, by: Duration, timeout: Option<Duration>) -> bool {
        let Some(timeout) = timeout.filter(|&it| it != Duration::MAX) else {
            return false;
        };
        self.elapsed = self.elapsed.saturating_add(by);
        let ended = self.elapsed >= timeout;
        if ended {
            self.elapsed = Duration::ZERO;
            self.real_time = RealTime::Unknown;
        }
        ended
    }

    /// The real time that has yet to be counted, for a reaper that has run since `started`.
    pub fn uncounted(&self, started: Instant, now: Instant) -> Duration {
        now.saturating_duration_since(match self.real_time {
            RealTime::Unused => started,
            RealTime::Unknown => now,
            RealTime::Until(counted) => counted.max(started),
        })
    }

    pub fn set_counted_until(&mut self, instant: Instant) {
        self.real_time = RealTime::Until(instant);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_period_is_at_least_the_timeout_and_stands_still_without_one() {
        let (mut clock, timeout) = (Clock::default(), Some(3 * SECOND));
        assert!(!clock.advance(2 * SECOND, timeout));
        assert!(!clock.advance(Duration::MAX, None));
        assert!(clock.advance(2 * SECOND, timeout));
        assert!(
            !clock.advance(2 * SECOND, timeout),
            "the second left over belongs to the old period"
        );
    }

    #[test]
    fn real_time_counts_only_since_the_period_began_and_the_reaper_started() {
        let start = Instant::now();
        let at = |seconds: u32| start + seconds * SECOND;
        let mut clock = Clock::default();
        assert_eq!(clock.uncounted(at(0), at(5)), 5 * SECOND);
        clock.set_counted_until(at(5));
        assert_eq!(clock.uncounted(at(0), at(7)), 2 * SECOND);
        assert_eq!(clock.uncounted(at(60), at(61)), SECOND);
        assert!(clock.advance(SECOND, Some(SECOND)));
        assert_eq!(clock.uncounted(at(0), at(9)), Duration::ZERO);
    }
}
