//! A pool's side of the [budgets](super::budget) that it is under: its group's, the registry's, both or none.
//!
//! The pool draws on a budget before its depot or a quota grows, and gives back the rest as it unlocks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::{Account, Budget, Charge, Member, Shortage};
use crate::engine::cache::stock::Stock;
use crate::engine::policy::amount::Amount;
use crate::engine::policy::recency::LastUse;
use crate::engine::sys::sync::{AtomicBool, AtomicU64};

/// What a thread's cache in the pool of a key takes, with its first array and the thread's ways to find it.
const BYTES_PER_CACHE: u64 = 1264;

/// What a budget must know of the pool of one key.
pub struct KeyTerms {
    /// The keyed pool updates it on the warm path too.
    pub last_use: Arc<LastUse>,
    /// What the key and its pool take, without the caches.
    pub bytes: u64,
}

pub(super) struct Memberships {
    all: Vec<Membership>,
    last_use: Option<Arc<LastUse>>,
    /// Zero for a pool that is not a key's, and so exists whether or not it has idle objects.
    key_bytes: u64,
}

struct Membership {
    budget: Arc<Budget>,
    account: Arc<Account>,
    charged: Charge,
}

impl Memberships {
    pub fn new(key: Option<KeyTerms>) -> Self {
        Self {
            all: Vec::new(),
            key_bytes: key.as_ref().map_or(0, |key| key.bytes),
            last_use: key.map(|key| key.last_use),
        }
    }

    pub fn follow(&mut self, budget: &Arc<Budget>, member: Box<dyn Member>) {
        if budget.bound() == Amount::ANY {
            self.all.retain(|it| !it.is_in(budget));
        } else if !self.all.iter().any(|it| it.is_in(budget)) {
            let account = Account {
                number: budget.opened.fetch_add(1, Relaxed),
                member,
                last_use: Arc::clone(self.last_use.get_or_insert_default()),
                is_in_with_quotas: AtomicBool::new(false),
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

    pub fn leave_all(&mut self) {
        self.all.clear();
    }

    pub fn is_paused(&self) -> bool {
        self.all
            .iter()
            .any(|it| it.budget.paused_for.load(Relaxed) > 0)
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

    /// The charge for `idle`. A key that has nothing idle is soon dropped, so its bookkeeping then counts no more.
    fn charge(&self, idle: Amount, caches: usize) -> Charge {
        let is_counted = self.key_bytes > 0 && idle != Amount::ZERO;
        let bookkeeping = self.key_bytes + caches as u64 * BYTES_PER_CACHE;
        Charge {
            idle,
            bookkeeping: if is_counted { bookkeeping } else { 0 },
        }
    }

    /// Secures room for one more object of `bytes`, or fails with the first budget that has none.
    pub fn draw_for_one_more(&mut self, stock: &Stock, bytes: u64) -> Result<(), Shortage> {
        let object = Amount::new(1, bytes);
        let [now, then] = [Amount::ZERO, object]
            .map(|more| self.charge(stock.committed() + more, stock.caches()));
        let needed = Charge {
            idle: object,
            bookkeeping: then.bookkeeping - now.bookkeeping,
        };
        for it in &mut self.all {
            let mut accounts = it.budget.accounts.lock();
            accounts.recharge(&mut it.charged, now);
            if !accounts.has_room(needed) {
                let budget = Arc::clone(&it.budget);
                return Err(Shortage { budget, needed });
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
                let free = (accounts.bound).saturating_sub(accounts.total_with(Charge::default()));
                wanted = wanted.min(charge.idle + Amount::new(free.objects / 2, free.bytes / 2));
                charge.idle = charge.idle.max(wanted);
                accounts.recharge(&mut it.charged, charge);
            }
        }
        wanted
    }

    /// Brings each budget up to date with what the pool has committed.
    #[inline]
    pub fn settle(&mut self, stock: &Stock) {
        if !self.all.is_empty() {
            let charge = self.charge(stock.committed(), stock.caches());
            let has_quotas = stock.quotas() != Amount::ZERO;
            (self.all.iter_mut()).for_each(|it| it.settle(charge, has_quotas));
        }
    }

    /// For a pool that the budget has found empty.
    pub fn stop_offering_victims(&self, budget: &Budget) {
        if let Some(it) = self.all.iter().find(|it| it.is_in(budget)) {
            budget.accounts.lock().dequeue(&it.account);
        }
    }
}

impl Membership {
    fn is_in(&self, budget: &Budget) -> bool {
        std::ptr::eq(&*self.budget, budget)
    }

    fn settle(&mut self, charge: Charge, has_quotas: bool) {
        let account = &self.account;
        let is_new_holder = || has_quotas && !account.is_in_with_quotas.load(Relaxed);
        let is_new_victim = || charge.idle != Amount::ZERO && account.queued_at.load(Relaxed) == 0;
        if charge == self.charged && !is_new_holder() && !is_new_victim() {
            return;
        }
        let mut accounts = self.budget.accounts.lock();
        accounts.recharge(&mut self.charged, charge);
        if is_new_holder() {
            account.is_in_with_quotas.store(true, Relaxed);
            (accounts.with_quotas).insert(account.number, Arc::clone(account));
        }
        if is_new_victim() {
            accounts.enqueue(Arc::clone(account));
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut accounts = self.budget.accounts.lock();
        accounts.recharge(&mut self.charged, Charge::default());
        accounts.with_quotas.remove(&self.account.number);
        accounts.dequeue(&self.account);
    }
}
