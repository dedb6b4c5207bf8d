//! Who takes part in which workload.

use crate::results;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Ours,
    ThreadSafe,
    SingleThread,
    Homemade,
    Allocator,
    Floor,
}

/// The benchmark's name for each workload, and the reader's.
pub const WORKLOADS: [(&str, &str); 6] = [
    ("one_at_a_time", "one at a time"),
    ("burst", "bursts of 1,000"),
    ("random_order", "random order"),
    ("two_threads", "two threads"),
    ("hand_off", "hand-off"),
    ("request", "one request"),
];

pub struct Contender {
    pub id: &'static str,
    pub label: &'static str,
    pub kind: Kind,
}

const fn contender(id: &'static str, label: &'static str, kind: Kind) -> Contender {
    Contender { id, label, kind }
}

pub const CONTENDERS: [Contender; 8] = [
    contender("ours", "pool-core", Kind::Ours),
    contender("opool", "opool", Kind::ThreadSafe),
    contender(
        "lockfree_linear",
        "lockfree-object-pool, linear",
        Kind::ThreadSafe,
    ),
    contender("regex_automata", "regex-automata", Kind::ThreadSafe),
    contender("opool_local", "opool, local", Kind::SingleThread),
    contender("homemade", "`thread_local!` stack", Kind::Homemade),
    contender("mimalloc", "no pool, mimalloc", Kind::Allocator),
    contender("floor", "bare stack", Kind::Floor),
];

impl Contender {
    /// `None` where it does not take part. A result that should be there and is not is an error, so that no peer can
    /// drop out of a comparison unnoticed.
    pub fn nanos(&self, workload: &str) -> Result<Option<f64>, String> {
        let absent = match (workload, self.id) {
            ("hand_off", "homemade") => true,
            ("two_threads" | "hand_off", _) => {
                matches!(self.kind, Kind::SingleThread | Kind::Floor)
            }
            _ => false,
        };
        (!absent)
            .then(|| results::rounds(workload, self.id).map(results::median))
            .transpose()
    }
}

/// One contender's median time in one workload.
#[derive(Clone, Copy)]
pub struct Entry {
    pub contender: &'static Contender,
    pub nanos: f64,
}

/// What ours is compared with, in the order of [`rivals`].
pub const RIVALS: [&str; 5] = [
    "best thread-safe peer",
    "opool, local",
    "`thread_local!` stack",
    "mimalloc",
    "bare stack",
];

pub fn rivals(workload: &str) -> Result<[Option<Entry>; RIVALS.len()], String> {
    Ok([
        fastest(workload, |contender| contender.kind == Kind::ThreadSafe)?,
        fastest(workload, |contender| contender.kind == Kind::SingleThread)?,
        fastest(workload, |contender| contender.kind == Kind::Homemade)?,
        fastest(workload, |contender| contender.id == "mimalloc")?,
        fastest(workload, |contender| contender.kind == Kind::Floor)?,
    ])
}

/// Through `T::acquire()`.
pub fn ours(workload: &str) -> Result<Entry, String> {
    let contender = &CONTENDERS[0];
    let nanos = results::median(results::rounds(workload, contender.id)?);
    Ok(Entry { contender, nanos })
}

fn fastest(workload: &str, among: fn(&Contender) -> bool) -> Result<Option<Entry>, String> {
    let mut entries = Vec::new();
    for contender in CONTENDERS.iter().filter(|contender| among(contender)) {
        entries.extend(
            contender
                .nanos(workload)?
                .map(|nanos| Entry { contender, nanos }),
        );
    }
    Ok(entries
        .into_iter()
        .min_by(|a, b| a.nanos.total_cmp(&b.nanos)))
}
