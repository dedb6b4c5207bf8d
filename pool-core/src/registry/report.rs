//! A snapshot of every pool's counters.

use super::list::pools;
use super::settings;
use crate::engine::policy::stats::Stats;

/// Takes a snapshot of every listed pool.
///
/// ```standalone_crate
/// use pool_core::{Pool, registry};
///
/// let pool = Pool::<String>::builder().name("lines").build();
/// registry::add(&pool);
/// drop(pool.acquire());
/// let _held = pool.acquire();
///
/// let report = registry::report();
/// assert_eq!(report.rows()[0].stats.in_use, 1);
/// assert_eq!(
///     report.to_string(),
///     "pool   idle  in use  acquired  released  created  destroyed  hit rate  peak  idle bytes\n\
///      lines     0       1         2         1        1          0     50.0%     1         0 B\n\
///      total     0       1         2         1        1          0     50.0%     1         0 B"
/// );
/// ```
#[must_use]
#[doc(alias("GetAllReferencePoolInfos", "GetAllObjectPools"))]
pub fn report() -> Report {
    let mut bytes_left = settings::max_idle_bytes();
    let rows = pools().into_iter().map(|pool| {
        let mut stats = pool.stats();
        // The pools are read in turn, and room may move from one to the next meanwhile.
        stats.idle_bytes = stats.idle_bytes.min(bytes_left);
        bytes_left -= stats.idle_bytes;
        Row {
            name: pool.name().to_owned(),
            type_name: pool.object_type_name(),
            stats,
            is_measured: pool
                .if_built(|pool| !pool.limits().cannot_measure)
                .unwrap_or(true),
        }
    });
    Report {
        rows: rows.collect(),
    }
}

/// The counters of every listed pool, from [`report`]. It displays as an aligned table with a total line.
///
/// It serializes as its `rows` and the total `idle_bytes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    rows: Vec<Row>,
}

/// One pool in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde-impls", derive(serde_derive::Serialize))]
#[non_exhaustive]
pub struct Row {
    /// The pool's name.
    pub name: String,
    /// The full name of the type of its objects.
    pub type_name: &'static str,
    /// Its counters.
    pub stats: Stats,
    /// False if the pool has nothing to [measure](crate::PoolBuilder::measure) by. Its `idle_bytes` then leave out the
    /// objects' heap, and the table puts a `+` after them.
    pub is_measured: bool,
}

impl Report {
    /// One for each pool, sorted by name.
    #[must_use]
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The idle bytes of all pools together.
    #[must_use]
    pub fn idle_bytes(&self) -> u64 {
        self.rows.iter().map(|row| row.stats.idle_bytes).sum()
    }
}
