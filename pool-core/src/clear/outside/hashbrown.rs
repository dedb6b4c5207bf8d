//! The tables of `hashbrown`. `HashTable` holds no hasher, so it cannot implement `Capacity`.

use core::hash::{BuildHasher, Hash};

use hashbrown::{HashMap, HashSet, HashTable};

use crate::clear::container::{container, resizable, starts_clear_if, trims};
use crate::clear::refill::refill_table;
use crate::clear::support::deep::Deep;
use crate::clear::table_layout::{capacity_in, table_bytes};
use crate::clear::{Clear, Fresh};

container!(hash table [K, V, S] HashMap<K, V, S>, (K, V));
container!(hash table [T, S] HashSet<T, S>, T);

resizable!(#[diagnostic::do_not_recommend] [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S>, reserve, table of (K, V));
resizable!(#[diagnostic::do_not_recommend] [T: Eq + Hash, S: BuildHasher] HashSet<T, S>, reserve, table of T);

impl<T> Clear for HashTable<T> {
    #[inline]
    fn clear(&mut self) {
        Self::clear(self);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.allocation_size()
    }

    starts_clear_if!(|table| table.is_empty());

    trims!(|table| table_bytes::<T>(table.len()), |table, keep| {
        if table.is_empty() {
            table.shrink_to(capacity_in::<T>(keep.bytes()), |_| 0);
        }
    });
}

impl<T> Fresh for HashTable<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

refill_table!(map HashMap);
refill_table!(set HashSet);

impl<K: Deep, V: Deep, S> Deep for HashMap<K, V, S> {}
impl<T: Deep, S> Deep for HashSet<T, S> {}
