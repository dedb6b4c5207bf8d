//! Giving memory back with no tick and no thread.
//!
//! A plain pool that has more idle than it is spared joins one list. Every thread that releases objects, to any pool,
//! looks at that list now and then, and does a small piece of one pool's expiry.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Instant;

use super::core::Core;
use super::member::SendCore;
use super::object::destroy_evicted;
use crate::engine::node::header::PoolId;
use crate::engine::sys::sync::HAS_CLOCK;
use crate::engine::sys::unwind::Panics;

/// The most releases between two looks. More would cost a busy thread less, and let a quiet one give memory back later.
const RELEASES_PER_LOOK: u64 = 128;
/// The same for a thread that seldom releases, which would otherwise wait many seconds for its next look.
const RELEASES_PER_LOOK_IF_FEW: u64 = 4;
/// The pause between two rounds of the list.
const REST_MILLIS: u64 = 250;
const NEVER: u64 = u64::MAX;

struct List {
    pools: BTreeMap<PoolId, SendCore>,
    /// The round goes on from here.
    next: PoolId,
}

/// When the next round begins, as [`millis`] counts. Until then a look takes no lock.
static DUE: AtomicU64 = AtomicU64::new(NEVER);

/// A pool's lock may be held while this one is taken, and never the other way round.
fn list() -> MutexGuard<'static, List> {
    static LIST: Mutex<List> = Mutex::new(List {
        pools: BTreeMap::new(),
        next: PoolId(0),
    });
    LIST.lock().expect("no code that can panic runs under it")
}

fn millis() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_millis() as u64
}

pub fn join(core: &Core) {
    if let Some(pool) = SendCore::of_plain(core).filter(|_| HAS_CLOCK) {
        let mut list = list();
        list.pools.insert(core.id(), pool);
        DUE.fetch_min(millis() + REST_MILLIS, Relaxed);
    }
}

pub fn leave(core: &Core) {
    if core.is_plain && HAS_CLOCK {
        list().pools.remove(&core.id());
    }
}

/// Does a piece of decay if one is due. Returns how many releases may pass before the next look. Never unwinds.
pub fn look(panics: &mut Panics) -> u64 {
    let due = DUE.load(Relaxed);
    if due == NEVER {
        return RELEASES_PER_LOOK;
    }
    let Some(late_by) = millis().checked_sub(due) else {
        return RELEASES_PER_LOOK;
    };
    let Some((id, pool)) = take_next() else {
        // A round that ends late shows that releases are few.
        return match late_by > REST_MILLIS / 2 {
            true => RELEASES_PER_LOOK_IF_FEW,
            false => RELEASES_PER_LOOK,
        };
    };
    let leave = || _ = list().pools.remove(&id);
    let evicted = pool.with(|it| it.decay(leave));
    match evicted.map(|it| destroy_evicted(it, panics)) {
        Some(0) => {}
        // It may have more, so the next release goes on with it.
        Some(_) => list().next = id,
        // It was closed by another copy of this crate, as in a plug-in, which has a list of its own.
        None => leave(),
    }
    0
}

/// `None` at the end of a round.
fn take_next() -> Option<(PoolId, SendCore)> {
    let List { pools, next } = &mut *list();
    if let Some((&id, pool)) = pools.range(*next..).next() {
        *next = PoolId(id.0 + 1);
        return Some((id, pool.clone()));
    }
    *next = PoolId(0);
    let due = match pools.is_empty() {
        true => NEVER,
        false => millis() + REST_MILLIS,
    };
    DUE.store(due, Relaxed);
    None
}
