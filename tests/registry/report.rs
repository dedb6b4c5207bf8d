//! The snapshot of every pool, as data and as a table.

use std::any::type_name;

use pool_core::{Pool, Pooled, registry};
use support::threads::hold;

use crate::fixture::{empty_registry, listed, strings};

/// A pool whose figures all differ, and the guards that it has out.
fn used(name: &'static str) -> (Pool<String>, Vec<Pooled<String>>) {
    let pool = listed(strings(name));
    drop(hold(&pool, 10));
    pool.remove(3);
    let held = hold(&pool, 2);
    pool.add(1);
    (pool, held)
}

#[test]
fn the_rows_are_a_snapshot_of_every_pool_in_order() {
    let _turn = empty_registry();
    let (pool, held) = used("used");
    let (report, stats) = (registry::report(), pool.stats());
    drop(held);
    let pools = registry::pools();
    assert!(
        report
            .rows()
            .iter()
            .map(|row| &row.name)
            .eq(pools.iter().map(|pool| pool.name()))
    );
    let row = report.rows().iter().find(|row| row.name == "used").unwrap();
    assert_eq!((row.type_name, row.stats), (type_name::<String>(), stats));
}

#[test]
fn a_report_keeps_no_pool_open() {
    let _turn = empty_registry();
    let pool = listed(strings("brief"));
    let _report = registry::report();
    drop(pool);
    assert!(registry::find_by_name("brief").is_err());
}

#[test]
fn the_table_has_each_figure_under_its_heading() {
    let _turn = empty_registry();
    let (_used, _unused) = (used("größe"), listed(strings("unused")));
    let table = registry::report().to_string();
    let line_of = |name| table.lines().find(|line| line.starts_with(name)).unwrap();
    let words = |name| {
        line_of(name)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        words("pool "),
        "pool idle in use acquired released created destroyed hit rate peak idle bytes"
    );
    assert_eq!(
        words("größe"),
        format!(
            "größe 6 2 12 10 11 3 16.7% 10 {} B",
            6 * size_of::<String>()
        )
    );
    assert_eq!(words("unused"), "unused 0 0 0 0 0 0 - 0 0 B");

    for heading in [
        "idle",
        "in use",
        "acquired",
        "released",
        "created",
        "destroyed",
        "hit rate",
        "peak",
        "idle bytes",
    ] {
        let end = line_of("pool ").find(heading).unwrap() + heading.len();
        for line in table.lines() {
            let mut edge = line.chars().skip(end - 1);
            assert!(
                edge.next().unwrap() != ' ' && edge.next().unwrap_or(' ') == ' ',
                "{table}"
            );
        }
    }
}

#[test]
fn the_table_ends_with_a_total_and_shows_the_bytes_of_each_pool() {
    let _turn = empty_registry();
    let pools = ["one", "two"].map(|name| listed(strings(name)));
    for (pool, bytes) in pools.iter().zip([1 << 10, 3 << 20]) {
        pool.acquire().reserve_exact(bytes - size_of::<String>());
    }
    let report = registry::report();
    assert_eq!(report.idle_bytes(), (1 << 10) + (3 << 20));
    let table = report.to_string();
    for (name, end) in [
        ("pool ", "idle bytes"),
        ("one ", " 1.0 KiB"),
        ("total ", " 3.0 MiB"),
    ] {
        assert!(
            table
                .lines()
                .any(|line| line.starts_with(name) && line.ends_with(end)),
            "{table}"
        );
    }
}
