//! Where each object that is in use was acquired.

use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::Arc;

use crossbeam_utils::atomic::AtomicCell;

use crate::engine::sys::sync::Mutex;

/// Where one object was acquired, or `None` while it is idle. Its header and its pool's [`Sites`] share this.
pub type Site = Arc<AtomicCell<Option<&'static Location<'static>>>>;

/// The sites of a pool's objects, by their ids. It changes only when one is made or freed, so a warm pool takes no lock.
pub type Sites = Mutex<BTreeMap<usize, Site>>;
