//! The calls that the standard library does not offer.

#![allow(unsafe_code, reason = "these are calls into libc")]

use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitStatus;

/// Ends the process with one system call.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(code) }
}

/// Keeps a process that a filter kills from leaving a core file.
pub fn forbid_core_dumps() {
    let off: libc::c_ulong = 0;
    // SAFETY: this option takes one integer, and touches none of the program's memory.
    assert_eq!(unsafe { libc::prctl(libc::PR_SET_DUMPABLE, off) }, 0);
}

/// Whether the kernel has the barrier that pools use, and lets this thread ask.
pub fn has_membarrier() -> bool {
    const QUERY: libc::c_int = 0;
    const PRIVATE_EXPEDITED: libc::c_long = 1 << 3;
    // SAFETY: the call takes three integers, and touches none of the program's memory.
    let commands = unsafe { libc::syscall(libc::SYS_membarrier, QUERY, 0, 0) };
    commands > 0 && commands & PRIVATE_EXPEDITED != 0
}

/// Runs `work` in a fork of this process, and waits for it.
///
/// # Safety
///
/// No other thread is in the middle of changing anything that `work` uses.
pub unsafe fn in_fork(work: impl FnOnce()) -> ExitStatus {
    // SAFETY: the caller vouches for the state that the copy inherits, and the copy never returns from here.
    let pid = unsafe { libc::fork() };
    assert!(pid >= 0, "fork failed");
    if pid == 0 {
        exit_at_once(catch_unwind(AssertUnwindSafe(work)).is_err().into());
    }
    let mut status = 0;
    // SAFETY: the pointer is to a live integer.
    assert_eq!(unsafe { libc::waitpid(pid, &raw mut status, 0) }, pid);
    ExitStatus::from_raw(status)
}

/// Whether the process has registered for that barrier.
pub fn is_registered() -> bool {
    const PRIVATE_EXPEDITED: libc::c_int = 1 << 3;
    // SAFETY: the call takes three integers, and touches none of the program's memory.
    unsafe { libc::syscall(libc::SYS_membarrier, PRIVATE_EXPEDITED, 0, 0) == 0 }
}

/// Keeps the calling thread, and those that it starts, on the core where it is now.
pub fn stay_on_this_core() {
    // SAFETY: zeros are an empty set, and the call reads no more of it than its size.
    unsafe {
        let mut cores = std::mem::zeroed::<libc::cpu_set_t>();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
        assert_eq!(
            libc::sched_setaffinity(0, size_of_val(&cores), &raw const cores),
            0
        );
    }
}

/// Has `SIGALRM` end the process.
#[cfg(target_arch = "x86_64")]
pub fn end_process_after(seconds: u32) {
    // SAFETY: `alarm` has no precondition.
    unsafe { libc::alarm(seconds) };
}
