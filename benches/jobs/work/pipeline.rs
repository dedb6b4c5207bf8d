//! One thread builds batches, and another reads and drops them. An arena does not fit: a batch would borrow from it.

use std::hash::Hash;
use std::sync::mpsc::sync_channel;
use std::thread;

use pool_core::Clear;

use super::batches::{by_hand, plain, reused};
use super::meter::{produce, timed};
use super::samples::{Batch, Samples};
use super::{Inputs, Job, Turn, on_glibc, on_mimalloc};

/// How many batches may wait for the second thread.
const QUEUE: usize = 8;
/// The samples of a whole turn are made first, so that the queue never runs dry meanwhile.
const BATCHES: usize = 128;

pub const JOB: Job = Job {
    name: "pipeline",
    units: BATCHES,
    ways: &[
        on_mimalloc("no pool", unpooled),
        on_glibc("no pool, glibc", unpooled),
        on_mimalloc("pooled", pooled),
        on_glibc("pooled, glibc", pooled),
        on_mimalloc("reused by hand", by_hand),
    ],
};

fn pipeline<B: Hash + Send + 'static>(
    inputs: Inputs,
    mut build: impl FnMut(&Batch<'_>) -> B + 'static,
    mut finish: impl FnMut(B) + Send + 'static,
) -> Turn {
    let ((sender, receiver), (report, reports)) = (sync_channel(QUEUE), sync_channel(1));
    thread::spawn(move || {
        for (number, batch) in (1..).zip(receiver) {
            produce(&batch);
            finish(batch);
            (number % BATCHES == 0).then(|| report.send(()));
        }
    });
    let mut samples = Samples::new(inputs);
    Box::new(move || {
        let batches = samples.next(BATCHES);
        timed(|| {
            batches.for_each(|sample| sender.send(build(&sample)).unwrap());
            reports.recv().unwrap();
        })
    })
}

fn read(nanos: impl Iterator<Item = u32>) {
    std::hint::black_box(nanos.max());
}

fn unpooled(inputs: Inputs) -> Turn {
    pipeline(inputs, plain::Batch::of, |batch| {
        read(batch.spans.iter().map(|span| span.nanos))
    })
}

fn pooled(inputs: Inputs) -> Turn {
    pipeline(inputs, reused::Batch::of, |batch| {
        read(batch.spans.iter().map(|span| span.nanos))
    })
}

/// A second channel takes the batches back.
fn by_hand(inputs: Inputs) -> Turn {
    let (give_back, used) = sync_channel(2 * QUEUE);
    let build = move |sample: &Batch<'_>| {
        let mut batch: by_hand::Batch = used.try_recv().unwrap_or_default();
        batch.fill(sample);
        batch
    };
    pipeline(inputs, build, move |mut batch| {
        read(batch.spans.iter().map(|span| span.nanos));
        batch.clear();
        _ = give_back.send(batch);
    })
}
