//! Reading what criterion saved.

use std::fs;
use std::path::Path;

use serde_json::Value;

/// Which of a contender's rounds to believe.
#[derive(Clone, Copy)]
pub enum Round {
    /// The least disturbed by the machine's other users.
    Best,
    /// As many were slower as were faster.
    Middle,
}

/// The time for one object in nanoseconds: the median of one round.
pub fn nanos(workload: &str, contender: &str, round: Round) -> Result<f64, String> {
    let mut medians = Vec::new();
    for folder in support::rounds::folders() {
        let folder = folder.join(workload).join(contender).join("new");
        let median = number(&folder.join("estimates.json"), "/median/point_estimate")?;
        let objects = number(&folder.join("benchmark.json"), "/throughput/Elements")?;
        medians.push(median / objects);
    }
    medians.sort_by(f64::total_cmp);
    Ok(match round {
        Round::Best => medians[0],
        Round::Middle => medians[medians.len() / 2],
    })
}

fn number(path: &Path, pointer: &str) -> Result<f64, String> {
    let problem = |cause: String| {
        format!(
            "{}: {cause}; run `cargo bench --features peers` first",
            path.display()
        )
    };
    let text = fs::read_to_string(path).map_err(|error| problem(error.to_string()))?;
    let json: Value = serde_json::from_str(&text).map_err(|error| problem(error.to_string()))?;
    json.pointer(pointer)
        .and_then(Value::as_f64)
        .ok_or_else(|| problem(format!("no {pointer}")))
}
