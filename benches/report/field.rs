//! Who takes part in which workload.

use crate::results::{self, Round};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Ours,
    ThreadSafe,
    SingleThread,
    Allocator,
    Floor,
}

/// The benchmark's name for each workload, and the reader's.
pub const WORKLOADS: [(&str, &str); 7] = [
    ("one_at_a_time", "one at a time"),
    ("burst", "bursts of 1,000"),
    ("random_order", "random order"),
    ("two_threads", "two threads"),
    ("hand_off", "hand-off"),
    ("request", "one request"),
    ("request_burst", "1,000 requests"),
];

pub struct Contender {
    id: &'static str,
    pub label: &'static str,
    pub kind: Kind,
}

const fn contender(id: &'static str, label: &'static str, kind: Kind) -> Contender {
    Contender { id, label, kind }
}

pub const CONTENDERS: [Contender; 17] = [
    contender("ours", "pool-core", Kind::Ours),
    contender("ours_own", "pool-core, own pool", Kind::Ours),
    contender("ours_generic", "pool-core, generic type", Kind::Ours),
    contender("opool", "opool", Kind::ThreadSafe),
    contender("poolshark_global", "poolshark, global", Kind::ThreadSafe),
    contender("poolshark_local", "poolshark, local", Kind::ThreadSafe),
    contender(
        "lockfree_linear",
        "lockfree-object-pool, linear",
        Kind::ThreadSafe,
    ),
    contender(
        "lockfree_spin",
        "lockfree-object-pool, spin",
        Kind::ThreadSafe,
    ),
    contender("object_pool", "object-pool", Kind::ThreadSafe),
    contender("sharded_slab", "sharded-slab", Kind::ThreadSafe),
    contender("regex_automata", "regex-automata", Kind::ThreadSafe),
    contender("opool_local", "opool, local", Kind::SingleThread),
    contender("lifeguard", "lifeguard", Kind::SingleThread),
    contender("nexus_pool", "nexus-pool", Kind::SingleThread),
    contender("glibc", "no pool, glibc", Kind::Allocator),
    contender("mimalloc", "no pool, mimalloc", Kind::Allocator),
    contender("floor", "bare stack", Kind::Floor),
];

/// The benchmark's name for each of these contenders, and the reader's.
pub fn names(ids: &[&str]) -> Vec<(&'static str, &'static str)> {
    let chosen = CONTENDERS.iter().filter(|it| ids.contains(&it.id));
    chosen.map(|it| (it.id, it.label)).collect()
}

impl Contender {
    /// `None` where it does not take part. A result that should be there and is not is an error, so that no peer can
    /// drop out of a comparison unnoticed.
    pub fn nanos(&self, workload: &str, round: Round) -> Result<Option<f64>, String> {
        let absent = match (workload, self.id) {
            ("hand_off", "poolshark_local") | ("request" | "request_burst", "ours_generic") => true,
            ("two_threads" | "hand_off", _) => {
                matches!(self.kind, Kind::SingleThread | Kind::Floor)
            }
            _ => false,
        };
        (!absent)
            .then(|| results::nanos(workload, self.id, round))
            .transpose()
    }
}

/// One contender's time in one workload.
#[derive(Clone, Copy)]
pub struct Entry {
    pub contender: &'static Contender,
    pub nanos: f64,
}

/// What ours is compared with, in the order of [`rivals`].
pub const RIVALS: [&str; 5] = [
    "best thread-safe peer",
    "best single-thread peer",
    "glibc",
    "mimalloc",
    "bare stack",
];

pub fn rivals(workload: &str, round: Round) -> Result<[Option<Entry>; RIVALS.len()], String> {
    Ok([
        fastest(workload, round, |contender| {
            contender.kind == Kind::ThreadSafe
        })?,
        fastest(workload, round, |contender| {
            contender.kind == Kind::SingleThread
        })?,
        fastest(workload, round, |contender| contender.id == "glibc")?,
        fastest(workload, round, |contender| contender.id == "mimalloc")?,
        fastest(workload, round, |contender| contender.kind == Kind::Floor)?,
    ])
}

/// Through `T::acquire()`.
pub fn ours(workload: &str, round: Round) -> Result<Entry, String> {
    let contender = &CONTENDERS[0];
    results::nanos(workload, contender.id, round).map(|nanos| Entry { contender, nanos })
}

fn fastest(
    workload: &str,
    round: Round,
    among: fn(&Contender) -> bool,
) -> Result<Option<Entry>, String> {
    let mut entries = Vec::new();
    for contender in CONTENDERS.iter().filter(|contender| among(contender)) {
        entries.extend(
            contender
                .nanos(workload, round)?
                .map(|nanos| Entry { contender, nanos }),
        );
    }
    Ok(entries
        .into_iter()
        .min_by(|a, b| a.nanos.total_cmp(&b.nanos)))
}
