//! Builds the crates in `tests/fixtures`, each alone so that it gets only its own features.

use std::process::Command;

use serde_json::Value;

use crate::toolchain::{announce_skip, cargo, json_lines, run, scratch_dir};

#[track_caller]
fn assert_tests_pass(package: &str) {
    let log = run(cargo("test").args(["--lib", "--package", package]));
    assert!(
        log.contains("test result: ok") && !log.contains("running 0 tests"),
        "{log}"
    );
}

/// Some warnings escape `deny(warnings)`, so success is not enough.
#[track_caller]
fn assert_no_lint(command: &mut Command) {
    let log = run(command.args([
        "--package=fixture-strict",
        "--all-targets",
        "--message-format=json",
    ]));
    let is_lint =
        |it: &Value| it["reason"] == "compiler-message" && it["target"]["name"] == "fixture_strict";
    if let Some(lint) = json_lines(&log).find(is_lint) {
        panic!("{}", lint["message"]["rendered"].as_str().unwrap_or(&log));
    }
}

#[test]
fn derive_clear_works_without_std() {
    assert_tests_pass("fixture-no-std");
}

#[test]
fn a_no_std_crate_does_not_link_std() {
    run(cargo("rustc").args(["--package=fixture-no-std", "--", "--cfg=own_panic_handler"]));
}

#[test]
fn derive_poolable_without_std_names_the_feature() {
    let output = cargo("rustc")
        .args([
            "--package=fixture-no-std",
            "--message-format=short",
            "--",
            "--cfg=misuse",
        ])
        .output()
        .expect("cargo should start");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(
        log.contains("needs the `std` feature") && log.contains("1 previous error"),
        "{log}"
    );
}

#[test]
fn a_renamed_dependency_works_from_an_older_edition() {
    assert_tests_pass("fixture-renamed");
}

#[test]
fn the_serde_impls_come_without_the_in_place_derive() {
    assert_tests_pass("fixture-packed-serde");
}

#[test]
fn a_dynamic_library_with_its_own_copy_of_the_crate_can_use_and_end_a_pool() {
    run(cargo("build").args(["--package=fixture-plugin", "--package=fixture-plugin-host"]));
    for scenario in ["share", "unload"] {
        run(Command::new(scratch_dir().join("debug/plugin-host")).arg(scenario));
    }
}

#[test]
fn generated_code_raises_no_compiler_lint() {
    assert_no_lint(&mut cargo("check"));
}

#[test]
fn generated_code_raises_no_clippy_lint() {
    let probe = Command::new(env!("CARGO"))
        .args(["clippy", "--version"])
        .output();
    if !probe.is_ok_and(|output| output.status.success()) {
        return announce_skip("clippy is not installed, so generated code was not run through it");
    }
    // Lints in the library itself come and go with each release, and are not what this checks.
    assert_no_lint(cargo("clippy").arg("--no-deps"));
}
