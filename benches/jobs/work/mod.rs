//! The jobs, and the ways to do each.

mod batches;
mod buffers;
mod building;
mod meter;
mod overwritten;
mod parsing;
mod paths;
mod pipeline;
mod samples;

use std::time::Duration;

use fastrand::Rng;

pub const JOBS: [&Job; 6] = [
    &paths::JOB,
    &building::JOB,
    &pipeline::JOB,
    &parsing::POSTCARD,
    &parsing::JSON,
    &buffers::JOB,
];

/// The argument that makes a program a worker. A mode follows, the names of a job, a kind and a way, and a seed.
pub const SERVE: &str = "--serve";
pub const TIME: &str = "time";
pub const CHECK: &str = "check";

pub struct Job {
    pub name: &'static str,
    /// The searches, batches or buffers in a turn.
    pub units: usize,
    /// The first is the one that the others are compared with.
    pub ways: &'static [Way],
}

pub struct Way {
    pub name: &'static str,
    pub allocator: Allocator,
    start: fn(Inputs) -> Turn,
}

pub enum Allocator {
    System,
    Mimalloc,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Counts and lengths vary by a few times.
    Even,
    /// Lengths have a heavy tail, the grouping changes, and there is a rare giant.
    Uneven,
}

impl Kind {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Uneven];

    pub fn name(self) -> &'static str {
        ["even", "uneven"][self as usize]
    }
}

/// Where a job's inputs come from. None repeats.
pub struct Inputs {
    kind: Kind,
    random: Rng,
}

impl Inputs {
    /// A number from `low` to `high`. If the kind is uneven, one in `n`² is over `n` times that, up to 100 times.
    fn length(&mut self, low: usize, high: usize) -> usize {
        let even = self.random.usize(low..=high);
        match self.kind {
            Kind::Even => even,
            Kind::Uneven => (even as f64 / self.random.f64().sqrt().max(0.01)) as usize,
        }
    }

    fn is_giant(&mut self, one_in: u32) -> bool {
        self.kind == Kind::Uneven && self.random.u32(..one_in) == 0
    }
}

/// Makes the next inputs and works through them. Returns the time of the work alone.
type Turn = Box<dyn FnMut() -> Duration>;

const fn on_mimalloc(name: &'static str, start: fn(Inputs) -> Turn) -> Way {
    Way {
        name,
        allocator: Allocator::Mimalloc,
        start,
    }
}

const fn on_glibc(name: &'static str, start: fn(Inputs) -> Turn) -> Way {
    Way {
        name,
        allocator: Allocator::System,
        start,
    }
}

/// If the arguments ask for a worker, runs as many turns as each line of its input says. It then prints their nanoseconds,
/// or the digest of all contents so far, and the most resident bytes that the turns have added.
pub fn serve_if_asked() -> bool {
    let arguments: Vec<_> = std::env::args().skip_while(|it| it != SERVE).collect();
    let [_, mode, job, kind, way, seed] = &arguments[..] else {
        return false;
    };
    let job = JOBS.iter().find(|it| it.name == job).unwrap();
    let way = job.ways.iter().find(|it| it.name == way).unwrap();
    let kind = Kind::BOTH.into_iter().find(|it| it.name() == kind).unwrap();

    (mode == CHECK).then(meter::start_checking);
    let mut turn = (way.start)(Inputs {
        kind,
        random: Rng::with_seed(seed.parse().unwrap()),
    });
    let before = meter::peak_resident_bytes();
    for line in std::io::stdin().lines() {
        let time: Duration = (0..line.unwrap().parse().unwrap())
            .map(|_: u64| turn())
            .sum();
        let figure = meter::digest().unwrap_or(time.as_nanos() as u64);
        println!(
            "{figure}\n{}",
            meter::peak_resident_bytes().saturating_sub(before)
        );
    }
    true
}
