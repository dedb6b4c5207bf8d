//! Starts the service on a free port, and uses it as a client would.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;

/// Only so that a fault fails its test rather than hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

struct Service {
    process: Child,
    url: String,
    client: Agent,
}

impl Service {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_axum-service"));
        let mut process = command.arg("0").stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let client = Agent::config_builder()
            .proxy(None)
            .timeout_global(Some(PATIENCE))
            .http_status_as_error(false)
            .build()
            .into();
        Self {
            process,
            url,
            client,
        }
    }

    fn post(&self, body: &str) -> (u16, String) {
        let mut response = self
            .client
            .post(format!("{}/invoice", self.url))
            .send(body)
            .unwrap();
        (
            response.status().as_u16(),
            response.body_mut().read_to_string().unwrap(),
        )
    }

    fn report(&self) -> Value {
        let mut response = self
            .client
            .get(format!("{}/pools", self.url))
            .call()
            .unwrap();
        serde_json::from_reader(response.body_mut().as_reader()).unwrap()
    }

    /// A counter, summed over all pools.
    fn total(&self, counter: &str) -> u64 {
        let report = self.report();
        let rows = report["rows"].as_array().unwrap().iter();
        rows.map(|row| row["stats"][counter].as_u64().unwrap())
            .sum()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn order(item: &str, lines: usize) -> String {
    json!({"customer": "acme", "lines": vec![json!({"item": item, "quantity": 3, "cents": 25}); lines]}).to_string()
}

#[test]
fn objects_are_used_again_and_no_order_shows_in_the_next() {
    let service = Service::start();
    for lines in (0..4).cycle().take(1000) {
        let expected = format!(
            "Invoice for acme\n{}Total: {}\n",
            "3 x bolt: 75\n".repeat(lines),
            75 * lines
        );
        assert_eq!(service.post(&order("bolt", lines)), (200, expected));
    }
    assert_eq!(service.total("acquired"), 2000);
    assert!(service.total("created") < 200);
}

#[test]
fn bad_input_is_explained_and_does_no_harm() {
    let service = Service::start();
    let (status, cause) = service.post(r#"{"customer": "secret", "lines": [{"item": "nut"}]}"#);
    assert!(
        status == 400 && cause.contains("missing field `quantity`"),
        "{cause}"
    );
    assert_eq!(service.post(&" ".repeat((1 << 20) + 1)).0, 413);
    assert_eq!(
        service.post(&order("", 0)).1,
        "Invoice for acme\nTotal: 0\n"
    );
}

#[test]
fn huge_orders_do_not_pile_up() {
    let service = Service::start();
    // A spare line keeps its buffer, so with no trimming each order would come to hold 40 of these.
    let huge = json!({"item": "x".repeat(900_000), "quantity": 1, "cents": 1});
    for place in 0..40 {
        let mut lines = vec![json!({"item": "", "quantity": 1, "cents": 1}); place];
        lines.push(huge.clone());
        assert_eq!(
            service
                .post(&json!({"customer": "", "lines": lines}).to_string())
                .0,
            200
        );
        assert!(service.report()["idle_bytes"].as_u64().unwrap() <= 8 << 20);
    }
}

#[test]
fn stalled_uploads_are_ended_and_others_are_served() {
    let service = Service::start();
    let stall = |_| {
        let mut client = TcpStream::connect(service.url.trim_start_matches("http://")).unwrap();
        client.set_read_timeout(Some(PATIENCE)).unwrap();
        client.write_all(b"POST /invoice HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: 100\r\n\r\n").unwrap();
        let mut answer = BufReader::new(client).lines().map(Result::unwrap);
        // The service asks for the body only once the request has one of its 64 places.
        assert!(answer.next().unwrap().contains("100 Continue"));
        answer
    };
    let stalled: Vec<_> = (0..64).map(stall).collect();
    assert_eq!(service.post(&order("bolt", 1)).0, 200);
    for mut answer in stalled {
        assert!(answer.any(|line| line.contains("408")));
    }
}
