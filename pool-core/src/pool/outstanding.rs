use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;

use super::Pool;

/// The objects of one pool that were acquired at one place in the code and are still in use.
///
/// Needs the `track` feature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outstanding {
    /// The pool's name.
    pub pool: String,
    /// The call that acquired or attached them.
    pub location: &'static Location<'static>,
    /// How many they are.
    pub count: u64,
}

impl Outstanding {
    /// Counts how often each place occurs, and puts the largest first.
    pub(crate) fn list(
        pool: &str,
        callers: impl IntoIterator<Item = &'static Location<'static>>,
    ) -> Vec<Self> {
        let mut sums = BTreeMap::new();
        for location in callers {
            *sums.entry(location).or_default() += 1;
        }
        let describe = |(location, count)| Self {
            pool: pool.to_owned(),
            location,
            count,
        };
        let mut sites: Vec<_> = sums.into_iter().map(describe).collect();
        sites.sort_by_key(|site| Reverse(site.count));
        sites
    }
}

impl fmt::Display for Outstanding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} acquired at {}",
            self.count, self.pool, self.location
        )
    }
}

impl<T> Pool<T> {
    /// Where the objects that are in use were acquired, the largest count first. A count that only grows is a leak.
    ///
    /// Needs the `track` feature.
    ///
    /// ```
    /// let pool = pool_core::Pool::<String>::new();
    /// let (held, line) = (pool.acquire(), line!());
    ///
    /// let sites = pool.outstanding();
    /// assert_eq!((sites[0].location.line(), sites[0].count), (line, 1));
    /// ```
    #[must_use]
    #[doc(alias("EnableStrictCheck", "collectionCheck"))]
    pub fn outstanding(&self) -> Vec<Outstanding> {
        Outstanding::list(self.name(), self.handle.callers())
    }
}
