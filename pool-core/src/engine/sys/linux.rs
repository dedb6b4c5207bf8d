//! The barrier on Linux and Android: `membarrier`.

use libc::{
    MEMBARRIER_CMD_PRIVATE_EXPEDITED as ISSUE, MEMBARRIER_CMD_QUERY as QUERY,
    MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED as REGISTER, c_int,
};

/// Before Linux 6.9, RISC-V offers the command, but its scheduler lacks a fence that the command relies on.
pub const HAS_BARRIER: bool = !cfg!(any(target_arch = "riscv32", target_arch = "riscv64"));

pub fn offers_barrier() -> bool {
    let commands = membarrier(QUERY);
    commands > 0 && commands & ISSUE != 0
}

/// Registers after any failure, as the manual does not say that a forked child stays registered.
pub fn issue_barrier() -> bool {
    let succeeds = |command| membarrier(command) == 0;
    let is_issued = succeeds(ISSUE) || succeeds(REGISTER) && succeeds(ISSUE);
    // A filter can also answer a call with zero and not make it. Filters are never removed, so a true answer to a later
    // call shows that there was none of that kind.
    is_issued && offers_barrier()
}

fn membarrier(command: c_int) -> c_int {
    #[cfg(target_os = "android")]
    if *API_LEVEL < Some(29) {
        // Android's filter would kill the app for the call.
        return -1;
    }
    let (flags, cpu): (c_int, c_int) = (0, 0);
    // SAFETY: the call takes three integers, and reads and writes none of the program's memory.
    unsafe { libc::syscall(libc::SYS_membarrier, command, flags, cpu) as c_int }
}

#[cfg(target_os = "android")]
static API_LEVEL: std::sync::LazyLock<Option<u32>> = std::sync::LazyLock::new(|| {
    let properties = android_system_properties::AndroidSystemProperties::new();
    properties.get("ro.build.version.sdk")?.parse().ok()
});
