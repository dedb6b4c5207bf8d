//! What the engine needs from the language and the operating system.

pub(super) mod barrier;
pub mod startup;
pub mod sync;
#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
pub mod type_map;
pub mod unwind;

/// Keeps the code that follows off the straight path.
#[cold]
#[inline]
pub fn rarely() {}

/// Whether the system has killed the other threads and is running this one's destructors, as Windows does at exit. A
/// lock that one of them held stays locked, so the engine then leaves its objects to the system.
#[inline]
pub fn is_process_exiting() -> bool {
    #[cfg(windows)]
    return system::is_exiting();
    #[cfg(not(windows))]
    false
}

/// Returns the condition, and keeps the code for a true one off the straight path.
#[inline(always)]
pub fn seldom(condition: bool) -> bool {
    if condition {
        rarely();
    }
    condition
}
