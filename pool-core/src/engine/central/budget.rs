//! One bound on the idle objects of several pools: a buffer pool's sizes, a keyed pool's keys, or the registry.
//!
//! Each pool is charged for its depot and for its caches' quotas. When a release finds no room, the budget first takes
//! back all quotas. If that is not enough, it evicts from the other pools, starting with the one that was used longest
//! ago. The registry's budget leaves that to a tick. No pool is visited in vain twice, so their number hardly matters.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::cache::stock::ClosedGates;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::quota::PAUSE;
use crate::engine::sys::sync::{AtomicUsize, Mutex};
use crate::engine::sys::unwind::Panics;

/// The bookkeeping of keys counts against a bound only beyond this much, so that a small bound is all for the objects.
const FREE_BOOKKEEPING: u64 = 128 << 10;

/// What a budget can ask of one of its pools. It holds no lock meanwhile, and no method unwinds.
pub trait Member: Send + Sync {
    /// See [`Central::return_quotas`](super::state::Central::return_quotas).
    fn return_quotas(&self, closed: Option<&ClosedGates>) -> Option<ClosedGates>;

    /// Destroys idle objects until the budget has room for the request, and returns how many.
    fn shed(&self, budget: &Budget, request: Request, panics: &mut Panics) -> usize;
}

/// Room that is wanted in a budget. By default it is only that the pools be within the bound.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub(super) room: Charge,
    /// The number of the account that it is for, whose own objects stay.
    pub(super) asker: Option<u64>,
    /// Only objects that stayed idle between two ticks may go, as far as `min_idle` and `max_expired_per_tick` allow.
    pub(super) only_unused: bool,
}

/// When a budget destroys objects to make room for others.
#[derive(PartialEq)]
pub enum Evicts {
    AtRelease,
    /// For pools of different types, whose destructors would be a surprise in a release.
    AtTick,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Charge {
    pub idle: Amount,
    /// The bytes that a key's own pool takes.
    pub bookkeeping: u64,
}

/// A budget that has no room for one more object of a pool, and what to ask of it.
pub type Shortage = (Arc<Budget>, Request);

pub struct Budget {
    /// A pool's lock may be held while this one is taken, and never the other way round.
    pub(super) accounts: Mutex<Accounts>,
    /// For how many more objects no cache gets a quota. See [`PAUSE`].
    pub(super) paused_for: AtomicUsize,
    evicts: Evicts,
}

/// A pool's last use, and its account's number.
pub(super) type Rank = (u64, u64);
/// Stands for the last use of a pool that has quotas, or was used after it got its rank. The pool stays there until
/// room is short, so a warm pool never changes the list, which could allocate.
pub(super) const RECENT: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Accounts {
    pub bound: Amount,
    /// It passes the bound only if that is lowered, a pool joins with idle objects, or a key's pool gets another cache.
    pub charged: Charge,
    /// The pools that have a charge, and some [`RECENT`] ones that no longer have.
    pub by_last_use: BTreeMap<Rank, Arc<dyn Member>>,
    /// How many accounts there have been.
    pub opened: u64,
    /// The bytes that were refused since the last tick.
    refused: u64,
    /// The bytes that the last tick found no room for. They may be the same objects as those, so the larger counts.
    unmet: u64,
}

impl Accounts {
    pub fn total_with(&self, more: Charge) -> Amount {
        let bookkeeping = self.charged.bookkeeping + more.bookkeeping;
        self.charged.idle + more.idle + Amount::new(0, bookkeeping.saturating_sub(FREE_BOOKKEEPING))
    }

    pub fn has_room(&self, more: Charge) -> bool {
        self.total_with(more).fits_in(self.bound)
    }

