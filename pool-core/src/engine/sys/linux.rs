//! The barrier on Linux and Android: `membarrier`.

use libc::c_int;

/// Before Linux 6.9, RISC-V offers the command, but its scheduler lacks a fence that the command relies on.
pub const HAS_BARRIER: bool = !cfg!(any(target_arch = "riscv32", target_arch = "riscv64"));

// From <linux/membarrier.h>, since Linux 4.14.
const QUERY: c_int = 0;
const PRIVATE_EXPEDITED: c_int = 1 << 3;
const REGISTER_PRIVATE_EXPEDITED: c_int = 1 << 4;

pub fn offers_barrier() -> bool {
    let commands = membarrier(QUERY);
    commands > 0 && commands & PRIVATE_EXPEDITED != 0
}

/// Registers after any failure, as the manual does not say that a forked child stays registered.
pub fn issue_barrier() -> bool {
    let succeeds = |command| membarrier(command) == 0;
    let is_issued = succeeds(PRIVATE_EXPEDITED)
        || succeeds(REGISTER_PRIVATE_EXPEDITED) && succeeds(PRIVATE_EXPEDITED);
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
static API_LEVEL: std::sync::LazyLock<Option<u32>> = std::sync::LazyLock::new(api_level);

#[cfg(target_os = "android")]
fn api_level() -> Option<u32> {
    let (name, mut level) = (c"ro.build.version.sdk", [0; libc::PROP_VALUE_MAX as usize]);
    // SAFETY: the name ends in a zero, and the buffer has the size that the function asks for.
    let len = unsafe { libc::__system_property_get(name.as_ptr(), level.as_mut_ptr().cast()) };
    let text = str::from_utf8(level.get(..len as usize)?);
    text.ok()?.parse().ok()
}
