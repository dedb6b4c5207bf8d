//! The traits that the peer crates ask of a pooled type.

#![allow(unsafe_code, reason = "poolshark's local pools need an unsafe trait")]

use pool_core::Clear;

use crate::common::objects::{Bullet, Object, Request};

pub trait PeerObject:
    Object + lifeguard::Recycleable + sharded_slab::Clear + poolshark::IsoPoolable
{
}

macro_rules! peer_object {
    ($type:ty, $location:expr) => {
        impl PeerObject for $type {}

        impl lifeguard::Recycleable for $type {
            #[inline]
            fn new() -> Self {
                Self::default()
            }

            #[inline]
            fn reset(&mut self) {
                Clear::clear(self);
            }
        }

        impl sharded_slab::Clear for $type {
            #[inline]
            fn clear(&mut self) {
                Clear::clear(self);
            }
        }

        impl poolshark::Poolable for $type {
            #[inline]
            fn empty() -> Self {
                Self::default()
            }

            #[inline]
            fn reset(&mut self) {
                Clear::clear(self);
            }

            // Any size within the pool's limit keeps the object, and a constant is the cheapest.
            #[inline]
            fn capacity(&self) -> usize {
                1
            }
        }

        // SAFETY: the type has no parameters and a location of its own, so no other type shares its pool.
        unsafe impl poolshark::IsoPoolable for $type {
            const DISCRIMINANT: Option<poolshark::Discriminant> =
                poolshark::Discriminant::new($location);
        }
    };
}

peer_object!(Bullet, poolshark::location_id!());
peer_object!(Request, poolshark::location_id!());
