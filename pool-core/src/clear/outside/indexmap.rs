//! `IndexMap` and `IndexSet`, with any hasher.

use indexmap::{IndexMap, IndexSet};

use crate::clear::buffer_bytes;
use crate::clear::container::{container, resizable};

/// An entry is stored with its hash, and has an index in the table.
type Stored<Entry> = (Entry, usize, usize);

container!([K, V, S] IndexMap<K, V, S>, buffer_bytes::<Stored<(K, V)>>);
container!([T, S] IndexSet<T, S>, buffer_bytes::<Stored<T>>);

resizable!(#[diagnostic::do_not_recommend] [K, V, S] IndexMap<K, V, S>, reserve_exact);
resizable!(#[diagnostic::do_not_recommend] [T, S] IndexSet<T, S>, reserve_exact);
