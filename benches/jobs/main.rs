//! Whole jobs, with and without a pool.
//!
//! A program has one allocator, and resident memory is counted by process. So each contender is a process, which takes
//! its turns over a pipe: this program on the system allocator, or `on_mimalloc`.

#[path = "../common/paired.rs"]
#[allow(dead_code, reason = "every contender here times itself")]
mod paired;
mod work;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use paired::{Contender, compare};
use work::{Allocator, JOBS, Job, Kind, Way};

/// How many turns are checked, and watched for memory.
const CHECKED_TURNS: u64 = 4;

fn main() {
    if work::serve_if_asked() {
        return;
    }
    for (job, kind) in JOBS
        .into_iter()
        .flat_map(|job| Kind::BOTH.map(|kind| (job, kind)))
    {
        let name = format!("{}, {}", job.name, kind.name());
        // With turns of one iteration, all ways get the same input in the same round.
        let is_measured = compare(&name, Duration::ZERO, |rounds| {
            rounds.race(job.ways.iter().map(|way| {
                let mut worker = Worker::start(job, kind, way, work::TIME);
                Contender::timing_itself(way.name, job.units, move |turns| {
                    Duration::from_nanos(worker.run(turns).0)
                })
            }));
        });
        if is_measured {
            paired::save_figures(
                &format!("{name}, MB"),
                check(job, kind, CHECKED_TURNS).into_iter(),
            );
        } else if !paired::is_measuring() {
            check(job, kind, 1);
        }
    }
}

/// Checks that every way produces the same contents, and returns the peak memory of each in MB.
fn check(job: &Job, kind: Kind, turns: u64) -> Vec<(&'static str, f64)> {
    let mut expected = None;
    let peak = |way: &Way| {
        let (digest, bytes) = Worker::start(job, kind, way, work::CHECK).run(turns);
        assert_eq!(
            digest,
            *expected.get_or_insert(digest),
            "`{}` produced other contents",
            way.name
        );
        (way.name, bytes as f64 / 1e6)
    };
    job.ways.iter().map(peak).collect()
}

/// The other end of [`work::serve_if_asked`].
struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(job: &Job, kind: Kind, way: &Way, mode: &str) -> Self {
        let program = match way.allocator {
            Allocator::System => std::env::current_exe().unwrap(),
            Allocator::Mimalloc => env!("CARGO_BIN_EXE_on_mimalloc").into(),
        };
        let mut command = Command::new(program);
        command.args([
            work::SERVE,
            mode,
            job.name,
            kind.name(),
            way.name,
            &paired::seed().to_string(),
        ]);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    /// Returns their nanoseconds or their digest, and the peak of the resident bytes.
    fn run(&mut self, turns: u64) -> (u64, u64) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{turns}").unwrap();
        (self.read(), self.read())
    }

    fn read(&mut self) -> u64 {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        line.trim().parse().expect("the worker failed")
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        self.process.wait().unwrap();
    }
}
