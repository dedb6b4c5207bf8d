//! A pool's side of the [budgets](super::budget) that it is under: its group's, the registry's, both or none.
//!
//! The pool draws on a budget before its depot or a quota grows, and gives back the rest as it unlocks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::{Account, Budget, Charge, Member, Request, Shortage};
use crate::engine::cache::stock::Stock;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::recency::LastUse;
use crate::engine::sys::sync::AtomicU64;

/// What a thread's cache in the pool of a key takes, with its first array and the thread's ways to find it.
const BYTES_PER_CACHE: u64 = 1264;

#[derive(Default)]
pub struct Memberships {
    all: Vec<Membership>,
    /// A keyed pool updates it on the warm path too.
    pub last_use: Option<Arc<LastUse>>,
    /// What a key and its pool take, without the caches. Zero for a pool that exists whether or not it has idle objects.
    pub key_bytes: u64,
}

struct Membership {
    budget: Arc<Budget>,
    account: Arc<Account>,
    charged: Charge,
}

impl Memberships {
    pub fn follow(&mut self, budget: &Arc<Budget>, member: Box<dyn Member>) {
        let is_its = |it: &Membership| Arc::ptr_eq(&it.budget, budget);
        if budget.bound() == Amount::ANY {
            self.all.retain(|it| !is_its(it));
        } else if !self.all.iter().any(is_its) {
            let account = Account {
                number: budget.opened.fetch_add(1, Relaxed),
                member,
                last_use: Arc::clone(self.last_use.get_or_insert_default()),
                queued_at: AtomicU64::new(0),
            };
            self.all.reserve_exact(1);
            self.all.push(Membership {
                budget: Arc::clone(budget),
                account: Arc::new(account),
                charged: Charge::default(),
            });
        }
    }

    pub fn is_paused(&self) -> bool {
        let is_paused = |it: &Membership| it.budget.paused_for.load(Relaxed) > 0;
        self.all.iter().any(is_paused)
    }

    pub fn note_use(&self) {
        for it in &self.all {
            it.account.last_use.touch();
            // A count that a race loses only makes the pause a little longer.
            if let Some(left) = it.budget.paused_for.load(Relaxed).checked_sub(1) {
                it.budget.paused_for.store(left, Relaxed);
            }
        }
    }

    /// The charge for the stock and `more`. A key that has nothing idle is soon dropped, so its bookkeeping then counts no more.
    fn charge(&self, stock: &Stock, more: Amount) -> Charge {
        let idle = stock.committed() + more;
        let is_counted = self.key_bytes > 0 && idle != Amount::ZERO;
        let bookkeeping = self.key_bytes + stock.caches() as u64 * BYTES_PER_CACHE;
        Charge {
            idle,
            bookkeeping: if is_counted { bookkeeping } else { 0 },
            has_quotas: stock.has_quotas(),
        }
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
            accounts.recharge(&it.account, &mut it.charged, now);
            if !accounts.has_room(request.room) {
                request.asker = Some(it.account.number);
                return Err((Arc::clone(&it.budget), request));
            }
            accounts.recharge(&it.account, &mut it.charged, then);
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
                let free = (accounts.bound).saturating_sub(accounts.total_with(Charge::default()));
                wanted = wanted.min(charge.idle + Amount::new(free.objects / 2, free.bytes / 2));
                charge.idle = charge.idle.max(wanted);
                accounts.recharge(&it.account, &mut it.charged, charge);
            }
        }
        wanted
    }

    /// Brings each budget up to date with what the pool has committed.
    #[inline]
    pub fn settle(&mut self, stock: &Stock) {
        let charge = self.charge(stock, Amount::ZERO);
        self.all.iter_mut().for_each(|it| it.settle(charge));
    }
}

impl Membership {
    fn settle(&mut self, charge: Charge) {
        if charge != self.charged {
            let mut accounts = self.budget.accounts.lock();
            accounts.recharge(&self.account, &mut self.charged, charge);
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.settle(Charge::default());
    }
}
