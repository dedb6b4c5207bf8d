//! Parsing nested batches with serde. An arena does not fit: serde's derive cannot parse into one.

use std::hint::black_box;

use pool_core::Pooled;
use serde::Deserialize;

use super::batches::{by_hand, plain, reused};
use super::meter::{produce, timed, touched};
use super::samples::{Batch, CHUNK, Samples};
use super::{Inputs, Job, Turn, on_glibc, on_mimalloc};

const CHUNKS: usize = 8;

fn each(
    inputs: Inputs,
    write: fn(&Batch<'_>, &mut Vec<u8>),
    parse: impl FnMut(&[u8]) + 'static,
) -> Turn {
    let mut parse = black_box(Box::new(parse) as Box<dyn FnMut(&[u8])>);
    let (mut samples, mut message) = (Samples::new(inputs), touched(8 << 20, 1));
    let mut chunk = move || {
        let receive = |sample| {
            message.clear();
            write(&sample, &mut message);
            timed(|| parse(&message))
        };
        samples
            .next(CHUNK)
            .map(receive)
            .sum::<std::time::Duration>()
    };
    Box::new(move || (0..CHUNKS).map(|_| chunk()).sum())
}

/// `$view` turns the bytes into what the format reads, and `$deserializer` makes its deserializer of that.
macro_rules! parsing {
    ($name:literal, $write:expr, $view:expr, $deserializer:path) => {{
        fn anew<B: for<'a> Deserialize<'a> + std::hash::Hash>(inputs: Inputs) -> Turn {
            each(inputs, $write, |message| {
                produce(&B::deserialize(&mut $deserializer($view(message))).unwrap())
            })
        }

        fn in_place(inputs: Inputs) -> Turn {
            let mut batch = by_hand::Batch::default();
            each(inputs, $write, move |message| {
                Deserialize::deserialize_in_place(&mut $deserializer($view(message)), &mut batch)
                    .unwrap();
                produce(&batch);
            })
        }

        Job {
            name: $name,
            units: CHUNKS * CHUNK,
            ways: &[
                on_mimalloc("no pool", anew::<plain::Batch>),
                on_glibc("no pool, glibc", anew::<plain::Batch>),
                on_mimalloc("pooled", anew::<Pooled<reused::Batch>>),
                on_glibc("pooled, glibc", anew::<Pooled<reused::Batch>>),
                on_mimalloc("reused by hand", in_place),
            ],
        }
    }};
}

pub const POSTCARD: Job = parsing!(
    "parse postcard",
    |sample, message| _ = postcard::to_io(sample, message).unwrap(),
    std::convert::identity,
    postcard::Deserializer::from_bytes
);
pub const JSON: Job = parsing!(
    "parse JSON",
    |sample, message| serde_json::to_writer(message, sample).unwrap(),
    |message| std::str::from_utf8(message).unwrap(),
    serde_json::Deserializer::from_str
);
