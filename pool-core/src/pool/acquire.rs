use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use super::Pool;
use crate::engine::policy::wait_queue::Ticket;
use crate::engine::typed::obtain::Otherwise;
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;

/// The future of [`Pool::acquire_async`].
///
/// It is `'static` and `Unpin`, and keeps the pool open until it completes or is dropped.
///
/// # Panics
///
/// If it is polled again after it has completed.
#[must_use = "a future does nothing unless it is awaited"]
pub struct Acquire<T> {
    /// `None` once it has completed.
    pool: Option<Pool<T>>,
    /// `Some` while it is in the pool's queue.
    ticket: Option<Ticket>,
    origin: Origin,
}

impl<T: 'static> Pool<T> {
    /// Like [`acquire`](Self::acquire), but waits without blocking, on any executor.
    ///
    /// Tasks and threads share one queue and are served in order. A task joins it when the future is first polled.
    /// Dropping the future is safe at any point: its turn goes to the next.
    ///
    /// ```
    /// async fn greet(pool: &pool_core::Pool<String>) -> usize {
    ///     let mut line = pool.acquire_async().await;
    ///     line.push_str("hello");
    ///     line.len()
    /// }
    /// ```
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire_async(&self) -> Acquire<T> {
        Acquire {
            pool: Some(self.clone()),
            ticket: None,
            origin: Origin::caller(),
        }
    }
}

impl<T: 'static> Future for Acquire<T> {
    type Output = Pooled<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Pooled<T>> {
        let this = self.get_mut();
        let pool = this
            .pool
            .as_ref()
            .expect("`Acquire` was polled after it completed");
        let otherwise = Otherwise::Poll(&mut this.ticket, context.waker());
        let Some(lease) = pool.handle.acquire_or(otherwise) else {
            return Poll::Pending;
        };
        this.pool = None;
        Poll::Ready(this.origin.guard(lease))
    }
}

impl<T> Drop for Acquire<T> {
    fn drop(&mut self) {
        if let (Some(pool), Some(ticket)) = (&self.pool, self.ticket.take()) {
            pool.handle.central.leave_queue(ticket);
        }
    }
}

impl<T> fmt::Debug for Acquire<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Acquire")
            .field("pool", &self.pool.as_ref().map(Pool::name))
            .field("waiting", &self.ticket.is_some())
            .finish()
    }
}
