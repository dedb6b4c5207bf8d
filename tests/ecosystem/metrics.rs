use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use metrics::{Counter, Gauge, Histogram, Key, KeyName, Metadata, Recorder, SharedString, Unit};
use pool_core::{Pool, Pooled, registry};

/// Keeps what it is given, with the `metrics` crate's own atomic counters and gauges.
#[derive(Default)]
struct Store {
    counters: Mutex<BTreeMap<Key, Arc<AtomicU64>>>,
    gauges: Mutex<BTreeMap<Key, Arc<AtomicU64>>>,
    described: Mutex<BTreeSet<String>>,
}

impl Store {
    fn figures(&self, pool: &'static str) -> BTreeMap<String, u64> {
        let (counters, gauges) = (self.counters.lock().unwrap(), self.gauges.lock().unwrap());
        let counters = counters
            .iter()
            .map(|(key, value)| (key, value.load(Relaxed)));
        let gauges = gauges
            .iter()
            .map(|(key, bits)| (key, f64::from_bits(bits.load(Relaxed)) as u64));
        (counters.chain(gauges))
            .filter(|(key, _)| key.labels().eq([&metrics::Label::new("pool", pool)]))
            .map(|(key, value)| (key.name().to_owned(), value))
            .collect()
    }
}

impl Recorder for Store {
    fn describe_counter(&self, name: KeyName, _: Option<Unit>, _: SharedString) {
        self.described
            .lock()
            .unwrap()
            .insert(name.as_str().to_owned());
    }

    fn describe_gauge(&self, name: KeyName, unit: Option<Unit>, text: SharedString) {
        self.describe_counter(name, unit, text);
    }

    fn describe_histogram(&self, name: KeyName, _: Option<Unit>, _: SharedString) {
        panic!("unexpected histogram {name:?}")
    }

    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        Counter::from_arc(
            self.counters
                .lock()
                .unwrap()
                .entry(key.clone())
                .or_default()
                .clone(),
        )
    }

    fn register_gauge(&self, key: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::from_arc(
            self.gauges
                .lock()
                .unwrap()
                .entry(key.clone())
                .or_default()
                .clone(),
        )
    }

    fn register_histogram(&self, key: &Key, _: &Metadata<'_>) -> Histogram {
        panic!("unexpected histogram {key}")
    }
}

/// One recorder for all tests, as in a program. They take turns to publish.
static STORE: LazyLock<Mutex<Store>> = LazyLock::new(Mutex::default);

/// Publishes, and returns the figures that carry the name of `pool`.
fn published(pool: &'static str) -> BTreeMap<String, u64> {
    let store = STORE.lock().unwrap();
    metrics::with_local_recorder(&*store, pool_core::metrics_0_25::publish);
    store.figures(pool)
}

fn listed(name: &'static str) -> Pool<String> {
    let pool = Pool::builder().name(name).build();
    registry::add(&pool);
    pool
}

#[test]
fn every_figure_is_published_and_described_under_the_name_of_its_pool() {
    let builder = Pool::<String>::builder()
        .name("figures")
        .idle_timeout(Duration::ZERO);
    let pool = builder.keep_if(|text| text.is_empty()).build();
    registry::add(&pool);
    // Each figure gets a value of its own.
    drop([(); 20].map(|()| pool.acquire()));
    (0..4).for_each(|_| pool.acquire().push('x'));
    (0..4).for_each(|_| _ = pool.tick(Duration::ZERO));
    pool.add(9);
    let [first, _second, _third] = [(); 3].map(|()| pool.attach(String::new()));
    drop(Pooled::detach(first));
    pool.remove(1);
    let _held = [(); 3].map(|()| pool.acquire());
    pool.add(1);

    let expected = [
        ("idle", 6),
        ("idle_bytes", 6 * size_of::<String>() as u64),
        ("in_use", 5),
        ("peak", 20),
        ("acquired_total", 27),
        ("released_total", 24),
        ("created_total", 30),
        ("destroyed_total", 21),
        ("attached_total", 3),
        ("detached_total", 1),
        ("misses_total", 20),
        ("expired_total", 16),
        ("rejected_total", 4),
        ("trimmed_total", 0),
    ];
    let expected =
        BTreeMap::from(expected.map(|(name, value)| (format!("object_pool_{name}"), value)));
    assert_eq!(published("figures"), expected);
    assert_eq!(published("figures"), expected);
    let described = STORE.lock().unwrap().described.lock().unwrap().clone();
    assert!(described.iter().eq(expected.keys()));
}

#[test]
fn the_figures_about_bytes_are_published() {
    let pool = listed("bytes");
    pool.set_auto_trim(true);
    for bytes in [1 << 24, 1000] {
        pool.acquire().reserve_exact(bytes - size_of::<String>());
    }
    let (_turn, store) = (STORE.lock().unwrap(), Store::default());
    metrics::with_local_recorder(&store, pool_core::metrics_0_25::publish);
    let figures = store.figures("bytes");
    assert_eq!(
        (
            figures["object_pool_idle_bytes"],
            figures["object_pool_trimmed_total"]
        ),
        (1000, 1)
    );
}

fn idle_and_created(pool: &'static str) -> (u64, u64) {
    let figures = published(pool);
    (
        figures["object_pool_idle"],
        figures["object_pool_created_total"],
    )
}

#[test]
fn pools_of_one_name_add_up_and_the_counters_go_on_when_one_is_dropped() {
    let (first, second) = (listed("twins"), listed("twins"));
    first.add(10);
    second.add(3);
    assert_eq!(idle_and_created("twins"), (13, 13));
    close(first);
    assert_eq!(idle_and_created("twins"), (3, 13));
    second.add(1);
    assert_eq!(idle_and_created("twins"), (4, 14));
}

#[test]
fn a_dropped_pool_leaves_the_gauges_and_its_successor_continues_the_counters() {
    let pool = listed("successors");
    pool.add(10);
    assert_eq!(idle_and_created("successors"), (10, 10));
    close(pool);
    assert_eq!(idle_and_created("successors"), (0, 10));
    let pool = listed("successors");
    pool.add(2);
    assert_eq!(idle_and_created("successors"), (2, 12));
}

/// Another test's look at the registry may hold a handle for a moment, and so keep the pool open.
fn close(pool: Pool<String>) {
    let name = pool.name().to_owned();
    let count = || {
        registry::pools()
            .iter()
            .filter(|pool| pool.name() == name)
            .count()
    };
    let before = count();
    drop(pool);
    while count() == before {
        std::thread::yield_now();
    }
}
