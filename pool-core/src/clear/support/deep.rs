//! The types whose clone shares nothing with the original, so that a reset may copy them from the kept prototype.

#[cfg(feature = "alloc")]
use alloc::{
    borrow::Cow,
    boxed::Box,
    collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque},
    string::String,
    vec::Vec,
};
use core::time::Duration;

/// Numbers, strings, and standard containers of those at any depth.
pub trait Deep {}

/// Takes each impl's parameters in brackets.
macro_rules! deep {
    ($([$($parameters:tt)*] $($type:ty),+;)*) => {$(
        deep!(@ [$($parameters)*] $($type),+);
    )*};
    (@ [$($parameters:tt)*] $type:ty $(, $rest:ty)*) => {
        impl<$($parameters)*> Deep for $type {}
        deep!(@ [$($parameters)*] $($rest),*);
    };
    (@ [$($parameters:tt)*]) => {};
}

deep! {
    [] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char, (), Duration;
    [] str, &str;
    [T: Deep] [T], Option<T>;
    [T: Deep, const N: usize] [T; N];
    [A: Deep, B: Deep] (A, B);
    [A: Deep, B: Deep, C: Deep] (A, B, C);
    [A: Deep, B: Deep, C: Deep, D: Deep] (A, B, C, D);
}

#[cfg(feature = "alloc")]
deep! {
    [] String, Cow<'_, str>;
    [T: Deep + ?Sized] Box<T>;
    [T: Deep] Vec<T>, VecDeque<T>, LinkedList<T>, BinaryHeap<T>, BTreeSet<T>;
    [K: Deep, V: Deep] BTreeMap<K, V>;
}

#[cfg(feature = "std")]
deep! {
    [] std::ffi::OsString, std::path::PathBuf;
    [T: Deep, S] std::collections::HashSet<T, S>;
    [K: Deep, V: Deep, S] std::collections::HashMap<K, V, S>;
}
