//! Running one test again, in a process of its own.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::system;

const MARKER: &str = "POOL_BARRIER_CHILD";
/// Not 0, which a child that ran no test would give too.
const FINISHED: i32 = 42;
const SKIPPED: i32 = 77;

/// Expects `scenario` to run to its end.
pub fn finishes(scenario: impl FnOnce()) {
    expect((Some(FINISHED), None), scenario);
}

/// Expects `scenario` to make a call that its filter forbids.
pub fn is_killed(scenario: impl FnOnce()) {
    expect((None, Some(libc::SIGSYS)), scenario);
}

/// Ends the child's scenario early, from any thread.
pub fn finish() {
    system::exit_at_once(FINISHED)
}

/// Ends the child, for a system that cannot run its scenario.
pub fn skip(reason: &str) -> ! {
    let _ = writeln!(std::io::stderr(), "{reason}");
    system::exit_at_once(SKIPPED)
}

/// Skips unless pools would use the barrier here, as they do on a system with no filter.
pub fn require_membarrier() {
    if !system::has_membarrier() {
        skip("membarrier is not available");
    }
}

fn expect(code_and_signal: (Option<i32>, Option<i32>), scenario: impl FnOnce()) {
    if std::env::var_os(MARKER).is_some() {
        system::forbid_core_dumps();
        scenario();
        system::exit_at_once(FINISHED);
    }
    let thread = std::thread::current();
    let test = thread.name().expect("a test's thread has its name");
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child
        .args(["--exact", test, "--nocapture"])
        .env(MARKER, "1")
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    if output.status.code() == Some(SKIPPED) {
        // Not `eprintln!`, which the harness hides for a test that passes.
        let _ = write!(std::io::stderr(), "skipped {test}: {messages}");
    } else {
        print!("{messages}");
        assert_eq!(
            (output.status.code(), output.status.signal()),
            code_and_signal,
            "{messages}"
        );
    }
}
