//! How a thread finds a key's member with no lock: by a table of its own, which is itself a pooled object.
//!
//! A table may lack a member, or have one that was retired. Either way the caller finds no idle object, and asks the
//! shared list.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use super::member::Member;
use crate::engine::policy::options::Options;
use crate::engine::typed::blueprint::Blueprint;
use crate::engine::typed::handle::Handle;
use crate::engine::typed::lease::Lease;
use crate::pool::Pool;

/// By the key's hash. With a handle of its own, an acquire need not wait for the member to be loaded.
type Table<K, T> = HashMap<u64, (Pool<T>, Arc<Member<K, T>>), BuildHasherDefault<Hashed>>;

pub struct Shortcuts<K, T>(Handle<Table<K, T>>);

impl<K: 'static, T: 'static> Shortcuts<K, T> {
    pub fn new() -> Self {
        Self(
            Blueprint::new(Table::default, |_: &mut _| ())
                .build("shortcuts".into(), Options::default()),
        )
    }

    #[inline(always)]
    pub fn table(&self) -> Lease<Table<K, T>> {
        self.0.acquire()
    }
}

impl<K, T> Shortcuts<K, T> {
    /// Drops the tables of all threads, but for those that are in use at this moment.
    pub fn clear(&self) {
        self.0.remove(usize::MAX);
    }
}

/// For what is a hash already.
#[derive(Default)]
pub struct Hashed(u64);

impl Hasher for Hashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only a `u64` is hashed");
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
