//! Finishing a job although user code panics in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub type Payload = Box<dyn Any + Send>;

/// Holds the first panic of a job until the job is done.
#[derive(Default)]
pub struct Panics(Option<Payload>);

impl Panics {
    /// Does a job, and then passes on the first panic that it caught.
    #[inline(always)]
    pub fn finish<R>(job: impl FnOnce(&mut Self) -> R) -> R {
        let mut panics = Self::default();
        let result = job(&mut panics);
        if let Some(payload) = panics.0 {
            resume(payload);
        }
        result
    }

    /// Does a job, and ends the panics that it caught. The panic hook has reported them.
    #[inline(always)]
    pub fn ignore<R>(job: impl FnOnce(&mut Self) -> R) -> R {
        let mut panics = Self::default();
        let result = job(&mut panics);
        if let Some(payload) = panics.0 {
            discard(payload);
        }
        result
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

/// A thread that is unwinding already passes nothing on, as that could abort the process.
#[cold]
fn resume(payload: Payload) {
    if std::thread::panicking() {
        discard(payload);
    } else {
        resume_unwind(payload);
    }
}

/// A payload's destructor is user code too.
fn discard(payload: Payload) {
    if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(second);
    }
}
