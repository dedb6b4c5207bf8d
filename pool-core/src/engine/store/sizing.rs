//! How large threads' caches may be.
//!
//! A large cache saves visits to the lock, and hides its objects from other threads, which would then create more. So
//! any thread may cache a few, and one that acquires many may have a wide room, which it loses if it sits on
//! the objects while another thread runs out.

use super::State;
use crate::engine::tenant::Books;

/// The most objects, and bytes, that a cache keeps while another thread has to create.
const FEW: Bound = Bound {
    objects: 128,
    bytes: 256 << 10,
};
/// The most that a cache ever holds. A slot costs 8 bytes for each thread and pool.
const WIDE: Bound = Bound {
    objects: 2048,
    bytes: 4 << 20,
};
/// The slots of a cache in a pool of few objects.
const FIRST_SLOTS: usize = 64;
/// Beyond this many caches in a pool, each is given fewer slots.
const WIDE_CACHES: usize = 16;
/// After a claim that an acquire or release needed, no cache gets any room for this many operations. That
/// spreads the barrier's microseconds thinly over a workload that would need it all the time.
const PAUSE: u32 = if cfg!(pool_core_loom) { 1 } else { 1024 };
/// A cache that has lost its hoard this often is kept narrow for `PAUSE` spills. Not sooner: narrow caches shuffle their
/// objects together in small batches, which costs threads that later work at once for good.
const LOSSES_UNTIL_NARROWED: u32 = 16;
/// How long a full cache is watched before it is claimed: about a microsecond, a fraction of the barrier.
const WATCH_SPINS: u32 = 48;
/// A cache whose length changes by this much meanwhile is in the middle of a burst. One object with a dozen
/// nested guards must not look like one, or a warm server would go on creating.
const BURST_SIGN: usize = 48;

struct Bound {
    objects: usize,
    bytes: usize,
}

impl Bound {
    fn room(&self, object_bytes: usize) -> usize {
        (self.bytes / object_bytes.max(1)).clamp(1, self.objects)
    }
}

#[derive(Default)]
pub(super) struct Sizing {
    /// The size, heap included, of the object measured last.
    pub(super) object_bytes: usize,
    /// Some cache may have a wide room.
    any_wide: bool,
    paused_for: u32,
    /// Every cache has, or has been offered, at least this many slots.
    pub(super) offered: usize,
    misses_until_search: u32,
}

impl Sizing {
    /// Gives no cache any room for a while.
    pub(super) fn pause(&mut self) {
        self.paused_for = PAUSE;
    }

    pub(super) fn few(&self) -> usize {
        FEW.room(self.object_bytes)
    }

    pub(super) fn note_room(&mut self, room: usize) {
        self.any_wide = self.any_wide || room > self.few();
    }
}

/// The bounds on a cache, for one visit to the lock.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    few: usize,
    wide: usize,
    /// What a thread gets that never acquires. All such caches together hide at most half of the pool's objects.
    unearned: usize,
}

impl Allowance {
    pub(super) fn room(self, books: &mut Books) -> usize {
        books.narrowed_for = books.narrowed_for.saturating_sub(1);
        let most = if books.narrowed_for > 0 {
            self.few
        } else {
            self.wide
        };
        books.demand.min(most).max(self.unearned)
    }

    /// How many to fetch from the depot. Few enough that a release right after it does not spill. Large batches matter
    /// beyond the lock: two threads slow each other down wherever their objects are neighbours in memory.
    pub(super) fn batch(self, books: &Books) -> usize {
        let wide = if books.narrowed_for > 0 { 0 } else { self.wide };
        books.demand.min((self.few / 2).max(wide / 8))
    }
}

impl State {
    pub(super) fn allowance(&mut self) -> Allowance {
        if self.sizing.paused_for > 0 {
            self.sizing.paused_for -= 1;
            return Allowance::default();
        }
        let caches = self.tenants.len().max(1);
        let share_of = |total: usize| (total / (2 * caches)).max(1);
        let budget = if caches == 1 {
            self.max_idle
        } else {
            share_of(self.max_idle)
        };
        let few = self.sizing.few().min(budget);
        Allowance {
            few,
            wide: WIDE.room(self.sizing.object_bytes).min(budget),
            unearned: share_of(self.counters.live()).min(few),
        }
    }

    /// For a thread that has run out: empties the caches that sit on more than a few objects. Returns whether there
    /// were any.
    ///
    /// A cache in the middle of a burst is spared. Its owner needs those objects, and would only take them back.
    pub(super) fn claim_hoards(&mut self) -> bool {
        if self.tenants.len() < 2 || !self.sizing.any_wide {
            return false;
        }
        if self.sizing.misses_until_search > 0 {
            self.sizing.misses_until_search -= 1;
            return false;
        }
        let few = self.sizing.few();
        let mut any_full = false;
        for tenant in self.tenants.values_mut() {
            tenant.watched_len = if tenant.room() > few { tenant.len() } else { 0 };
            any_full |= tenant.watched_len > few;
        }
        let mut found = false;
        if any_full {
            (0..WATCH_SPINS).for_each(|_| std::hint::spin_loop());
            self.claim(|tenant| {
                tenant.watched_len > few && tenant.watched_len.abs_diff(tenant.len()) < BURST_SIGN
            });
            for tenant in self.tenants.values_mut().filter(|tenant| tenant.claimed) {
                tenant.books.losses = (tenant.books.losses + 1) % LOSSES_UNTIL_NARROWED;
                if tenant.books.losses == 0 {
                    tenant.books.narrowed_for = PAUSE;
                }
                found = true;
            }
        }
        self.sizing.any_wide = self.tenants.values().any(|tenant| tenant.room() > few);
        // A search costs in proportion to the threads, and to the watch.
        self.sizing.misses_until_search =
            self.tenants.len() as u32 / 4 + if any_full && !found { 32 } else { 0 };
        found
    }

    /// How many slots a cache should have, for the objects and threads that there are.
    pub(super) fn slots(&self) -> usize {
        let share = WIDE.objects * WIDE_CACHES / self.tenants.len().max(WIDE_CACHES);
        let wanted = self.counters.live().min(share);
        wanted.max(FIRST_SLOTS).next_power_of_two()
    }
}
