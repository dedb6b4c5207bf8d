//! Giving memory back with no tick and no thread.
//!
//! A plain pool that has more idle than it is spared joins one list. Every thread that releases objects, to any pool,
//! looks at that list now and then, and does a small piece of one pool's expiry.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Instant;

use super::core::Core;
use super::destroy::destroy_evicted;
use super::member::SendCore;
use crate::engine::central::state::Central;
use crate::engine::node::header::PoolId;
use crate::engine::sys::sync::HAS_CLOCK;
use crate::engine::sys::unwind::Panics;

/// The releases between two looks. More would cost a busy thread less, and let a quiet one give memory back later.
const RELEASES_PER_LOOK: u64 = 128;
/// The same for a thread that seldom releases, which would otherwise wait many seconds for its next look.
const RELEASES_PER_LOOK_IF_FEW: u64 = 4;
/// The pause between two rounds of the list.
const REST_MILLIS: u64 = 250;
const NEVER: u64 = u64::MAX;

struct List {
    /// A thread takes a pool out of its entry while it works on it.
    pools: BTreeMap<PoolId, Option<SendCore>>,
    /// The round goes on from here.
    next: PoolId,
}

/// When the next round begins, as [`millis`] counts. Until then a look takes no lock.
static DUE: AtomicU64 = AtomicU64::new(NEVER);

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
        list.pools.insert(core.id(), Some(pool));
        DUE.fetch_min(millis() + REST_MILLIS, Relaxed);
    }
}

pub fn leave(core: &Core) {
    (core.is_plain && HAS_CLOCK).then(|| list().pools.remove(&core.id()));
}

/// Does a piece of decay if one is due. Returns after how many releases to come again. Never unwinds.
pub fn look(panics: &mut Panics) -> u64 {
    let due = DUE.load(Relaxed);
    let late_by = (due != NEVER).then(|| millis().checked_sub(due)).flatten();
    let Some((id, pool)) = late_by.and_then(|_| take_next()) else {
        // A round that ends late shows that releases are few.
        return if late_by > Some(REST_MILLIS / 2) {
            RELEASES_PER_LOOK_IF_FEW
        } else {
            RELEASES_PER_LOOK
        };
    };
    let evicted = pool.with(panics, Central::decay).flatten();
    let destroyed = evicted.map(|it| destroy_evicted(it, panics));
    let mut list = list();
    if destroyed.is_some() {
        // If the pool has closed meanwhile, the next round removes it.
        list.pools.insert(id, Some(pool));
    } else if let Some(None) = list.pools.get(&id) {
        // It has not joined anew meanwhile.
        list.pools.remove(&id);
    }
    if destroyed > Some(0) {
        list.next = id;
    }
    0
}

/// `None` at the end of a round.
fn take_next() -> Option<(PoolId, SendCore)> {
    let List { pools, next } = &mut *list();
    let found = (pools.range_mut(*next..)).find_map(|(&id, entry)| Some((id, entry.take()?)));
    *next = PoolId(found.as_ref().map_or(0, |(id, _)| id.0 + 1));
    if found.is_none() {
        DUE.store(
            if pools.is_empty() {
                NEVER
            } else {
                millis() + REST_MILLIS
            },
            Relaxed,
        );
    }
    found
}
