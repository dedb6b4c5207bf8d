//! The tables, in Markdown.

use crate::field::{self, CONTENDERS, RIVALS, WORKLOADS};
use crate::results::{self, Round};

/// Pairs of the benchmark's name for something, and the reader's.
type Names<'a> = &'a [(&'a str, &'a str)];

/// Each table, with the name of its place in the page.
pub fn all() -> Result<Vec<(&'static str, String)>, String> {
    let options: Names = &[
        ("none", "none"),
        ("max_idle_and_idle_timeout", "`max_idle`, `idle_timeout`"),
        ("max_object_bytes", "`max_object_bytes`"),
        ("two_hooks", "two empty hooks"),
        ("max_live", "`max_live`"),
    ];
    let by_option: Names = &[
        ("options_one_at_a_time", "one at a time"),
        ("options_burst", "bursts of 1,000"),
    ];
    let by_objects: Names = &[
        ("burst_10000", "bursts of 10,000"),
        ("burst_100000", "bursts of 100,000"),
        ("burst_1000000", "bursts of 1,000,000"),
        ("random_order_10000", "10,000 in random order"),
        ("random_order_100000", "100,000 in random order"),
        ("random_order_1000000", "1,000,000 in random order"),
    ];
    let by_threads: Names = &[
        ("threads_2", "2 threads"),
        ("threads_8", "8 threads"),
        ("threads_64", "64 threads"),
    ];
    let ticks: Names = &[
        ("tick", "within a period"),
        ("tick_ending_a_period", "at the end of a period"),
    ];
    let at_scale = field::names(&[
        "ours_own",
        "regex_automata",
        "opool_local",
        "glibc",
        "floor",
    ]);
    let queue: Names = &[("queue_and_cancel", "queue one, cancel one")];
    Ok(vec![
        ("ratios", ratios(Round::Best)?),
        ("middle ratios", ratios(Round::Middle)?),
        ("times", times()?),
        ("options", grid(by_option, options)?),
        ("objects", grid(by_objects, &at_scale)?),
        (
            "threads",
            grid(by_threads, &field::names(&["ours_own", "glibc"]))?,
        ),
        (
            "ticks",
            grid(ticks, &[("10", "10 idle"), ("1000000", "1,000,000 idle")])?,
        ),
        (
            "waiters",
            grid(
                queue,
                &[("10", "10 waiting"), ("100000", "100,000 waiting")],
            )?,
        ),
    ])
}

fn ratios(round: Round) -> Result<String, String> {
    let mut table = heading(RIVALS);
    for (workload, label) in WORKLOADS {
        let ours = field::ours(workload, round)?.nanos;
        let cells = field::rivals(workload, round)?
            .map(|rival| rival.map(|rival| format!("{:.2}", rival.nanos / ours)));
        table += &row(label, cells.map(Option::unwrap_or_default));
    }
    Ok(table)
}

fn times() -> Result<String, String> {
    let mut table = heading(WORKLOADS.map(|(_, label)| label));
    for contender in &CONTENDERS {
        let cell = |&(workload, _): &(&str, _)| {
            Ok(contender
                .nanos(workload, Round::Best)?
                .map(time)
                .unwrap_or_default())
        };
        table += &row(
            contender.label,
            WORKLOADS
                .iter()
                .map(cell)
                .collect::<Result<Vec<_>, String>>()?,
        );
    }
    Ok(table)
}

fn grid(workloads: Names, contenders: Names) -> Result<String, String> {
    let mut table = heading(contenders.iter().map(|&(_, label)| label));
    for (workload, label) in workloads {
        let cells = contenders
            .iter()
            .map(|(contender, _)| results::nanos(workload, contender, Round::Best).map(time));
        table += &row(label, cells.collect::<Result<Vec<_>, _>>()?);
    }
    Ok(table)
}

pub fn time(nanos: f64) -> String {
    format!("{nanos:.*}", usize::from(nanos < 100.0))
}

fn heading<'a>(columns: impl IntoIterator<Item = &'a str>) -> String {
    let columns: Vec<_> = columns.into_iter().map(String::from).collect();
    let rule = format!("|---|{}\n", "--:|".repeat(columns.len()));
    row("", columns) + &rule
}

fn row(label: &str, cells: impl IntoIterator<Item = String>) -> String {
    cells
        .into_iter()
        .fold(format!("| {label} |"), |line, cell| {
            format!("{line} {cell} |")
        })
        + "\n"
}
