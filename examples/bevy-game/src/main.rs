//! A headless Bevy app with pooled components, messages and scratch space. It plays a level, and returns to the menu.
//!
//! `cargo run --release`

mod level;
mod pools;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_diagnostic::{DiagnosticsPlugin, DiagnosticsStore};
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use pool_core::registry;

use level::{Hit, LevelPlugin, Score, Screen};
use pools::{IDLE_BYTES, IN_USE, PoolsPlugin};

fn build_app() -> App {
    // With fewer than four threads, Bevy has only one for systems, and runs nothing in parallel.
    let task_pool_options = TaskPoolOptions {
        min_total_threads: 4,
        ..Default::default()
    };
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin { task_pool_options },
        TimePlugin,
        StatesPlugin,
        DiagnosticsPlugin,
    ))
    .add_plugins((PoolsPlugin, LevelPlugin))
    // With no window to wait for, time is simulated.
    .insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 60,
    ))
    // Not in `OnExit` of the level: its entities may still hold their objects then.
    .add_systems(OnEnter(Screen::Menu), free_the_level);
    app
}

fn free_the_level(mut hits: ResMut<Messages<Hit>>) {
    // Bevy keeps a message for two frames.
    hits.clear();
    registry::clear_all();
}

/// Shows a screen for some frames. Returns the objects in use and the idle bytes, as the diagnostics have them.
fn show(app: &mut App, screen: Screen, frames: u32) -> [f64; 2] {
    app.world_mut()
        .resource_mut::<NextState<Screen>>()
        .set(screen);
    (0..frames).for_each(|_| app.update());
    let diagnostics = app.world().resource::<DiagnosticsStore>();
    [IN_USE, IDLE_BYTES].map(|path| {
        diagnostics
            .get_measurement(&path)
            .map_or(f64::NAN, |it| it.value)
    })
}

fn main() {
    let mut app = build_app();
    for (screen, frames) in [(Screen::Level, 600), (Screen::Menu, 1)] {
        let [in_use, idle_bytes] = show(&mut app, screen, frames);
        println!("{screen:?}: {in_use} objects in use, {idle_bytes} bytes idle");
    }
    println!(
        "{:?}\n\n{}",
        app.world().resource::<Score>(),
        registry::report()
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(counter: fn(&pool_core::Stats) -> u64) -> u64 {
        registry::report()
            .rows()
            .iter()
            .map(|row| counter(&row.stats))
            .sum()
    }

    /// One test, as the pools belong to the process.
    #[test]
    fn a_level_reuses_its_objects_lets_a_volley_expire_and_leaves_nothing() {
        let mut app = build_app();
        let [in_use, _] = show(&mut app, Screen::Level, 600);
        assert!(in_use > 1000.0 && app.world().resource::<Score>().hits > 10_000);
        assert!(total(|stats| stats.created) < total(|stats| stats.acquired) / 4);
        assert!(total(|stats| stats.expired) > 1000);
        assert_eq!(show(&mut app, Screen::Menu, 1), [0.0, 0.0]);
    }
}
