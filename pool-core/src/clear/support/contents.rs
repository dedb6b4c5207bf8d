//! The heap of a container's elements. It counts where a reset leaves those in place: under `prototype`, `with` or `skip`.

#[cfg(feature = "alloc")]
use alloc::{
    collections::{BTreeMap, VecDeque},
    vec::Vec,
};

use super::probe::{Anything, Probe, Second};
use crate::clear::room::Keep;
use crate::clear::{Clear, total_bytes};

/// Only this many elements are measured, and stand for the rest. More would slow every release of an object that keeps
/// a large cache.
const SAMPLES: usize = 64;

pub trait Contents {
    type Element: Clear;

    fn elements(&self) -> impl ExactSizeIterator<Item = &Self::Element>;

    fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self::Element>;

    fn key_bytes(&self) -> usize {
        0
    }
}

macro_rules! sequences {
    ($($sequence:ident),+) => {$(
        impl<T: Clear> Contents for $sequence<T> {
            type Element = T;

            fn elements(&self) -> impl ExactSizeIterator<Item = &T> {
                self.iter()
            }

            fn elements_mut(&mut self) -> impl Iterator<Item = &mut T> {
                self.iter_mut()
            }
        }
    )+};
}

sequences!(Option);
#[cfg(feature = "alloc")]
sequences!(Vec, VecDeque);

#[cfg(feature = "alloc")]
macro_rules! map {
    ([$($parameters:tt)*] $map:ty) => {
        impl<K: Clear, V: Clear, $($parameters)*> Contents for $map {
            type Element = V;

            fn elements(&self) -> impl ExactSizeIterator<Item = &V> {
                self.values()
            }

            fn elements_mut(&mut self) -> impl Iterator<Item = &mut V> {
                self.values_mut()
            }

            fn key_bytes(&self) -> usize {
                estimate(self.keys(), K::heap_bytes)
            }
        }
    };
}

#[cfg(feature = "alloc")]
map!([] BTreeMap<K, V>);
#[cfg(feature = "std")]
map!([S] std::collections::HashMap<K, V, S>);

#[inline]
fn estimate<'a, T: 'a>(
    all: impl ExactSizeIterator<Item = &'a T>,
    bytes: impl Fn(&T) -> usize,
) -> usize {
    match all.len() {
        _ if !core::mem::needs_drop::<T>() => 0,
        ..=SAMPLES => total_bytes(all.map(bytes)),
        len => (total_bytes(all.take(SAMPLES).map(bytes)) / SAMPLES).saturating_mul(len),
    }
}

#[inline]
fn bytes_in<C: Contents>(container: &C) -> usize {
    total_bytes([
        container.key_bytes(),
        estimate(container.elements(), Clear::heap_bytes),
    ])
}

fn trim_in(container: &mut impl Contents) {
    container
        .elements_mut()
        .for_each(|element| element.__trim(Keep::NOTHING));
}

impl<T: Contents<Element: Contents>> Probe<T> {
    /// The heap of the elements, and of theirs.
    #[inline]
    pub fn __pool_content_bytes(&self, field: &T) -> usize {
        total_bytes([bytes_in(field), estimate(field.elements(), bytes_in)])
    }

    /// Trims the elements, and theirs.
    pub fn __pool_trim_contents(&self, field: &mut T) {
        trim_in(field);
        field.elements_mut().for_each(trim_in);
    }
}

impl<T: Contents> Second<T> {
    /// The heap of the elements.
    #[inline]
    pub fn __pool_content_bytes(&self, field: &T) -> usize {
        bytes_in(field)
    }

    /// Trims the elements.
    pub fn __pool_trim_contents(&self, field: &mut T) {
        trim_in(field);
    }
}

impl<T: ?Sized> Anything<T> {
    /// The type has no elements that can be measured.
    #[inline]
    pub fn __pool_content_bytes(&self, _: &T) -> usize {
        0
    }

    /// The same.
    pub fn __pool_trim_contents(&self, _: &mut T) {}
}
