//! An in-process tokio service that handles whole JSON requests with no allocation.
//!
//! Connections parse requests into pooled objects, hold them across an `.await` and fan them out to subscribers.
//! `max_live` makes them wait when the subscribers fall behind.
//!
//! `cargo run --release --example service`
//!
//! In a project of your own, it needs `pool-core` with the feature `serde`, `serde` with `derive`, `serde_json`,
//! `fastrand`, and `tokio` with `macros`, `rt-multi-thread` and `sync`.

pub(crate) mod request;
pub(crate) mod server;
pub(crate) mod traffic;

use pool_core::registry;
use tokio::task::JoinError;

use server::{MAX_IN_FLIGHT, SUBSCRIBERS};

const REQUESTS: usize = 100_000;

#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), JoinError> {
    let pool = request::pool(MAX_IN_FLIGHT, 2);
    let outcome = server::serve(&pool, &traffic::bodies(), REQUESTS).await?;
    println!(
        "{REQUESTS} requests, at most {MAX_IN_FLIGHT} at once, and {} malformed. \
         The {SUBSCRIBERS} subscribers read {:?} bytes.\n",
        outcome.malformed, outcome.bytes_read
    );
    println!("{}", registry::report());
    Ok(())
}
