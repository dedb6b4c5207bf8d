//! The pools' counters, for version 0.25 of the [`metrics`](::metrics_0_25) crate. Needs the `metrics-0_25` feature.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use ::metrics_0_25::{Label, Unit, counter, describe_counter, describe_gauge, gauge};

use crate::engine::policy::stats::Stats;
use crate::registry::{self, AnyPool};

/// Hands the [`Stats`] of every [listed](registry) pool to the current recorder.
///
/// Call it on a timer, or before each scrape: pools do no work for it in between. Calls that overlap may set a gauge out
/// of order. Each metric has the label `pool`, with the pool's name.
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
///         pool_core::metrics_0_25::publish();
///         thread::sleep(Duration::from_secs(10));
///     }
/// });
/// ```
pub fn publish() {
    static HISTORY: Mutex<BTreeMap<String, Series>> = Mutex::new(BTreeMap::new());

    // The lock keeps racing calls from adding to the totals out of order. The recorder runs outside it, as does the
    // drop of the handles, which may destroy objects.
    let mut history = HISTORY.lock().unwrap_or_else(PoisonError::into_inner);
    let pools = registry::pools();
    let readings = advance(&mut history, &pools);
    drop(history);

    for figure in &GAUGES {
        describe_gauge!(figure.name, figure.unit, figure.description);
    }
    for figure in &COUNTERS {
        describe_counter!(figure.name, figure.unit, figure.description);
    }
    for (name, reading) in readings {
        let labels = [Label::new("pool", name)];
        for (figure, value) in GAUGES.iter().zip(reading.gauges) {
            gauge!(figure.name, labels.iter()).set(value as f64);
        }
        for (figure, value) in COUNTERS.iter().zip(reading.counters) {
            counter!(figure.name, labels.iter()).absolute(value);
        }
    }
}

/// What to publish for each name that is listed now, or was at the last call.
fn advance(history: &mut BTreeMap<String, Series>, pools: &[AnyPool]) -> Vec<(String, Reading)> {
    let mut listed = BTreeMap::<String, Reading>::new();
    for pool in pools {
        listed
            .entry(pool.name().to_owned())
            .or_default()
            .add(&pool.stats());
    }
    for name in listed.keys() {
        history.entry(name.clone()).or_default();
    }
    history
        .iter_mut()
        .filter_map(|(name, series)| {
            let reading = series.advance(listed.get(name).copied())?;
            Some((name.clone(), reading))
        })
        .collect()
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

/// The past of one name. A counter must never fall, though the sum over the listed pools does when one is dropped.
#[derive(Default)]
struct Series {
    /// `None` if no pool had the name at the last call.
    last: Option<Reading>,
    totals: [u64; COUNTERS.len()],
}

impl Series {
    /// `None` once the name is gone and its gauges have been set to zero.
    fn advance(&mut self, now: Option<Reading>) -> Option<Reading> {
        let before = std::mem::replace(&mut self.last, now);
        if before.is_none() && now.is_none() {
            return None;
        }
        let (before, now) = (before.unwrap_or_default(), now.unwrap_or_default());
        for (at, total) in self.totals.iter_mut().enumerate() {
            *total += now.counters[at].saturating_sub(before.counters[at]);
        }
        Some(Reading {
            gauges: now.gauges,
            counters: self.totals,
        })
    }
}

struct Figure {
    name: &'static str,
    unit: Unit,
    description: &'static str,
    read: fn(&Stats) -> u64,
}

macro_rules! figures {
    ($suffix:literal; $($field:ident in $unit:ident: $description:literal,)*) => {
        [$(Figure {
            name: concat!("object_pool_", stringify!($field), $suffix),
            unit: Unit::$unit,
            description: $description,
            read: |stats| stats.$field,
        }),*]
    };
}

const GAUGES: [Figure; 4] = figures! {
    "";
    idle in Count: "Objects that wait in the pool",
    in_use in Count: "Objects held by guards",
    peak in Count: "The most objects alive at once",
    idle_bytes in Bytes: "The memory of the objects that wait in the pool",
};

const COUNTERS: [Figure; 10] = figures! {
    "_total";
    acquired in Count: "Objects handed out",
    released in Count: "Objects given back",
    created in Count: "Objects made by the factory",
    destroyed in Count: "Objects dropped by the pool",
    attached in Count: "Values adopted by the pool",
    detached in Count: "Values taken out of the pool for good",
    misses in Count: "Acquires that had to create an object",
    expired in Count: "Objects destroyed for being idle too long",
    rejected in Count: "Objects that a limit, keep_if or validate refused",
    trimmed in Count: "Objects that auto_trim replaced for being too large",
};
