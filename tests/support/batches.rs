//! Batches of trace spans: the same nested data, with each kind of vector.

#![allow(missing_docs, reason = "plain data")]

use std::ops::RangeInclusive;

use fastrand::Rng;
use pool_core::{Poolable, ReuseVec};

/// A batch of `$vector`s, whose `$append` gives a new element to fill.
macro_rules! batch {
    ($module:ident, $vector:ident, $append:ident $(, $derive:ident)?) => {
        pub mod $module {
            use pool_core::Poolable;
            use serde::{Deserialize, Serialize};

            use super::*;

            #[derive(Poolable, Default, Serialize, Deserialize, $($derive)?)]
            pub struct Batch {
                pub service: String,
                pub spans: $vector<Span>,
            }

            #[derive(Poolable, Default, Serialize, Deserialize, $($derive)?)]
            pub struct Span {
                pub name: String,
                pub id: u64,
                pub start: u64,
                pub nanos: u32,
                pub attributes: $vector<Attribute>,
                pub tags: $vector<String>,
            }

            #[derive(Poolable, Default, Serialize, Deserialize, $($derive)?)]
            pub struct Attribute {
                pub key: String,
                pub value: String,
            }

            impl Batch {
                /// Appends all of `sample`, as a program would from its own data.
                #[inline]
                pub fn fill(&mut self, sample: &super::plain::Batch) {
                    self.service.push_str(&sample.service);
                    for from in &sample.spans {
                        let span: &mut Span = $append(&mut self.spans);
                        span.name.push_str(&from.name);
                        (span.id, span.start, span.nanos) = (from.id, from.start, from.nanos);
                        for from in &from.attributes {
                            let attribute: &mut Attribute = $append(&mut span.attributes);
                            attribute.key.push_str(&from.key);
                            attribute.value.push_str(&from.value);
                        }
                        for from in &from.tags {
                            $append(&mut span.tags).push_str(from);
                        }
                    }
                }
            }
        }
    };
}

batch!(plain, Vec, push_default, Clone);
batch!(reused, ReuseVec, push_fresh);

#[inline]
fn push_default<T: Default>(vector: &mut Vec<T>) -> &mut T {
    vector.push(T::default());
    vector.last_mut().expect("it was just pushed")
}

#[inline]
fn push_fresh<T: Poolable>(vector: &mut ReuseVec<T>) -> &mut T {
    vector.push_fresh()
}

/// Batches of 50 to 100 spans, each with a name, 4 to 11 pairs of strings and up to 3 tags. No two are alike.
pub fn samples(count: u64) -> Vec<plain::Batch> {
    (0..count)
        .map(|seed| sample(&mut Rng::with_seed(seed)))
        .collect()
}

fn sample(random: &mut Rng) -> plain::Batch {
    plain::Batch {
        service: word(random, 5..=20),
        spans: (0..random.u8(50..=100)).map(|_| span(random)).collect(),
    }
}

fn span(random: &mut Rng) -> plain::Span {
    let attribute = |random: &mut Rng| plain::Attribute {
        key: word(random, 6..=24),
        value: word(random, 2..=40),
    };
    plain::Span {
        name: word(random, 8..=32),
        id: random.u64(..),
        start: random.u64(..1 << 50),
        nanos: random.u32(..1 << 24),
        attributes: (0..random.u8(4..=11)).map(|_| attribute(random)).collect(),
        tags: (0..random.u8(1..=3))
            .map(|_| word(random, 2..=12))
            .collect(),
    }
}

fn word(random: &mut Rng, length: RangeInclusive<u8>) -> String {
    (0..random.u8(length)).map(|_| random.lowercase()).collect()
}
