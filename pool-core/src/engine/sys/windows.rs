//! The calls into Windows: its barrier, which Wine lacks, and whether the process is exiting.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

// SAFETY: these are the documented signatures, and the function that is marked safe has no precondition.
#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn FlushProcessWriteBuffers();
    fn GetModuleHandleA(name: *const c_char) -> *const ();
    fn GetProcAddress(module: *const (), name: *const c_char) -> Option<Export>;
}

type Export = unsafe extern "system" fn() -> u8;

fn ntdll_export(name: &CStr) -> Option<Export> {
    // SAFETY: both names end in a zero, and ntdll is loaded for as long as any process runs.
    unsafe { GetProcAddress(GetModuleHandleA(c"ntdll.dll".as_ptr()), name.as_ptr()) }
}

pub const HAS_BARRIER: bool = true;

/// Before Wine 10.2 the barrier does nothing and cannot say so. No version is trusted, as Proton and others can hide
/// `wine_get_version`. They cannot hide this export, which Wine's own libraries need.
pub fn offers_barrier() -> bool {
    static IS_WINE: LazyLock<bool> = LazyLock::new(|| ntdll_export(c"wine_server_call").is_some());
    !*IS_WINE
}

pub fn issue_barrier() -> bool {
    if offers_barrier() {
        FlushProcessWriteBuffers();
    }
    offers_barrier()
}

pub fn is_exiting() -> bool {
    static ASK: LazyLock<Option<Export>> =
        LazyLock::new(|| ntdll_export(c"RtlDllShutdownInProgress"));
    // SAFETY: the function takes nothing, returns a `BOOLEAN`, and has no precondition.
    ASK.is_some_and(|ask| unsafe { ask() } != 0)
}
