//! Expiry by real time, for programs with no frame loop.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem, process};

use super::list::sum_over_pools;
use super::settings;
use crate::engine::sys::unwind::Panics;

/// The reapers that run. Each pool counts real time by itself, so it is counted once.
#[derive(Clone, Copy)]
struct Running {
    reapers: usize,
    process: u32,
}

fn running() -> MutexGuard<'static, Option<Running>> {
    static RUNNING: Mutex<Option<Running>> = Mutex::new(None);
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    // A child of `fork` inherits this record, but none of the threads.
    running.take_if(|it| it.process != process::id());
    running
}

pub(super) fn is_running() -> bool {
    running().is_some()
}

/// Starts a thread that ticks every listed pool with real time, once in each `period`, until the [`Reaper`] is dropped.
///
/// Expired objects are destroyed on that thread, which outlives a panic in their destructors. Time is counted once,
/// however many reapers run, and [`registry::tick`](super::tick) does nothing while one does. A child of `fork`
/// has no reaper until it starts its own.
///
/// # Errors
///
/// If `period` is zero, or the system cannot start a thread.
///
/// # Examples
///
/// ```
/// # use std::time::Duration;
/// let _reaper = pool_core::registry::spawn_reaper(Duration::from_secs(1))?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn spawn_reaper(period: Duration) -> io::Result<Reaper> {
    if period.is_zero() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "a reaper's period must be longer than zero",
        ));
    }
    let (stop, stopped) = mpsc::channel::<()>();
    let thread = thread::Builder::new()
        .name("pool-reaper".to_owned())
        .spawn(move || {
            while stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                reap();
            }
        })?;
    let process = process::id();
    let none_yet = || Running {
        reapers: 0,
        process,
    };
    running().get_or_insert_with(none_yet).reapers += 1;
    Ok(Reaper {
        thread: Some((stop, thread)),
        process,
    })
}

fn reap() {
    let ignored = &mut Panics::default();
    sum_over_pools(ignored, |pool| pool.reap());
    settings::make_room_for_refused(ignored);
}

/// The thread of [`spawn_reaper`]. Dropping it stops the thread at once, and waits only for a tick that is under way.
#[derive(Debug)]
#[must_use = "dropping the reaper stops it"]
pub struct Reaper {
    /// Dropping the sender stops the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    process: u32,
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let Some((stop, thread)) = self.thread.take() else {
            return;
        };
        if self.process != process::id() {
            // The thread is the parent's, and cannot be told or joined from here.
            return mem::forget((stop, thread));
        }
        drop(stop);
        // An expiring object may own the reaper.
        if thread.thread().id() != thread::current().id() {
            let _ = thread.join();
        }
        running().take_if(|running| {
            running.reapers -= 1;
            running.reapers == 0
        });
    }
}
