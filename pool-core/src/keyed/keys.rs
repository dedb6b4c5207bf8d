//! The shared list of a keyed pool's members: finding, adding and retiring them.
//!
//! A key is user code, so none is compared or dropped under the lock.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::fast::RandomState;

use super::member::{Member, Pinned};
use super::shortcuts::Shortcuts;
use crate::engine::policy::recency::LastUse;
use crate::engine::sys::sync::Mutex;
use crate::engine::sys::unwind::Panics;
use crate::engine::typed::blueprint::Blueprint;
use crate::group::{Group, Kind};
use crate::pool::Pool;

/// Members with no object are retired at every tick, and whenever the members have grown by half, from at least this many.
/// Fewer would hold less memory, and more often make threads fill their shortcuts again.
const FEW: usize = 8;
/// What a key's pool and its entries in the maps take, and half as much again for the keys that wait to be retired.
const BYTES_PER_KEY: usize = 2750;

pub type MakeBlueprint<T> = Box<dyn Fn(Arc<LastUse>) -> Blueprint<T> + Send + Sync>;

pub(crate) struct Keys<K, T> {
    pub hasher: RandomState,
    pub shortcuts: Shortcuts<K, T>,
    make_blueprint: MakeBlueprint<T>,
    list: Mutex<List<K, T>>,
}

struct List<K, T> {
    /// By the hash of the key, and then by the member's number.
    by_hash: BTreeMap<(u64, usize), Arc<Member<K, T>>>,
    /// How many members the last sweep left.
    swept: usize,
}

impl<K: 'static, T: 'static> Keys<K, T> {
    pub fn new(make_blueprint: MakeBlueprint<T>) -> Self {
        let list = List {
            by_hash: BTreeMap::new(),
            swept: 0,
        };
        Self {
            hasher: RandomState::default(),
            shortcuts: Shortcuts::new(),
            make_blueprint,
            list: Mutex::new(list),
        }
    }
}

impl<K, T> List<K, T> {
    /// The first member with this hash whose number is at least `from`.
    fn candidate(&self, hash: u64, from: usize) -> Option<Pinned<K, T>> {
        let (_, member) = self
            .by_hash
            .range((hash, from)..=(hash, usize::MAX))
            .next()?;
        Some(Pinned::new(member))
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> Group<Keys<K, T>> {
    /// The member for a key, which is made if there is none.
    pub fn member<Q>(&self, key: &Q, hash: u64) -> Pinned<K, T>
    where
        K: Borrow<Q>,
        Q: Eq + ToOwned<Owned: Into<K>> + ?Sized,
    {
        let (mut from, mut owned) = (0, None);
        loop {
            let mut list = self.kind.list.lock();
            if let Some(candidate) = list.candidate(hash, from) {
                drop(list);
                if candidate.0.key.borrow() == key {
                    return candidate;
                }
                from = candidate.0.number + 1;
            } else if let Some(key) = owned.take() {
                return self.add_member(&mut list, key, hash);
            } else {
                let is_sweep_due = list.by_hash.len() >= list.swept.max(FEW) * 3 / 2;
                drop(list);
                if is_sweep_due {
                    Panics::finish(|panics| self.sweep(panics));
                }
                owned = Some(key.to_owned().into());
            }
        }
    }

    /// The member for `key`, if there is one.
    pub fn find_member<Q: Eq + ?Sized>(&self, key: &Q, hash: u64) -> Option<Pinned<K, T>>
    where
        K: Borrow<Q>,
    {
        let next = |from| self.kind.list.lock().candidate(hash, from);
        let mut candidates = std::iter::successors(next(0), |it| next(it.0.number + 1));
        candidates.find(|it| it.0.key.borrow() == key)
    }

    fn add_member(&self, list: &mut List<K, T>, key: K, hash: u64) -> Pinned<K, T> {
        let last_use = Arc::<LastUse>::default();
        let mut blueprint = (self.kind.make_blueprint)(Arc::clone(&last_use));
        blueprint.memberships.last_use = Some(Arc::clone(&last_use));
        blueprint.memberships.key_bytes = (BYTES_PER_KEY + size_of::<K>() * 3 / 2) as u64;
        let enrolled = self.enrol(blueprint);
        let member = Arc::new(Member::new(key, enrolled, last_use));
        list.by_hash
            .insert((hash, member.number), Arc::clone(&member));
        Pinned::new(&member)
    }

    /// Retires the members that have no object.
    fn sweep(&self, panics: &mut Panics) {
        let (mut list, mut retired) = (self.kind.list.lock(), Vec::new());
        list.by_hash.retain(|_, member| {
            let has_gone = !member.is_pinned() && self.retire(member.number, &member.pool);
            if has_gone {
                retired.push(Arc::clone(member));
            }
            !has_gone
        });
        list.swept = list.by_hash.len();
        if !retired.is_empty() {
            drop(list);
            self.kind.drop_members(retired.into_iter(), panics);
        }
    }
}

impl<K, T> Keys<K, T> {
    /// One at a time and after the shortcuts, so that a key whose destructor panics keeps no other from being dropped.
    fn drop_members(&self, members: impl Iterator<Item = Arc<Member<K, T>>>, panics: &mut Panics) {
        panics.catch(|| self.shortcuts.clear());
        members.for_each(|member| _ = panics.catch(|| drop(member)));
    }
}

impl<K, T> Drop for Keys<K, T> {
    fn drop(&mut self) {
        let members = std::mem::take(&mut self.list.lock().by_hash);
        Panics::finish(|panics| self.drop_members(members.into_values(), panics));
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> Kind for Keys<K, T> {
    type Object = T;

    fn default_member(_: &Group<Self>) -> Option<&Pool<T>> {
        None
    }

    fn tidy(group: &Group<Self>, panics: &mut Panics) {
        group.sweep(panics);
    }
}
