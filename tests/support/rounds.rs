//! Where the benchmarks leave their results for the report.

use std::env;
use std::path::{Path, PathBuf};

const ROUNDS: usize = 7;

/// Cargo's target folder.
pub fn target() -> PathBuf {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("target");
    env::var_os("CARGO_TARGET_DIR").map_or(default, PathBuf::from)
}

/// Criterion's output folder for each round.
pub fn folders() -> impl Iterator<Item = PathBuf> {
    (1..=ROUNDS).map(|round| target().join(format!("criterion/round-{round}")))
}
