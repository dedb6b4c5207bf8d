//! An HTTP service that turns orders into invoices, with a pooled request and a pooled response.
//!
//! ```sh
//! cargo run --release -- 3000
//! curl localhost:3000/invoice -d '{"customer": "acme", "lines": [{"item": "bolt", "quantity": 3, "cents": 25}]}'
//! curl localhost:3000/pools
//! ```

use std::error::Error;
use std::io::Write;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use pool_core::{BufferPool, Clear, Poolable, Pooled, ReuseVec, registry};
use serde::Deserialize;
use tokio::net::TcpListener;
use tower::limit::GlobalConcurrencyLimitLayer;
use tower_http::timeout::TimeoutLayer;

// These two bound what the requests under way hold. Beyond that, each client that reads slowly holds its invoice.
const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_REQUESTS: usize = 64;
/// Without it, uploads that stall would keep all other requests waiting for ever.
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Poolable, Deserialize)]
#[pool(name = "orders")]
struct Order {
    customer: String,
    lines: ReuseVec<Line>,
}

#[derive(Clear, Deserialize)]
struct Line {
    item: String,
    quantity: u16,
    cents: u32,
}

impl Order {
    fn write_invoice(&self, page: &mut impl Write) -> std::io::Result<()> {
        writeln!(page, "Invoice for {}", self.customer)?;
        let mut total = 0;
        for Line {
            item,
            quantity,
            cents,
        } in &self.lines
        {
            let price = u64::from(*quantity) * u64::from(*cents);
            writeln!(page, "{quantity} x {item}: {price}")?;
            total += price;
        }
        writeln!(page, "Total: {total}")
    }
}

/// `Json<Pooled<Order>>` works as an argument too, but axum then copies each JSON key for its error messages.
async fn invoice(body: Bytes) -> Result<Bytes, (StatusCode, String)> {
    let order: Pooled<Order> = serde_json::from_slice(&body)
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let mut page = BufferPool::<u8>::global().acquire(body.len());
    order
        .write_invoice(&mut page)
        .expect("a vector takes any bytes");
    // The buffer goes back to its pool once it has been sent.
    Ok(Bytes::from_owner(page))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let port = std::env::args().nth(1).unwrap_or_else(|| "3000".into());
    let port = port
        .parse()
        .map_err(|_| format!("`{port}` is not a port number"))?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("http://{}", listener.local_addr()?);

    let routes = Router::new()
        .route("/invoice", post(invoice))
        .route("/pools", get(async || Json(registry::report())))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(TimeoutLayer::with_status_code(
            StatusCode::REQUEST_TIMEOUT,
            TIMEOUT,
        ))
        .layer(GlobalConcurrencyLimitLayer::new(MAX_REQUESTS));
    Ok(axum::serve(listener, routes).await?)
}
