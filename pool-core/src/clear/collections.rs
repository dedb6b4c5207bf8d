//! The collections of `alloc`. None asks anything of its elements, which a reset drops.

use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;

use super::container::{container, resizable};
use super::refill::refill;

container!([T] Vec<T>, T);
container!([T] VecDeque<T>, T);
container!([T] BinaryHeap<T>, T);
container!([T] LinkedList<T>);
container!([K, V] BTreeMap<K, V>);
container!([T] BTreeSet<T>);

resizable!([T] Vec<T>, reserve_exact);
resizable!([T] VecDeque<T>, reserve_exact);
resizable!([T] BinaryHeap<T>, reserve_exact);

refill!([T: Clone] Vec<T>, T);
refill!([T: Clone] VecDeque<T>, T);
refill!([T: Clone] BinaryHeap<T>, T);
refill!([T: Clone] LinkedList<T>, T);
refill!([K: Clone, V: Clone] BTreeMap<K, V>, (K, V));
refill!([T: Clone] BTreeSet<T>, T);
