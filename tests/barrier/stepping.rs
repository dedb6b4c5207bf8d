//! Running a signal handler after a chosen instruction, by the processor's trap flag.

#![allow(unsafe_code, reason = "signals and the flag have no safe interface")]

use std::arch::asm;
use std::cell::Cell;

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
    static INTERRUPTION: Cell<(usize, fn())> = const { Cell::new((0, || ())) };
}

#[repr(align(64))]
struct Aligned(#[expect(dead_code, reason = "it only takes room")] u8);

extern "C" fn on_trap(_: libc::c_int) {
    // qemu 7.2 enters a handler with a misaligned stack. This variable makes the compiler align it.
    std::hint::black_box(&mut Aligned(0));
    STEPS.set(STEPS.get() + 1);
    let (step, handler) = INTERRUPTION.get();
    (step == STEPS.get()).then(handler);
}

/// Runs `work`, and `handler` after its instruction number `step`. Returns how many instructions `work` took.
#[inline(always)]
pub fn interrupted_at(step: usize, handler: fn(), work: impl FnOnce()) -> usize {
    STEPS.set(0);
    INTERRUPTION.set((step, handler));
    // SAFETY: the handler is a function of the right type. The assembly leaves the stack as it finds it, and changes only
    // the trap flag, which the kernel clears while a handler runs.
    unsafe {
        libc::signal(libc::SIGTRAP, on_trap as *const () as libc::sighandler_t);
        asm!("pushfq", "or qword ptr [rsp], 0x100", "popfq");
        work();
        asm!("pushfq", "and qword ptr [rsp], -0x101", "popfq");
    }
    STEPS.get()
}
