//! The limits that no pool can have.

use std::error::Error;
use std::fmt;

use crate::engine::policy::options::Options;

/// A pool cannot have the limits that it was given. The message names the pool and the option.
///
/// ```
/// let builder = pool_core::Pool::<String>::builder().name("lines").min_idle(9).max_idle(2);
/// let error = builder.try_build().unwrap_err();
/// assert_eq!(error.to_string(), "pool `lines`: min_idle(9) is above max_idle(2)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    pool: String,
    misuse: Misuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Misuse {
    NoneLive,
    NoneExpires,
    MinAboveMax {
        min_idle: usize,
        max_idle: usize,
    },
    /// Names the option.
    NoMeasure(&'static str),
}

/// What is wrong with these limits at any time.
fn at_any_time(limits: &Options) -> Result<(), Misuse> {
    let byte_options = [
        ("max_object_bytes", limits.max_object_bytes.is_some()),
        ("max_idle_bytes", limits.max_idle_bytes.is_some()),
        ("auto_trim", limits.auto_trim == Some(true)),
    ];
    match byte_options.into_iter().find(|&(_, is_set)| is_set) {
        Some((option, _)) if limits.cannot_measure => Err(Misuse::NoMeasure(option)),
        _ if limits.max_expired_per_tick == Some(0) => Err(Misuse::NoneExpires),
        _ => Ok(()),
    }
}

/// A running pool may lower `max_idle` below `min_idle`, and cannot change `max_live`.
fn at_build(limits: &Options) -> Result<(), Misuse> {
    let min_idle = limits.min_idle;
    match limits.max_idle {
        _ if limits.max_live == Some(0) => Err(Misuse::NoneLive),
        Some(max_idle) if min_idle > max_idle => Err(Misuse::MinAboveMax { min_idle, max_idle }),
        _ => at_any_time(limits),
    }
}

pub(crate) fn check_new(pool: &str, limits: &Options) -> Result<(), BuildError> {
    at_build(limits).map_err(|misuse| misuse.of(pool))
}

pub(crate) fn check_change(
    pool: &str,
    change: impl FnOnce(&mut Options),
    mut limits: Options,
) -> Result<(), BuildError> {
    change(&mut limits);
    at_any_time(&limits).map_err(|misuse| misuse.of(pool))
}

#[track_caller]
pub(crate) fn or_panic<R>(outcome: Result<R, BuildError>) -> R {
    match outcome {
        Ok(result) => result,
        Err(error) => panic!("{error}"),
    }
}

impl Misuse {
    fn of(self, pool: &str) -> BuildError {
        BuildError {
            pool: pool.to_owned(),
            misuse: self,
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pool `{}`: {}", self.pool, self.misuse)
    }
}

impl Error for BuildError {}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoneLive => {
                f.write_str("with max_live(0) no object could ever be acquired; allow at least 1")
            }
            Self::NoneExpires => f.write_str(
                "with max_expired_per_tick(0) no object could ever expire; allow at least 1",
            ),
            Self::MinAboveMax { min_idle, max_idle } => {
                write!(f, "min_idle({min_idle}) is above max_idle({max_idle})")
            }
            Self::NoMeasure(option) => write!(
                f,
                "{option} has nothing to measure by; give the with_reset builder a `measure`"
            ),
        }
    }
}
