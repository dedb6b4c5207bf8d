//! `IndexMap` and `IndexSet`, with any hasher.

use indexmap::{IndexMap, IndexSet};

use crate::clear::container::container;
use crate::clear::refill::refill_table;
use crate::clear::support::deep::Deep;
use crate::clear::table_layout::table_bytes;
use crate::clear::{Capacity, buffer_bytes};

/// The entries are in a vector, each with its hash. A table, at most seven eighths full, has their indices.
#[inline]
fn bytes<Entry>(capacity: usize) -> usize {
    let table_capacity = match capacity {
        0 => 0,
        _ => (capacity + (capacity - 1) / 7).max(3),
    };
    buffer_bytes::<(usize, Entry)>(capacity) + table_bytes::<usize>(table_capacity)
}

/// The room of the smallest table that holds `entries`.
#[inline]
fn whole_table(entries: usize) -> usize {
    match entries {
        0 => 0,
        1..=3 => 3,
        _ => entries
            .div_ceil(7)
            .checked_next_power_of_two()
            .map_or(entries, |size| size.saturating_mul(7)),
    }
}

/// Removals leave marks in the table, which hide room from `capacity` and so from the byte limits. `clear` wipes them
/// only if the table has entries.
///
/// Room comes in whole tables, so any other `capacity` is a sign of marks, and asking for the whole wipes them. That
/// allocates only if they hid less than half: the table then doubles, once. Marks that happen to leave the figure of a
/// smaller whole table go unnoticed.
macro_rules! indexed {
    ([$($parameters:tt)*] $type:ty, $entry:ty) => {
        container!(
            @ [$($parameters)*] $type,
            |table: &mut Self| {
                if table.is_empty() {
                    table.reserve_exact(whole_table(table.capacity()));
                } else {
                    table.clear();
                }
            },
            |table| table.is_empty(),
            bytes::<$entry>,
            |table, keep| Capacity::shrink_to(table, keep.elements::<(usize, $entry)>())
        );

        #[diagnostic::do_not_recommend]
        impl<$($parameters)*> Capacity for $type {
            #[inline]
            fn grow_to(&mut self, capacity: usize) {
                self.reserve_exact(whole_table(capacity).saturating_sub(self.len()));
            }

            #[inline]
            fn shrink_to(&mut self, capacity: usize) {
                if self.capacity() > whole_table(capacity) {
                    Self::shrink_to(self, whole_table(capacity));
                }
            }

            #[inline]
            fn __knows_its_room(&mut self) -> bool {
                true
            }
        }
    };
}

indexed!([K, V, S] IndexMap<K, V, S>, (K, V));
indexed!([T, S] IndexSet<T, S>, T);

refill_table!(map IndexMap);
refill_table!(set IndexSet);

impl<K: Deep, V: Deep, S> Deep for IndexMap<K, V, S> {}
impl<T: Deep, S> Deep for IndexSet<T, S> {}
