//! The patterns of use, for criterion to measure.

use std::hint::black_box;
use std::thread;

use criterion::{Bencher, Criterion, SamplingMode, Throughput};

use super::objects::Object;
use super::patterns::{BURST, LIVE, Population, burst, hand_off, on_threads, one_at_a_time};
use super::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    OneAtATime,
    Burst,
    RandomOrder,
    /// One request at a time.
    Request,
    /// Bursts on two threads at once.
    TwoThreads,
    HandOff,
}

impl Workload {
    pub const OF_BULLETS: [Self; 5] = [
        Self::OneAtATime,
        Self::Burst,
        Self::RandomOrder,
        Self::TwoThreads,
        Self::HandOff,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::OneAtATime => "one_at_a_time",
            Self::Burst => "burst",
            Self::RandomOrder => "random_order",
            Self::Request => "request",
            Self::TwoThreads => "two_threads",
            Self::HandOff => "hand_off",
        }
    }
}

/// One workload, for contenders to enter. Each is left out of what it cannot do.
pub struct Race<'a> {
    pub criterion: &'a mut Criterion,
    pub workload: Workload,
}

impl Race<'_> {
    fn measure(&mut self, contender: &str, routine: impl FnMut(&mut Bencher<'_>)) {
        let mut group = self.criterion.benchmark_group(self.workload.name());
        group.throughput(Throughput::Elements(BURST as u64));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function(contender, routine);
    }

    /// For a source that stays on one thread.
    pub fn local(&mut self, contender: &str, mut source: impl Source) {
        match self.workload {
            Workload::OneAtATime | Workload::Request => {
                self.measure(contender, |bencher| {
                    bencher.iter(|| one_at_a_time(&mut source))
                });
            }
            Workload::Burst => {
                let mut held = Vec::with_capacity(BURST);
                self.measure(contender, |bencher| {
                    bencher.iter(|| burst(&mut source, &mut held, BURST))
                });
            }
            Workload::RandomOrder => {
                let mut live = Population::new(&mut source, LIVE);
                self.measure(contender, |bencher| {
                    bencher.iter(|| live.replace(&mut source))
                });
            }
            Workload::TwoThreads | Workload::HandOff => {}
        }
    }

    /// For a source that threads share, but whose guards are meant to stay where they are.
    pub fn shared(&mut self, contender: &str, source: impl Source + Copy + Send) {
        if self.workload == Workload::TwoThreads {
            thread::scope(|scope| {
                let run = on_threads(scope, source, 2, BURST);
                self.measure(contender, |bencher| bencher.iter_custom(&run));
            });
        }
        self.local(contender, source);
    }

    /// For a source whose guards travel too.
    pub fn thread_safe<S: Source<Guard: Send> + Copy + Send + Sync>(
        &mut self,
        contender: &str,
        source: S,
    ) {
        self.shared(contender, source);
        self.hand_off(
            contender,
            |serial| { source }.filled(serial),
            |guard| {
                black_box(guard.serial());
                { source }.release(guard);
            },
        );
    }

    pub fn hand_off<M: Send>(
        &mut self,
        contender: &str,
        produce: impl Fn(u32) -> M,
        consume: impl Fn(M) + Sync,
    ) {
        if self.workload == Workload::HandOff {
            self.measure(contender, |bencher| {
                bencher.iter_custom(|rounds| hand_off(&produce, &consume, rounds * BURST as u64));
            });
        }
    }
}
