//! A pool's side of the [budgets](super::budget) that it is under: its group's, the registry's, both or none.
//!
//! The pool draws on a budget before its depot or a quota grows, and gives back the rest as it unlocks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::{Budget, Charge, Member, RECENT, Rank, Request, Shortage};
use crate::engine::cache::stock::Stock;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::recency::LastUse;

/// What a thread's cache in a key's pool was measured to take, with its first array and the thread's ways to find it.
const BYTES_PER_CACHE: u64 = 1264;

#[derive(Default)]
pub struct Memberships {
    all: Vec<Membership>,
    /// A keyed pool updates it on the warm path too.
    pub last_use: Option<Arc<LastUse>>,
    /// What a key and its pool take, without the caches. Zero for a pool that exists whether or not it has idle objects.
    pub key_bytes: u64,
    /// A budget is short of room, so the next unlock gives the pool its true rank.
    pub needs_true_rank: bool,
}

/// The pool's account in one budget.
struct Membership {
    budget: Arc<Budget>,
    member: Arc<dyn Member>,
    /// No other account of the budget has the same.
    number: u64,
    charged: Charge,
    /// Where the pool is in the budget's list.
    rank: Option<Rank>,
}

impl Memberships {
    pub fn follow(&mut self, budget: &Arc<Budget>, member: Arc<dyn Member>) {
        let is_its = |it: &Membership| Arc::ptr_eq(&it.budget, budget);
        if budget.bound() == Amount::ANY {
            self.all.retain(|it| !is_its(it));
        } else if !self.all.iter().any(is_its) {
            let mut accounts = budget.accounts.lock();
            accounts.opened += 1;
            self.last_use.get_or_insert_default();
            self.all.reserve_exact(1);
            self.all.push(Membership {
                budget: Arc::clone(budget),
                member,
                number: accounts.opened,
                charged: Charge::default(),
                rank: None,
            });
        }
    }

    pub fn is_paused(&self) -> bool {
        let is_paused = |it: &Membership| it.budget.paused_for.load(Relaxed) > 0;
        self.all.iter().any(is_paused)
    }

    pub fn note_use(&self) {
        if let Some(last_use) = &self.last_use {
            last_use.touch();
        }
        for it in &self.all {
            // A count that a race loses only makes the pause a little longer.
            if let Some(left) = it.budget.paused_for.load(Relaxed).checked_sub(1) {
                it.budget.paused_for.store(left, Relaxed);
            }
        }
    }

    /// The charge for the stock and `more`. A key with nothing idle is soon dropped, so its bookkeeping is left out.
    fn charge(&self, stock: &Stock, more: Amount) -> Charge {
        let idle = stock.committed() + more;
        let mut bookkeeping = 0;
        if self.key_bytes > 0 && idle != Amount::ZERO {
            bookkeeping = self.key_bytes + stock.caches() as u64 * BYTES_PER_CACHE;
        }
        Charge { idle, bookkeeping }
    }

    /// Secures room for one more object of `bytes`, or fails with the first budget that has none.
    pub fn draw_for_one_more(&mut self, stock: &Stock, bytes: u64) -> Result<(), Shortage> {
        let object = Amount::new(1, bytes);
        let now = self.charge(stock, Amount::ZERO);
        let then = self.charge(stock, object);
        let mut request = Request::default();
        request.room.idle = object;
        request.room.bookkeeping = then.bookkeeping - now.bookkeeping;
        for it in &mut self.all {
            let mut accounts = it.budget.accounts.lock();
            accounts.recharge(&mut it.charged, now);
            if !accounts.has_room(request.room) {
                request.asker = Some(it.number);
                self.needs_true_rank = true;
                return Err((Arc::clone(&it.budget), request));
            }
            accounts.recharge(&mut it.charged, then);
        }
        Ok(())
    }

    /// Secures room for as much of `wanted` in all as the budgets can spare, and returns how much that is. Each keeps
    /// half of its free room for the other pools.
    pub fn draw_spare(&mut self, mut wanted: Amount) -> Amount {
        for it in &mut self.all {
            let mut charge = it.charged;
            if !wanted.fits_in(charge.idle) {
                let mut accounts = it.budget.accounts.lock();
                let used = accounts.total_with(Charge::default());
                let free = accounts.bound.saturating_sub(used);
                wanted = wanted.min(charge.idle + Amount::new(free.objects / 2, free.bytes / 2));
                charge.idle = charge.idle.max(wanted);
                accounts.recharge(&mut it.charged, charge);
            }
        }
        wanted
    }

    /// Tells each budget what the pool has committed, and when it was last used.
    #[inline]
    pub fn settle(&mut self, stock: &Stock) {
        let charge = self.charge(stock, Amount::ZERO);
        let last_use = match &self.last_use {
            Some(last_use) if !stock.has_quotas() => last_use.get(),
            _ => RECENT,
        };
        for it in &mut self.all {
            it.settle(charge, last_use, self.needs_true_rank);
        }
        self.needs_true_rank = false;
    }
}

impl Membership {
    fn settle(&mut self, charge: Charge, last_use: u64, needs_true_rank: bool) {
        let mut rank = (charge.idle.objects > 0).then_some((last_use, self.number));
        if self.rank.is_some() && rank != self.rank && !needs_true_rank {
            rank = Some((RECENT, self.number));
        }
        if charge == self.charged && rank == self.rank {
            return;
        }
        let mut accounts = self.budget.accounts.lock();
        accounts.recharge(&mut self.charged, charge);
        if rank != self.rank {
            if let Some(old) = std::mem::replace(&mut self.rank, rank) {
                accounts.by_last_use.remove(&old);
            }
            if let Some(new) = rank {
                accounts.by_last_use.insert(new, Arc::clone(&self.member));
            }
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.settle(Charge::default(), 0, true);
    }
}
