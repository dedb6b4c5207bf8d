//! A timer's interrupt fills frames for the main loop, which is using the same pool all the while.

#![no_std]
#![no_main]

use core::cell::Cell;

use cortex_m::interrupt::{self, Mutex};
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{entry, exception};
use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use pool_core::{Clear, FixedGuard, FixedPool};

const FRAMES_TO_RECEIVE: u32 = 2000;

#[derive(Clear)]
struct Frame {
    #[pool(value = 64)]
    hops: u8,
    words: [u32; 8],
}

type Guard = FixedGuard<'static, Frame>;

/// Two for the main loop, one in the mailbox, and one for the handler. So there is always one to be had.
static FRAMES: FixedPool<Frame, 4> = FixedPool::new();
static MAILBOX: Mutex<Cell<Option<Guard>>> = Mutex::new(Cell::new(None));

fn filled(word: u32) -> Guard {
    let mut frame = FRAMES.try_acquire().unwrap();
    assert!(frame.hops == 64 && frame.words == [0; 8]);
    (frame.hops, frame.words) = (1, [word; 8]);
    frame
}

#[exception]
fn SysTick() {
    let frame = filled(1);
    drop(interrupt::free(|section| {
        MAILBOX.borrow(section).replace(Some(frame))
    }));
}

#[entry]
fn main() -> ! {
    FRAMES.prewarm();
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(997);
    timer.enable_interrupt();
    timer.enable_counter();

    let mut received = 0;
    while received < FRAMES_TO_RECEIVE {
        let own = filled(2);
        if let Some(frame) = interrupt::free(|section| MAILBOX.borrow(section).take()) {
            assert_eq!(frame.words, [1; 8]);
            received += 1;
        }
        assert_eq!(core::hint::black_box(&own).words, [2; 8]);
    }

    interrupt::free(|section| {
        drop(MAILBOX.borrow(section).take());
        assert_eq!(FRAMES.in_use(), 0);
    });
    hprintln!("received {} frames", received);
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}
