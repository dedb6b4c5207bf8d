//! What the benchmark programs share.

#![allow(dead_code, reason = "each program uses a part")]

pub mod contenders;
pub mod homemade;
pub mod objects;
pub mod opool;
pub mod paired;
pub mod patterns;
pub mod source;
pub mod workloads;

use std::time::Duration;

// The modules here name the library by this path, so that `baseline` can build them against two versions.
use ::pool_core;
use criterion::Criterion;

/// Runs the benchmarks in several short rounds. On a shared machine, a slow spell then spoils one round of many
/// contenders, where it would spoil the only one of a few. Criterion's arguments override the settings here.
pub fn run(benchmarks: impl Fn(&mut Criterion)) {
    let measuring = std::env::args().any(|argument| argument == "--bench");
    for folder in support::rounds::folders().take(if measuring { usize::MAX } else { 1 }) {
        let mut criterion = Criterion::default()
            .output_directory(&folder)
            .warm_up_time(Duration::from_millis(20))
            .measurement_time(Duration::from_millis(80))
            .sample_size(10)
            .nresamples(1001)
            .configure_from_args();
        benchmarks(&mut criterion);
        criterion.final_summary();
    }
}
