//! A map with one value of each type, for a `static`. A look-up takes no lock.

use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

/// More buckets make shorter chains, and cost 48 bytes each, once in a program.
const BUCKETS: usize = 256;

pub struct TypeMap([OnceLock<Entry>; BUCKETS]);

struct Entry {
    /// That of the value. Asking the value for it would be a call.
    type_id: TypeId,
    value: &'static (dyn Any + Sync),
    next: &'static OnceLock<Entry>,
}

impl TypeMap {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; BUCKETS])
    }

    #[inline]
    pub fn get<V: Sync + 'static>(&self) -> Option<&'static V> {
        let mut entry = self.0[type_hash::<V>() % BUCKETS].get()?;
        while entry.type_id != TypeId::of::<V>() {
            entry = entry.next.get()?;
        }
        // SAFETY: `insert` stored the id of the value's type.
        Some(unsafe { &*std::ptr::from_ref(entry.value).cast() })
    }

    /// Returns the map's value of this type, and drops `value` if there was one already.
    pub fn insert<V: Sync + 'static>(&self, value: V) -> &'static V {
        let mut value = Some(value);
        let mut link = &self.0[type_hash::<V>() % BUCKETS];
        loop {
            let entry = link.get_or_init(|| Entry {
                type_id: TypeId::of::<V>(),
                value: Box::leak(Box::new(value.take().expect("it is stored once"))),
                next: Box::leak(Box::default()),
            });
            if let Some(found) = self.get() {
                return found;
            }
            link = entry.next;
        }
    }
}

/// The optimiser makes a constant of it.
#[inline(always)]
pub fn type_hash<T: 'static>() -> usize {
    FixedState::with_seed(0).hash_one(TypeId::of::<T>()) as usize
}
