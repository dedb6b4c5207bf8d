//! The tables of the whole jobs.

use crate::results::{self, Paired};
use crate::tables::{heading, row};

const JOBS: [&str; 6] = [
    "path searches",
    "build batches",
    "pipeline",
    "parse postcard",
    "parse JSON",
    "buffers",
];
const KINDS: [&str; 2] = ["even", "uneven"];
const WAYS: [&str; 7] = [
    "no pool",
    "no pool, glibc",
    "pooled",
    "pooled, glibc",
    "reused by hand",
    "floor",
    "bumpalo",
];

pub fn tables() -> Result<[(&'static str, String); 3], String> {
    let first_in_time = |it: &Paired| match &*it.contender {
        "no pool" => format!("{:.2} µs", it.figure / 1000.0),
        _ => format!("{:.2}", 1.0 / it.ratio),
    };
    Ok([
        ("headline", headline()?),
        ("jobs", by_way("", first_in_time)?),
        (
            "jobs' memory",
            by_way(", MB", |it| format!("{:.1}", it.figure))?,
        ),
    ])
}

fn headline() -> Result<String, String> {
    let mut table = heading(["even work", "uneven work"]);
    for job in JOBS {
        let gain = |kind| {
            let pooled = results::paired(&format!("{job}, {kind}"))?
                .into_iter()
                .find(|it| it.contender == "pooled");
            Ok(format!(
                "{:.2}×",
                1.0 / pooled.ok_or(format!("`{job}` lacks a pool"))?.ratio
            ))
        };
        table += &row(
            job,
            KINDS
                .into_iter()
                .map(gain)
                .collect::<Result<Vec<_>, String>>()?,
        );
    }
    Ok(table)
}

fn by_way(suffix: &str, cell: impl Fn(&Paired) -> String) -> Result<String, String> {
    let mut table = heading(WAYS);
    for name in JOBS
        .iter()
        .flat_map(|job| KINDS.map(|kind| format!("{job}, {kind}")))
    {
        let results = results::paired(&format!("{name}{suffix}"))?;
        let of_way = |way| results.iter().find(|it| it.contender == way);
        table += &row(
            &name,
            WAYS.map(|way| of_way(way).map(&cell).unwrap_or_default()),
        );
    }
    Ok(table)
}
