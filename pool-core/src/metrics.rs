//! The pools' counters, for each version of the `metrics` crate that has a feature.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::engine::policy::stats::Stats;
use crate::registry;

/// Each version has a recorder of its own, which sees nothing that is published through another.
macro_rules! version {
    ($version:ident, $feature:literal) => {
        #[doc = concat!("The pools' counters, for the [`metrics`](::", stringify!($version), ") crate. Needs the `", $feature, "` feature.")]
        #[cfg(feature = $feature)]
        pub mod $version {
            use ::$version::{Label, Unit, counter, describe_counter, describe_gauge, gauge};

            use super::{COUNTERS, GAUGES, History};

            /// Hands the [`Stats`](crate::Stats) of every [listed](crate::registry) pool to the current recorder.
            ///
            /// Call it on a timer, or before each scrape: pools do no work for it in between. Calls that overlap take turns.
            /// Each metric has the label `pool`, with the pool's name.
            ///
            /// | Kind | Names |
            /// |---|---|
            /// | gauges | `object_pool_idle`, `object_pool_idle_bytes`, `object_pool_in_use`, `object_pool_peak` |
            /// | counters | `object_pool_acquired_total`, and likewise for `released`, `created`, `destroyed`, `attached`, `detached`, `misses`, `expired`, `rejected` and `trimmed` |
            ///
            /// Pools that share a name are added up. When a pool of your own is dropped, it leaves the gauges, while the counters
            /// keep what it has published and go on from there. They may then miss what was done under that name between the two
            /// calls around the drop. Like a recorder, this remembers every name that it has seen.
            ///
            /// ```
            /// use std::{thread, time::Duration};
            ///
            /// // After installing a recorder:
            /// thread::spawn(|| {
            ///     loop {
            #[doc = concat!("        pool_core::", stringify!($version), "::publish();")]
            ///         thread::sleep(Duration::from_secs(10));
            ///     }
            /// });
            /// ```
            pub fn publish() {
                static HISTORY: History = History::new();

                let unit = |name| Unit::from_string(name).unwrap_or(Unit::Count);
                for figure in &GAUGES {
                    describe_gauge!(figure.name, unit(figure.unit), figure.description);
                }
                for figure in &COUNTERS {
                    describe_counter!(figure.name, unit(figure.unit), figure.description);
                }
                HISTORY.advance(|name, gauges, growth| {
                    let labels = [Label::new("pool", name.to_owned())];
                    for (figure, value) in GAUGES.iter().zip(gauges) {
                        gauge!(figure.name, labels.iter()).set(value as f64);
                    }
                    for (figure, range) in COUNTERS.iter().zip(growth) {
                        let counter = counter!(figure.name, labels.iter());
                        // The first brings a new recorder up to date. Some exporters ignore it, and take only the second.
                        counter.absolute(range.start);
                        counter.increment(range.end - range.start);
                    }
                });
            }
        }
    };
}

version!(metrics_0_24, "metrics-0_24");
version!(metrics_0_25, "metrics-0_25");

/// Every name that has been listed.
struct History(Mutex<BTreeMap<String, Series>>);

/// The past of one name. A counter must never fall, though the sum over the listed pools does when one is dropped.
#[derive(Default)]
struct Series {
    /// `None` if no pool had the name at the last call.
    last: Option<Reading>,
    totals: [u64; COUNTERS.len()],
}

impl History {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Publishes the gauges, and each counter's last and present total, for each name that is listed now or was then.
    fn advance(&self, publish: impl Fn(&str, [u64; GAUGES.len()], [Range<u64>; COUNTERS.len()])) {
        // The handles outlive the lock, as dropping one may destroy objects.
        let pools = registry::pools();
        let mut history = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut listed = BTreeMap::<&str, Reading>::new();
        for pool in &pools {
            listed.entry(pool.name()).or_default().add(&pool.stats());
            history.entry(pool.name().to_owned()).or_default();
        }
        for (name, series) in &mut *history {
            let now = listed.get(&**name).copied();
            let before = std::mem::replace(&mut series.last, now);
            if before.or(now).is_some() {
                let (before, now) = (before.unwrap_or_default(), now.unwrap_or_default());
                let grow = |at: usize| {
                    let last = series.totals[at];
                    series.totals[at] += now.counters[at].saturating_sub(before.counters[at]);
                    last..series.totals[at]
                };
                publish(name, now.gauges, std::array::from_fn(grow));
            }
        }
    }
}

/// The figures of the pools of one name.
#[derive(Clone, Copy, Default)]
struct Reading {
    gauges: [u64; GAUGES.len()],
    counters: [u64; COUNTERS.len()],
}

impl Reading {
    fn add(&mut self, stats: &Stats) {
        let sums = self.gauges.iter_mut().chain(&mut self.counters);
        for (sum, figure) in sums.zip(GAUGES.iter().chain(&COUNTERS)) {
            *sum += (figure.read)(stats);
        }
    }
}

struct Figure {
    name: &'static str,
    unit: &'static str,
    description: &'static str,
    read: fn(&Stats) -> u64,
}

macro_rules! figures {
    ($suffix:literal; $($field:ident in $unit:literal: $description:literal,)*) => {
        [$(Figure {
            name: concat!("object_pool_", stringify!($field), $suffix),
            unit: $unit,
            description: $description,
            read: |stats| stats.$field,
        }),*]
    };
}

const GAUGES: [Figure; 4] = figures! {
    "";
    idle in "count": "Objects that wait in the pool",
    in_use in "count": "Objects held by guards",
    peak in "count": "The most objects alive at once",
    idle_bytes in "bytes": "The memory of the objects that wait in the pool",
};

const COUNTERS: [Figure; 10] = figures! {
    "_total";
    acquired in "count": "Objects handed out",
    released in "count": "Objects given back",
    created in "count": "Objects made by the factory",
    destroyed in "count": "Objects dropped by the pool",
    attached in "count": "Values adopted by the pool",
    detached in "count": "Values taken out of the pool for good",
    misses in "count": "Acquires that had to create an object",
    expired in "count": "Objects destroyed for being idle too long",
    rejected in "count": "Objects that a limit, keep_if or validate refused",
    trimmed in "count": "Objects that auto_trim replaced for being too large",
};
