//! The chart: a panel of bars for each workload.

use crate::field::{self, Entry, Kind, WORKLOADS};
use crate::svg::{page, rectangle, text};
use crate::tables::time;

const COLUMNS: usize = 2;
const PANEL_WIDTH: usize = 440;
const PANEL_HEIGHT: usize = 160;
const TOP: usize = 76;
const LABEL_WIDTH: usize = 180;
const LONGEST_BAR: f64 = 205.0;
const BAR_PITCH: usize = 20;

const LEGEND: [(Kind, &str, &str); 6] = [
    (Kind::Ours, "#d55e00", "pool-core"),
    (Kind::ThreadSafe, "#0072b2", "best thread-safe peer"),
    (Kind::SingleThread, "#56b4e9", "single-thread peer"),
    (Kind::Homemade, "#009e73", "thread_local! stack"),
    (Kind::Allocator, "#777777", "Box::default()"),
    (Kind::Floor, "#cccccc", "bare Vec<Box<T>>"),
];

pub fn draw() -> Result<String, String> {
    let (width, height) = (
        COLUMNS * PANEL_WIDTH,
        TOP + WORKLOADS.len().div_ceil(COLUMNS) * PANEL_HEIGHT,
    );
    let mut lines = Vec::new();
    for (place, (_, colour, label)) in LEGEND.into_iter().enumerate() {
        let x = 16 + [0, 100, 260, 430, 580, 710][place];
        lines.extend([
            rectangle(x, 40, 12.0, 12, colour),
            text(x + 18, 50, "", label),
        ]);
    }
    for (place, (workload, title)) in WORKLOADS.into_iter().enumerate() {
        let mut entries = vec![field::ours(workload)?];
        entries.extend(field::rivals(workload)?.into_iter().flatten());
        entries.sort_by(|a, b| a.nanos.total_cmp(&b.nanos));
        lines.extend(panel(
            place % COLUMNS * PANEL_WIDTH,
            TOP + place / COLUMNS * PANEL_HEIGHT,
            title,
            &entries,
        ));
    }
    let title = "Nanoseconds to acquire, fill and release one object (shorter is better)";
    Ok(page(width, height, title, &lines))
}

/// Takes the entries from fastest to slowest. Each panel has its own scale, from zero.
fn panel(left: usize, top: usize, title: &str, entries: &[Entry]) -> Vec<String> {
    let slowest = entries.last().map_or(1.0, |entry| entry.nanos);
    let bars = left + LABEL_WIDTH;
    let mut lines = vec![text(
        bars,
        top + 10,
        r#"font-size="13" font-weight="bold""#,
        title,
    )];
    for (place, Entry { contender, nanos }) in entries.iter().enumerate() {
        let (y, length) = (top + 20 + place * BAR_PITCH, LONGEST_BAR * nanos / slowest);
        let colour = LEGEND
            .iter()
            .find(|(kind, ..)| *kind == contender.kind)
            .map_or("black", |entry| entry.1);
        lines.extend([
            text(bars - 8, y + 12, r#"text-anchor="end""#, contender.label),
            rectangle(bars, y, length, BAR_PITCH - 5, colour),
            text(bars + length as usize + 6, y + 12, "", &time(*nanos)),
        ]);
    }
    lines
}
