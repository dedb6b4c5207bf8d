//! Where each object that is in use was acquired.

use std::collections::BTreeMap;
use std::panic::Location;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::engine::sys::sync::Mutex;

pub type Caller = &'static Location<'static>;

/// One object's place of acquisition, shared by its header and its pool's [`Sites`].
#[derive(Clone, Default)]
pub struct Site(Arc<AtomicPtr<Location<'static>>>);

impl Site {
    #[inline]
    pub fn set(&self, caller: Option<Caller>) {
        let pointer = caller.map_or(ptr::null(), ptr::from_ref);
        self.0.store(pointer.cast_mut(), Relaxed);
    }

    fn get(&self) -> Option<Caller> {
        // SAFETY: `set` stores only null and `'static` references.
        unsafe { self.0.load(Relaxed).as_ref() }
    }
}

/// The sites of a pool's objects, by their ids. It changes only when one is made or freed, so a warm pool takes no lock.
#[derive(Default)]
pub struct Sites(Mutex<BTreeMap<usize, Site>>);

impl Sites {
    pub fn insert(&self, id: usize, site: &Site) {
        self.0.lock().insert(id, site.clone());
    }

    pub fn remove(&self, id: usize) {
        self.0.lock().remove(&id);
    }

    pub fn counts(&self) -> BTreeMap<Caller, u64> {
        let mut counts = BTreeMap::new();
        for caller in self.0.lock().values().filter_map(Site::get) {
            *counts.entry(caller).or_default() += 1;
        }
        counts
    }
}
