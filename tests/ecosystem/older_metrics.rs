//! An exporter that is on version 0.24 of `metrics`, and takes only increments, as statsd's does.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use metrics_0_24::{
    Counter, CounterFn, Gauge, Histogram, Key, KeyName, Metadata, Recorder, SharedString, Unit,
};
use pool_core::{Pool, registry};

#[derive(Default)]
struct Sum(AtomicU64);

impl CounterFn for Sum {
    fn increment(&self, value: u64) {
        self.0.fetch_add(value, Relaxed);
    }

    fn absolute(&self, _: u64) {}
}

/// Adds up the acquires of the pool `older`.
#[derive(Default)]
struct Exporter(Arc<Sum>);

impl Recorder for Exporter {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        match key.name() == "object_pool_acquired_total"
            && key.labels().any(|it| it.value() == "older")
        {
            true => Counter::from_arc(self.0.clone()),
            false => Counter::noop(),
        }
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }
}

#[test]
fn it_gets_each_acquire_once() {
    let (pool, exporter) = (
        Pool::<String>::builder().name("older").build(),
        Exporter::default(),
    );
    registry::add(&pool);
    for round in 1..=3 {
        drop([pool.acquire(), pool.acquire()]);
        metrics_0_24::with_local_recorder(&exporter, pool_core::metrics_0_24::publish);
        assert_eq!(exporter.0.0.load(Relaxed), 2 * round);
    }
}
