//! What any Bevy app with pools wants: a tick in each frame, and their figures among its diagnostics.

use std::cell::LazyCell;

use bevy_app::prelude::*;
use bevy_diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use pool_core::registry;

pub const IN_USE: DiagnosticPath = DiagnosticPath::const_new("pools/in_use");
pub const IDLE_BYTES: DiagnosticPath = DiagnosticPath::const_new("pools/idle_bytes");

pub struct PoolsPlugin;

impl Plugin for PoolsPlugin {
    fn build(&self, app: &mut App) {
        app.register_diagnostic(Diagnostic::new(IN_USE))
            .register_diagnostic(Diagnostic::new(IDLE_BYTES).with_suffix(" B"))
            .add_systems(Last, (tick, measure).chain());
    }
}

/// By real time, so that memory comes back while the game is paused too.
fn tick(time: Res<Time<Real>>) {
    registry::tick(time.delta());
}

/// A report allocates, so it is made once, and only if a diagnostic is enabled.
fn measure(mut diagnostics: Diagnostics) {
    let report = LazyCell::new(registry::report);
    diagnostics.add_measurement(&IDLE_BYTES, || report.idle_bytes() as f64);
    diagnostics.add_measurement(&IN_USE, || {
        report
            .rows()
            .iter()
            .map(|row| row.stats.in_use as f64)
            .sum()
    });
}