    /// Changes what one account is `charged`.
    pub fn recharge(&mut self, charged: &mut Charge, new: Charge) {
        let total = &mut self.charged;
        total.idle = total.idle - charged.idle + new.idle;
        total.bookkeeping = total.bookkeeping - charged.bookkeeping + new.bookkeeping;
        *charged = new;
    }
}

impl Budget {
    pub fn new(bound: Amount, evicts: Evicts) -> Self {
        Self {
            accounts: Mutex::new(Accounts {
                bound,
                ..Accounts::default()
            }),
            paused_for: AtomicUsize::new(0),
            evicts,
        }
    }

    pub fn bound(&self) -> Amount {
        self.accounts.lock().bound
    }

    /// Each pool must then [follow](super::state::Central::follow) the budget again.
    pub fn set_bound(&self, bound: Amount) {
        let mut accounts = self.accounts.lock();
        accounts.bound = bound;
        accounts.refused = 0;
        accounts.unmet = 0;
    }

    /// How much the pools would be over the bound with `more`.
    pub(super) fn excess_with(&self, more: Charge) -> Amount {
        let accounts = self.accounts.lock();
        accounts.total_with(more).saturating_sub(accounts.bound)
    }

    /// Tries to make room, and returns whether there is some now. Never unwinds.
    pub fn make_room(&self, request: Request, panics: &mut Panics) -> bool {
        let needed = request.room;
        if !needed.idle.fits_in(self.bound()) {
            return false;
        }
        self.recall_quotas(needed);
        if self.evicts == Evicts::AtRelease {
            self.evict(request, panics);
        }
        let mut accounts = self.accounts.lock();
        let has_room = accounts.has_room(needed);
        if !has_room {
            accounts.refused = accounts.refused.saturating_add(needed.idle.bytes);
        }
        has_room
    }

    /// Makes room for what was refused, and returns how many objects that destroyed. The pools have just been ticked.
    pub fn make_room_for_refused(&self, panics: &mut Panics) -> usize {
        let mut accounts = self.accounts.lock();
        let wanted = std::mem::take(&mut accounts.refused).max(accounts.unmet);
        let mut request = Request::default();
        request.room.idle.bytes = wanted.min(accounts.bound.bytes);
        request.only_unused = true;
        drop(accounts);
        if wanted == 0 {
            return 0;
        }
        let destroyed = self.evict(request, panics);
        let mut accounts = self.accounts.lock();
        let is_met = accounts.has_room(request.room);
        accounts.unmet = if is_met { 0 } else { wanted };
        destroyed
    }

    /// If there is no `room`, the recent pools empty their caches, with one barrier for all, and take their true ranks.
    fn recall_quotas(&self, room: Charge) {
        let accounts = self.accounts.lock();
        if accounts.has_room(room) {
            return;
        }
        let recent = accounts.by_last_use.range((RECENT, 0)..);
        let recent = Vec::from_iter(recent.map(|(_, pool)| Arc::clone(pool)));
        drop(accounts);

        let mut closed = Vec::from_iter(recent.iter().map(|pool| pool.return_quotas(None)));
        if closed.iter().any(Option::is_some) {
            ClosedGates::issue_barrier(&mut closed);
            self.paused_for.store(PAUSE as usize, Relaxed);
            for (pool, gates) in recent.iter().zip(&closed) {
                pool.return_quotas(gates.as_ref());
            }
        }
    }

    fn evict(&self, request: Request, panics: &mut Panics) -> usize {
        let mut accounts = self.accounts.lock();
        let mut unvisited = (Bound::Unbounded, Bound::Unbounded);
        let mut destroyed = 0;
        // A pool that others keep using comes round again, so the visits are counted.
        for _ in 0..accounts.by_last_use.len() {
            let (rank, pool) = match accounts.by_last_use.range(unvisited).next() {
                Some((&rank, pool)) if !accounts.has_room(request.room) => (rank, Arc::clone(pool)),
                _ => break,
            };
            unvisited.0 = Bound::Excluded(rank);
            if Some(rank.1) != request.asker {
                drop(accounts);
                destroyed += pool.shed(self, request, panics);
                accounts = self.accounts.lock();
            }
        }
        destroyed
    }
}
