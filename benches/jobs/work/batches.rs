//! Batches of trace spans: the same nested data, with each kind of vector.

use pool_core::{Clear, Poolable, ReuseVec};
use serde::Deserialize;

use super::overwritten::Overwritten;
use super::samples;

#[derive(Clear, Default, Deserialize, Hash)]
pub struct Attribute {
    key: String,
    value: String,
}

macro_rules! batch {
    ($module:ident, $vector:ident $(, $append:ident)?) => {
        pub mod $module {
            use super::*;

            #[derive(Poolable, Default, Deserialize, Hash)]
            pub struct Batch {
                pub service: String,
                pub spans: $vector<Span>,
            }

            #[derive(Clear, Default, Deserialize, Hash)]
            pub struct Span {
                pub name: String,
                pub id: u64,
                pub start: u64,
                pub nanos: u32,
                pub attributes: $vector<Attribute>,
                pub tags: $vector<String>,
            }

            $(impl Batch {
                /// Appends all of `sample`.
                #[inline]
                pub fn fill(&mut self, sample: &samples::Batch<'_>) {
                    self.service.push_str(sample.service);
                    for from in sample.spans.iter() {
                        let span = self.spans.$append();
                        span.name.push_str(from.name);
                        (span.id, span.start, span.nanos) = (from.id, from.start, from.nanos);
                        for from in from.attributes {
                            let attribute = span.attributes.$append();
                            attribute.key.push_str(from.key);
                            attribute.value.push_str(from.value);
                        }
                        for from in from.tags {
                            span.tags.$append().push_str(from);
                        }
                    }
                }
            })?
        }
    };
}

batch!(plain, Vec);
batch!(reused, ReuseVec, push_fresh);
batch!(by_hand, Overwritten, push_cleared);

impl plain::Batch {
    /// Allocates each string and vector once, at its size, which is the best that plain types can do.
    pub fn of(sample: &samples::Batch<'_>) -> Self {
        let attribute = |from: &samples::Attribute| Attribute {
            key: from.key.into(),
            value: from.value.into(),
        };
        let span = |from: samples::Span<'_>| plain::Span {
            name: from.name.into(),
            id: from.id,
            start: from.start,
            nanos: from.nanos,
            attributes: from.attributes.iter().map(attribute).collect(),
            tags: from.tags.iter().map(|&tag| tag.into()).collect(),
        };
        Self {
            service: sample.service.into(),
            spans: sample.spans.iter().map(span).collect(),
        }
    }
}

impl reused::Batch {
    pub fn of(sample: &samples::Batch<'_>) -> pool_core::Pooled<Self> {
        let mut batch = Self::acquire();
        batch.fill(sample);
        batch
    }
}
