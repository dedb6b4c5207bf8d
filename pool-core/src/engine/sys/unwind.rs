//! Finishing a job although user code panics in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub type Payload = Box<dyn Any + Send>;

/// Holds the first panic of a job until the job is done. Dropping it ends that panic, which the panic hook has reported.
#[derive(Default)]
pub struct Panics(Option<Payload>);

impl Panics {
    /// Does a job, and then passes on the first panic that it caught, unless that could abort the process.
    #[inline(always)]
    pub fn finish<R>(job: impl FnOnce(&mut Self) -> R) -> R {
        let mut panics = Self::default();
        let result = job(&mut panics);
        match panics.0.take_if(|_| !std::thread::panicking()) {
            Some(payload) => resume_unwind(payload),
            None => result,
        }
    }

    /// `None` if `work` panicked.
    #[inline(always)]
    pub fn catch<R>(&mut self, work: impl FnOnce() -> R) -> Option<R> {
        catch_unwind(AssertUnwindSafe(work))
            .map_err(|payload| self.keep(payload))
            .ok()
    }

    #[cold]
    pub fn keep(&mut self, payload: Payload) {
        match self.0 {
            None => self.0 = Some(payload),
            Some(_) => discard(payload),
        }
    }
}

impl Drop for Panics {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(payload) = self.0.take() {
            discard(payload);
        }
    }
}

/// A payload's destructor is user code too.
#[cold]
#[inline(never)]
fn discard(payload: Payload) {
    if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(second);
    }
}
