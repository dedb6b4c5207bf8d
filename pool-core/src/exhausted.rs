use core::error::Error;
use core::fmt;
use core::time::Duration;

/// The pool had nothing idle, and may not create more: it is at its [`max_live`](crate::PoolBuilder::max_live), or is a
/// [`FixedPool`](crate::FixedPool).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exhausted {
    limit: &'static str,
    waited: Option<Duration>,
}

impl Exhausted {
    pub(crate) const FIXED: Self = Self {
        limit: "its fixed capacity",
        waited: None,
    };
    #[cfg(feature = "std")]
    pub(crate) const AT_ONCE: Self = Self {
        limit: "max_live",
        waited: None,
    };

    #[cfg(feature = "std")]
    pub(crate) fn after(timeout: Duration) -> Self {
        Self {
            waited: Some(timeout),
            ..Self::AT_ONCE
        }
    }
}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the pool is exhausted: it has reached {} and nothing is idle",
            self.limit
        )?;
        self.waited
            .map_or(Ok(()), |waited| write!(f, " after waiting {waited:?}"))
    }
}

impl Error for Exhausted {}
