//! The report as text.

use std::fmt;

use super::report::Report;
use crate::engine::policy::stats::Stats;

const HEADINGS: [&str; 10] = [
    "pool",
    "idle",
    "in use",
    "acquired",
    "released",
    "created",
    "destroyed",
    "hit rate",
    "peak",
    "idle bytes",
];

fn cells(name: &str, stats: &Stats, is_measured: bool) -> [String; HEADINGS.len()] {
    let percent = |rate: f64| format!("{:.1}%", rate * 100.0);
    [
        name.to_owned(),
        stats.idle.to_string(),
        stats.in_use.to_string(),
        stats.acquired.to_string(),
        stats.released.to_string(),
        stats.created.to_string(),
        stats.destroyed.to_string(),
        stats.hit_rate().map_or_else(|| "-".to_owned(), percent),
        stats.peak.to_string(),
        with_unit(stats.idle_bytes) + if is_measured { "" } else { "+" },
    ]
}

fn with_unit(bytes: u64) -> String {
    match bytes.max(1).ilog(1024).min(3) {
        0 => format!("{bytes} B"),
        power => {
            let unit = ["KiB", "MiB", "GiB"][power as usize - 1];
            format!("{:.1} {unit}", bytes as f64 / f64::from(1 << (10 * power)))
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.rows().iter().map(|row| row.stats);
        let total = each.fold(Stats::default(), Stats::plus);
        let mut lines = vec![HEADINGS.map(String::from)];
        lines.extend(
            self.rows()
                .iter()
                .map(|row| cells(&row.name, &row.stats, row.is_measured)),
        );
        lines.push(cells(
            "total",
            &total,
            self.rows().iter().all(|row| row.is_measured),
        ));

        let width_of = |column: usize| {
            let widths = lines.iter().map(|cells| cells[column].chars().count());
            widths.max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..HEADINGS.len()).map(width_of).collect();
        for (number, [name, figures @ ..]) in lines.iter().enumerate() {
            let separator = if number == 0 { "" } else { "\n" };
            write!(f, "{separator}{name:<width$}", width = widths[0])?;
            for (figure, width) in figures.iter().zip(&widths[1..]) {
                write!(f, "  {figure:>width$}")?;
            }
        }
        Ok(())
    }
}
