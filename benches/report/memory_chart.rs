//! Draws `docs/memory.svg`: the memory held over time, under requests of mixed sizes. It counts bytes and times nothing,
//! so it gives the same chart on any 64-bit machine.

mod svg;
mod traffic;

use std::path::Path;

use pool_core::{BufferPool, Pool};
use support::allocations::Counting;

use svg::{page, rectangle, text};
use traffic::{Moment, RATCHET};

#[global_allocator]
static HEAP: Counting = Counting;

const REQUESTS: usize = 1_000_000;
/// Each is the most that was held during its share of the requests.
const POINTS: usize = 100;
const LEFT: usize = 76;
const WIDTH: usize = 560;
const BOTTOM: usize = 320;
/// The height of a factor of ten.
const DECADE: f64 = 80.0;

fn main() -> std::io::Result<()> {
    let buffers = BufferPool::<u8>::new();
    let series = [
        (
            "a pool that never trims",
            "#d55e00",
            RATCHET.through(REQUESTS, Pool::builder().auto_trim(false).build()),
        ),
        (
            "BufferPool",
            "#0072b2",
            RATCHET.run(REQUESTS, |size| buffers.acquire(size)),
        ),
        (
            "Pool, with no options",
            "#009e73",
            RATCHET.through(REQUESTS, Pool::new()),
        ),
        (
            "no pool",
            "#777777",
            RATCHET.run(REQUESTS, Vec::<u8>::with_capacity),
        ),
    ];
    let (mut parts, mut label_y) = (axes(), 0);
    for (name, colour, moments) in series {
        let held = |moments: &[Moment]| moments.iter().map(|it| it.held).max().unwrap_or(0);
        let heights: Vec<_> = moments.chunks(REQUESTS / POINTS).map(held).map(y).collect();
        let point = |(at, y)| format!("{},{y}", LEFT + (at + 1) * WIDTH / POINTS);
        let points: Vec<_> = heights.iter().enumerate().map(point).collect();
        let points = points.join(" ");

        let allocating =
            100.0 * moments.iter().filter(|it| it.allocated).count() as f64 / REQUESTS as f64;
        let figures = format!(
            "up to {} MB; {allocating:.2}% of requests allocate",
            held(&moments) / 1_000_000
        );
        println!("{name}: {figures}");
        label_y = (heights[POINTS - 1] - 8).max(label_y + 34);
        parts.extend([
            format!(
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            ),
            text(
                LEFT + WIDTH + 12,
                label_y,
                &format!(r#"fill="{colour}" font-weight="bold""#),
                name,
            ),
            text(LEFT + WIDTH + 12, label_y + 14, "", &figures),
        ]);
    }
    let title =
        "Memory held with 256 requests in flight, most of a few KiB and a few of up to 4 MiB";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/memory.svg");
    std::fs::write(path, page(930, BOTTOM + 50, title, &parts))
}

fn y(bytes: usize) -> usize {
    BOTTOM - ((bytes as f64 / 1e6).log10() * DECADE) as usize
}

fn axes() -> Vec<String> {
    let rules = [1, 10, 100, 1000].into_iter().flat_map(|megabytes| {
        let y = y(megabytes * 1_000_000);
        [
            rectangle(LEFT, y, WIDTH as f64, 1, "#dddddd"),
            text(
                LEFT - 8,
                y + 4,
                r#"text-anchor="end""#,
                &format!("{megabytes} MB"),
            ),
        ]
    });
    let mark = |x, y, label: &str| text(x, BOTTOM + y, r#"text-anchor="middle""#, label);
    let marks = (0..=4).map(|quarter| {
        mark(
            LEFT + quarter * WIDTH / 4,
            18,
            &(quarter * REQUESTS / 4000).to_string(),
        )
    });
    rules
        .chain(marks)
        .chain([mark(LEFT + WIDTH / 2, 38, "thousands of requests")])
        .collect()
}
