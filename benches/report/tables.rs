//! The tables, in Markdown.

use support::workloads::*;

use crate::field::{self, RIVALS, WORKLOADS};
use crate::results::{self, Paired};

const OBJECT_TRAFFIC: [&str; 8] = [
    ONE_LONG_STRING.name,
    UNEVEN_LISTS.name,
    REGROUPED.name,
    RANDOM_TREES.name,
    MANY_SMALL.name,
    EVEN_BATCHES.name,
    STEADY_SCRATCH.name,
    TABLE_OUTLIER.name,
];

/// Each table, with the name of its place in the page.
pub fn all() -> Result<Vec<(&'static str, String)>, String> {
    let buffers = MIXED_SIZES.map(|(name, ..)| name);
    Ok(vec![
        ("ratios", ratios()?),
        ("default buffers", gains(&buffers)?),
        ("default objects", gains(&OBJECT_TRAFFIC)?),
        ("options", paired(&["one object"])?),
        ("nesting", paired(&["twelve guards"])?),
        ("steady buffer", paired(&["a steady buffer"])?),
        (
            "misses",
            paired(&[
                "create and destroy a bullet",
                "create and destroy 64 bytes",
                "create and destroy 96 bytes",
            ])?,
        ),
        (
            "fences",
            paired(&["no barrier, one at a time", "no barrier, bursts of 1,000"])?,
        ),
        (
            "bounds",
            paired(&["keys in use", "keys with idle objects", "listed pools"])?,
        ),
        (
            "fixed",
            paired(&[
                "64, one at a time",
                "64, in bursts",
                "64, handed to another thread",
                "65,536, all but 6 in use",
            ])?,
        ),
    ])
}

fn ratios() -> Result<String, String> {
    let mut table = heading(RIVALS);
    for (workload, label) in WORKLOADS {
        let ours = results::rounds(workload, field::ours(workload)?.contender.id)?;
        let cell = |rival: Option<field::Entry>| {
            let Some(rival) = rival else {
                return Ok(String::new());
            };
            let theirs = results::rounds(workload, rival.contender.id)?;
            let ratios = theirs.iter().zip(&ours).map(|(theirs, ours)| theirs / ours);
            Ok(format!("{:.2}", results::median(ratios)))
        };
        let cells = field::rivals(workload)?.into_iter().map(cell);
        table += &row(label, cells.collect::<Result<Vec<_>, String>>()?);
    }
    Ok(table)
}

/// A row for each of these comparisons, with how many times as fast as the first contender the others are.
fn gains(comparisons: &[&str]) -> Result<String, String> {
    let first = results::paired(comparisons[0])?;
    let mut table = heading(first[1..].iter().map(|it| &*it.contender));
    for name in comparisons {
        let gains = results::paired(name)?.into_iter().skip(1);
        table += &row(name, gains.map(|it| format!("{:.2}", 1.0 / it.ratio)));
    }
    Ok(table)
}

/// A column for each of these comparisons, which have the same contenders.
fn paired(comparisons: &[impl AsRef<str>]) -> Result<String, String> {
    let names = || comparisons.iter().map(AsRef::as_ref);
    let columns = names()
        .map(results::paired)
        .collect::<Result<Vec<_>, _>>()?;
    let mut table = heading(names());
    for (at, first) in columns[0].iter().enumerate() {
        let cell = |column: &Vec<Paired>| match at {
            0 => format!("{} ns", time(column[at].figure)),
            _ => format!("{:.2}", column[at].ratio),
        };
        table += &row(&first.contender, columns.iter().map(cell));
    }
    Ok(table)
}

pub fn time(nanos: f64) -> String {
    format!("{nanos:.*}", usize::from(nanos < 100.0))
}

pub fn heading<'a>(columns: impl IntoIterator<Item = &'a str>) -> String {
    let columns: Vec<_> = columns.into_iter().map(String::from).collect();
    let rule = format!("|---|{}\n", "--:|".repeat(columns.len()));
    row("", columns) + &rule
}

pub fn row(label: &str, cells: impl IntoIterator<Item = String>) -> String {
    cells
        .into_iter()
        .fold(format!("| {label} |"), |line, cell| {
            format!("{line} {cell} |")
        })
        + "\n"
}
