//! The tables, in Markdown.

use crate::field::{self, CONTENDERS, RIVALS, WORKLOADS};
use crate::results::{self, Paired};

/// Each table, with the name of its place in the page.
pub fn all() -> Result<Vec<(&'static str, String)>, String> {
    let sizes = ["10,000", "100,000", "1,000,000"];
    let bursts = sizes.map(|size| format!("bursts of {size}"));
    let in_random_order = sizes.map(|size| format!("{size} in random order"));
    Ok(vec![
        ("ratios", ratios()?),
        ("times", times()?),
        (
            "options",
            paired(&["options, one at a time", "options, bursts of 1,000"])?,
        ),
        ("nesting", paired(&["twelve guards"])?),
        ("pools", paired(&["pools of one type"])?),
        ("buffers", paired(&["buffers"])?),
        ("keys", paired(&["100 keys"])?),
        ("keys on threads", paired(&["two threads, 50 keys each"])?),
        (
            "misses",
            paired(&["create and destroy a bullet", "create and destroy 64 bytes"])?,
        ),
        (
            "fences",
            paired(&["no barrier, one at a time", "no barrier, bursts of 1,000"])?,
        ),
        (
            "bounds",
            paired(&["keys in use", "keys with idle objects", "listed pools"])?,
        ),
        ("hitches", paired(&["slowest tick"])?),
        (
            "threads",
            paired(&[
                "threads, one at a time",
                "threads, bursts of 100",
                "threads, bursts of 1,000",
            ])?,
        ),
        ("objects", paired(&[bursts, in_random_order].concat())?),
        (
            "ticks",
            paired(&["tick within a period", "tick at the end of a period"])?,
        ),
        ("waiters", paired(&["queue one, cancel one"])?),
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

fn times() -> Result<String, String> {
    let mut table = heading(WORKLOADS.map(|(_, label)| label));
    for contender in &CONTENDERS {
        let cell = |&(workload, _): &(&str, _)| {
            Ok(contender.nanos(workload)?.map(time).unwrap_or_default())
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
