//! Building nested batches on one thread.

use std::hint::black_box;

use bumpalo::Bump;
use pool_core::Clear;

use super::batches::{by_hand, plain, reused};
use super::meter::{produce, timed};
use super::samples::{Batch, CHUNK, Samples};
use super::{Inputs, Job, Turn, on_glibc, on_mimalloc};

const CHUNKS: usize = 16;

pub const JOB: Job = Job {
    name: "build batches",
    units: CHUNKS * CHUNK,
    ways: &[
        on_mimalloc("no pool", unpooled),
        on_glibc("no pool, glibc", unpooled),
        on_mimalloc("pooled", pooled),
        on_glibc("pooled, glibc", pooled),
        on_mimalloc("reused by hand", by_hand),
        on_mimalloc("floor", by_hand_with_reset),
        on_mimalloc("bumpalo", in_arena),
    ],
};

fn each(inputs: Inputs, build: impl FnMut(Batch<'_>) + 'static) -> Turn {
    // A call for each batch, as in a real program. Inlined into this loop, some ways would be optimised harder than others.
    let mut build: Box<dyn FnMut(Batch<'_>)> = black_box(Box::new(build));
    let mut samples = Samples::new(inputs);
    let mut chunk = move || {
        let batches = samples.next(CHUNK);
        timed(|| batches.for_each(&mut build))
    };
    Box::new(move || (0..CHUNKS).map(|_| chunk()).sum())
}

fn unpooled(inputs: Inputs) -> Turn {
    each(inputs, |sample| produce(&plain::Batch::of(&sample)))
}

fn pooled(inputs: Inputs) -> Turn {
    each(inputs, |sample| produce(&reused::Batch::of(&sample)))
}

fn by_hand(inputs: Inputs) -> Turn {
    let mut batch = by_hand::Batch::default();
    each(inputs, move |sample| {
        batch.clear();
        batch.fill(&sample);
        produce(&batch);
    })
}

/// The least that a pool must do, as it may keep nothing of a use.
fn by_hand_with_reset(inputs: Inputs) -> Turn {
    let mut batch = by_hand::Batch::default();
    each(inputs, move |sample| {
        batch.fill(&sample);
        produce(&batch);
        for span in batch.spans.iter_mut() {
            span.attributes.iter_mut().for_each(Clear::clear);
            span.tags.iter_mut().for_each(Clear::clear);
            span.clear();
        }
        batch.clear();
    })
}

fn in_arena(inputs: Inputs) -> Turn {
    let mut arena = Bump::new();
    each(inputs, move |sample| {
        arena.reset();
        let text = |text: &str| &*arena.alloc_str(text);
        let spans = arena.alloc_slice_fill_iter(sample.spans.iter().map(|span| {
            let attributes = span
                .attributes
                .iter()
                .map(|it| (text(it.key), text(it.value)));
            (
                (text(span.name), span.id, span.start, span.nanos),
                arena.alloc_slice_fill_iter(attributes),
                arena.alloc_slice_fill_iter(span.tags.iter().map(|tag| text(tag))),
            )
        }));
        produce(&(text(sample.service), spans));
    })
}
