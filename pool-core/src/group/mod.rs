//! Several pools of one type that act as one: they share a name, a budget and their counters.

mod erased;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

use crate::engine::central::budget::{Budget, Evicts};
use crate::engine::central::population::Population;
use crate::engine::policy::options::Options;
use crate::engine::policy::stats::Stats;
use crate::engine::sys::sync::Mutex;
use crate::engine::sys::unwind::Panics;
use crate::engine::typed::blueprint::Blueprint;
use crate::pool::Pool;

/// What differs between groups: how a member is found.
pub(crate) trait Kind: Send + Sync + Sized + 'static {
    type Object: Send + 'static;

    /// The member for a caller that has no key or size.
    fn default_member(group: &Group<Self>) -> Option<&Pool<Self::Object>>;

    /// Runs after all members have been ticked or cleared. Never unwinds.
    fn tidy(_group: &Group<Self>, _panics: &mut Panics) {}
}

pub(crate) struct Group<K: Kind> {
    pub kind: K,
    name: Cow<'static, str>,
    budget: Arc<Budget>,
    population: Arc<Population>,
    roster: Mutex<Roster<K::Object>>,
    on_close: OnceLock<fn(usize)>,
}

struct Roster<T> {
    /// By their numbers, which count up.
    members: BTreeMap<usize, Pool<T>>,
    enrolled: usize,
    /// The counters of the members that have left.
    retired: Stats,
    /// The budget has the idle bounds, and each member the rest.
    limits: Options,
    /// The registry's, once the group is under it.
    outer_budget: Option<Arc<Budget>>,
}

impl<T> Roster<T> {
    fn member_limits(&self) -> Options {
        Options {
            max_idle: None,
            max_idle_bytes: None,
            ..self.limits
        }
    }
}

impl<K: Kind> Group<K> {
    pub fn new(kind: K, name: Cow<'static, str>, limits: Options) -> Arc<Self> {
        Arc::new(Self {
            kind,
            name,
            budget: Arc::new(Budget::new(limits.idle_bound(), Evicts::AtRelease)),
            population: Arc::default(),
            roster: Mutex::new(Roster {
                members: BTreeMap::new(),
                enrolled: 0,
                retired: Stats::default(),
                limits,
                outer_budget: None,
            }),
            on_close: OnceLock::new(),
        })
    }

    /// Has `callback` called with the group's id when it is dropped. Only the first call counts.
    pub fn on_close(&self, callback: fn(usize)) {
        let _ = self.on_close.set(callback);
    }

    /// Builds a new member, and gives it a number.
    pub fn enrol(&self, mut blueprint: Blueprint<K::Object>) -> (usize, Pool<K::Object>) {
        blueprint.group = Some(Arc::clone(&self.population));
        let mut roster = self.roster.lock();
        let number = roster.enrolled;
        let handle = blueprint.build(self.name.clone(), roster.member_limits());
        for budget in std::iter::once(&self.budget).chain(&roster.outer_budget) {
            handle.follow(budget);
        }
        let pool = Pool { handle };
        roster.enrolled += 1;
        roster.members.insert(number, pool.clone());
        (number, pool)
    }

    /// Lets a member go if it has no object, and returns whether it has gone. Nothing may be creating one for it.
    pub fn retire(&self, number: usize, member: &Pool<K::Object>) -> bool {
        let stats = member.stats();
        if stats.idle + stats.in_use > 0 {
            return false;
        }
        let mut roster = self.roster.lock();
        roster.members.remove(&number);
        roster.retired = roster.retired.plus(stats);
        true
    }

    /// Allocates nothing, and holds no lock between items.
    fn members(&self) -> impl Iterator<Item = Pool<K::Object>> {
        let mut after = Bound::Unbounded;
        std::iter::from_fn(move || {
            let roster = self.roster.lock();
            let (&id, member) = roster.members.range((after, Bound::Unbounded)).next()?;
            after = Bound::Excluded(id);
            Some(member.clone())
        })
    }

    pub fn stats(&self) -> Stats {
        let roster = self.roster.lock();
        let each = roster.members.values().map(Pool::stats);
        let mut stats = each.fold(roster.retired, Stats::plus);
        // The members are read in turn, and room may move from one to the next meanwhile.
        let bound = roster.limits.idle_bound();
        stats.idle = stats.idle.min(bound.objects as u64);
        stats.idle_bytes = stats.idle_bytes.min(bound.bytes);
        stats.peak = self.population.peak();
        stats
    }
}

impl<K: Kind> Drop for Group<K> {
    fn drop(&mut self) {
        if let Some(callback) = self.on_close.get() {
            callback(std::ptr::from_ref(self).addr());
        }
    }
}

/// Runs `operation` on all `members`, whichever of them panics.
fn sum<M>(
    members: impl Iterator<Item = M>,
    panics: &mut Panics,
    mut operation: impl FnMut(M) -> usize,
) -> usize {
    members
        .map(|member| panics.catch(|| operation(member)).unwrap_or(0))
        .sum()
}
