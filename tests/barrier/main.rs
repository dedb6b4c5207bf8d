//! What a pool does where the system refuses the process-wide barrier, and when it asks for one. And that a
//! `FixedPool` needs nothing of the system.
//!
//! Each test runs in a child process, which puts a seccomp filter on itself.

#![cfg(all(
    target_os = "linux",
    any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "riscv64"
    )
))]

mod child;
mod filter;
mod fixture;
mod forked;
mod real_time;
mod refused;
#[cfg(target_arch = "x86_64")]
mod stepping;
mod system;
mod system_calls;
mod waiting;
