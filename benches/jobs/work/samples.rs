//! What a program would build a batch of trace spans from. Making the next samples allocates nothing.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Serialize, Serializer};

use super::meter::touched;
use super::{Inputs, Kind};

/// So many samples stay in the processor's cache, as data at hand would.
pub const CHUNK: usize = 16;
/// More than a turn has of anything.
const ROOM: usize = 300_000;

static LETTERS: LazyLock<String> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(0);
    (0..32 << 10).map(|_| random.lowercase()).collect()
});

#[derive(Clone, Copy, Serialize)]
pub struct Attribute {
    pub key: &'static str,
    pub value: &'static str,
}

#[derive(Serialize)]
pub struct Span<'a> {
    pub name: &'static str,
    pub id: u64,
    pub start: u64,
    pub nanos: u32,
    pub attributes: &'a [Attribute],
    pub tags: &'a [&'static str],
}

#[derive(Serialize)]
pub struct Batch<'a> {
    pub service: &'static str,
    pub spans: Spans<'a>,
}

pub struct Spans<'a>(&'a [StoredSpan], &'a Samples);

#[derive(Clone, Default)]
struct StoredSpan {
    name: &'static str,
    id: u64,
    attributes: Range<usize>,
    tags: Range<usize>,
}

pub struct Samples {
    inputs: Inputs,
    batches: Vec<(&'static str, Range<usize>)>,
    spans: Vec<StoredSpan>,
    attributes: Vec<Attribute>,
    tags: Vec<&'static str>,
}

impl<'a> Spans<'a> {
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Span<'a>> {
        let samples = self.1;
        self.0.iter().map(move |span| Span {
            name: span.name,
            id: span.id,
            start: span.id >> 14,
            nanos: span.id as u32 >> 8,
            attributes: &samples.attributes[span.attributes.clone()],
            tags: &samples.tags[span.tags.clone()],
        })
    }
}

impl Serialize for Spans<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

fn word(inputs: &mut Inputs, shortest: usize, longest: usize) -> &'static str {
    let len = inputs.length(shortest, longest);
    &LETTERS[inputs.random.usize(..LETTERS.len() - len)..][..len]
}

fn append<T>(all: &mut Vec<T>, count: usize, make: impl FnMut() -> T) -> Range<usize> {
    let start = all.len();
    all.resize_with(start + count, make);
    start..all.len()
}

impl Samples {
    pub fn new(inputs: Inputs) -> Self {
        let text = &LETTERS[..1];
        Self {
            inputs,
            batches: Vec::new(),
            spans: touched(ROOM, StoredSpan::default()),
            attributes: touched(
                ROOM,
                Attribute {
                    key: text,
                    value: text,
                },
            ),
            tags: touched(ROOM, text),
        }
    }

    /// The next `count` batches.
    pub fn next(&mut self, count: usize) -> impl Iterator<Item = Batch<'_>> {
        self.batches.clear();
        self.spans.clear();
        self.attributes.clear();
        self.tags.clear();
        (0..count).for_each(|_| self.add_batch());
        self.batches.iter().map(|(service, spans)| Batch {
            service,
            spans: Spans(&self.spans[spans.clone()], self),
        })
    }

    /// 50 to 100 spans, each with 4 to 11 pairs of strings. An uneven batch has about as many pairs, but in a quarter as
    /// many spans or up to four times as many. One in 256 is twenty times as large.
    fn add_batch(&mut self) {
        let Self {
            inputs,
            attributes,
            tags,
            ..
        } = self;
        let grouping = match inputs.kind {
            Kind::Even => 1.0,
            Kind::Uneven => 4_f64.powf(2.0 * inputs.random.f64() - 1.0),
        };
        let count = (inputs.random.usize(50..=100) as f64 * grouping) as usize;
        let count = if inputs.is_giant(256) {
            20 * count
        } else {
            count
        };
        let spans = append(&mut self.spans, count, || {
            let pairs = (inputs.random.usize(4..=11) as f64 / grouping).round() as usize;
            StoredSpan {
                name: word(inputs, 8, 32),
                id: inputs.random.u64(..),
                attributes: append(attributes, pairs, || Attribute {
                    key: word(inputs, 6, 24),
                    value: word(inputs, 2, 40),
                }),
                tags: append(tags, inputs.random.usize(1..=3), || word(inputs, 2, 12)),
            }
        });
        self.batches.push((word(inputs, 5, 20), spans));
    }
}
