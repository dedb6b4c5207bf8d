//! Expiry periods. What is idle when one begins, and still untouched when it ends, has been idle for a whole timeout.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Clock {
    /// Counted since the period began, while there was a timeout.
    elapsed: Duration,
    /// How far real time has been counted. It is unknown after a tick, which reads no clock.
    pub counted_until: Option<Instant>,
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
        }
        ended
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
}
