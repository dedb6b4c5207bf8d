//! The standard hash tables, with any hasher.

use core::hash::{BuildHasher, Hash};
use std::collections::{HashMap, HashSet};

use super::container::{container, resizable};
use super::refill::refill_table;

container!(hash table [K, V, S] HashMap<K, V, S>, (K, V));
container!(hash table [T, S] HashSet<T, S>, T);

resizable!([K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S>, reserve, table of (K, V));
resizable!([T: Eq + Hash, S: BuildHasher] HashSet<T, S>, reserve, table of T);

refill_table!(map HashMap);
refill_table!(set HashSet);
