//! Telling an object that holds far more than the pool's uses need.
//!
//! A use's *need* is what the object's lengths add up to before its reset. An object keeps its room while that is at most
//! [`FACTOR`] times the mean need of the thread's recent uses, or the need of this use if that did not just make it large.
//!
//! If few uses are large, their mean counts as nothing.
//!
//! Scratch space that is emptied before its release has no lengths to show. Its need is seen only in a use that begins
//! with no room, as growth. So such an object is trimmed now and then as a *probe*, and its other uses do not count.
//!
//! While large objects plainly need their room, the trimmer sees only a sample of them. The others have a *pass*.

use super::quota::LARGEST_CACHE;
use crate::engine::node::header::{Growth, Stage};

/// More would hold more memory. Less would trim batches whose sizes vary only by chance.
const FACTOR: usize = 4;
/// Where needs vary, up to this many times their mean is added to the mean. More would let an outlier stay.
const MOST_SPREAD: usize = 7;
/// A use is large if it needs over this many eighths of the small limit. Less would keep room for buffers with a heavy
/// tail, and more would trim small trees.
const LARGE_USE_EIGHTHS: usize = 3;
/// Room is kept for large uses only if at least this share of the uses is large. Less would allocate less, and copy more.
const LEAST_SHARE: f32 = 0.25;
/// An object with at most this much heap is left alone. Less would make pools of small objects allocate more.
const SMALL: usize = 16 << 10;
/// What all of a pool's objects together may hold because they are small.
const ALL_SMALL: usize = 8 << 20;
/// The mean is over about this many uses. Fewer would adapt sooner, and take chance for a change.
const USES_IN_MEAN: u16 = 16;
/// The uses between probes, for an object of a mebibyte. A smaller one is probed up to 16 times less often, as a probe
/// costs it more beside its work.
const USES_PER_PROBE: usize = 64;
/// A pass is for fewer releases than this. More would make large objects cheaper, and notice a change later.
const LONGEST_PASS: u8 = 64;

/// The heap of a released object.
#[derive(Clone, Copy)]
pub struct Usage {
    /// What its contents filled.
    pub used: usize,
    /// What it has kept through its reset.
    pub heap: usize,
}

/// The most heap that is left alone in a pool of `live` objects, beyond what a new object has.
pub fn small_limit(live: usize) -> usize {
    SMALL.min(ALL_SMALL / live.max(1))
}

/// One thread's view of one pool's uses.
#[derive(Default)]
pub struct Trimmer {
    mean: f32,
    /// How many uses the mean is over.
    uses_in_mean: u16,
    /// The share of those uses that were large.
    large_share: f32,
    largest_need: usize,
    /// The uses of small objects that have yet to go into the mean. They count as needing nothing.
    small_uses: u16,
    /// The thread's count of pushes, after the last release that the trimmer saw.
    pub pushes_seen: u64,
    /// How many large objects in a row have plainly needed their room. As many of the next releases need no judgement,
    /// unless their objects are larger than all of those. It wraps, so that passes have no fixed period.
    pub pass: u8,
    until_probe: u16,
}

impl Trimmer {
    /// Accounts for the releases that took the warm path since the last call. Outside a pass, all were of small objects.
    pub fn catch_up(&mut self, pushes: u64) {
        // The next check is never more than a few hundred pushes away, so this fits.
        let unseen = (pushes - self.pushes_seen) as u16;
        self.pushes_seen = pushes;
        match self.pass {
            0 => self.small_uses = self.small_uses.saturating_add(unseen),
            _ => self.until_probe = self.until_probe.saturating_sub(unseen),
        }
    }

    pub fn note_small_use(&mut self) {
        self.small_uses = self.small_uses.saturating_add(1);
        self.pass = 0;
    }

    /// Whether an object that has `above_small` bytes more than the small limit keeps them, after a use that filled
    /// `used`. The pool has `live` objects, and `replaces` those that it trims.
    pub fn keeps(
        &mut self,
        growth: &mut Growth,
        used: usize,
        above_small: usize,
        live: usize,
        replaces: bool,
    ) -> bool {
        // What the last trim had to leave, such as a `skip` field, does not count.
        let excess = above_small.saturating_sub(1 << growth.left_bits);
        let is_explained = excess / FACTOR <= used;
        let has_just_grown = matches!(growth.stage, Stage::Small | Stage::Shrunk);
        // Room that many objects have each asked for once, and not filled, may come from an input's false length field.
        let is_doubted = growth.stage == Stage::Small
            && !(is_explained || replaces)
            && excess.saturating_mul(live.saturating_sub(1)) > ALL_SMALL;
        let need = if is_explained || growth.stage == Stage::Filled {
            growth.stage = Stage::Filled;
            Some(used)
        } else {
            growth.stage = Stage::Emptied;
            // Its need is the room that it has just grown, which includes some below the small limit.
            has_just_grown.then(|| excess.saturating_add(excess.min(small_limit(live))))
        };
        if replaces {
            // As if earlier uses had needed nothing, so that a large first use is taken for an outlier.
            self.uses_in_mean = USES_IN_MEAN;
        }
        let small_uses = std::mem::take(&mut self.small_uses);
        self.add_to_mean(0, small_uses, live);
        if let Some(need) = need {
            self.add_to_mean(need, 1, live);
        }

        let grew_slowly = growth.stage == Stage::Filled && !has_just_grown;
        let is_usual = excess <= self.most_kept(live, grew_slowly) && !is_doubted;
        // An object that was large before and is filled again always stays. An outlier goes at once, as the next use
        // could be long in coming. A use is steady unless it has just shown a new need.
        let (keeps, is_steady) = match need {
            Some(_) if is_explained && !has_just_grown => (true, true),
            Some(_) => (is_usual, false),
            None => (is_usual && !self.is_probe_due(excess), true),
        };
        // A pass also covers objects that have just grown to this size. One that no cache can hold has no use for it.
        let most_passed = self
            .most_kept(live, false)
            .min(LARGEST_CACHE.bytes as usize);
        self.pass = match keeps && is_steady && excess <= most_passed {
            true => (self.pass + 1) % LONGEST_PASS,
            false => 0,
        };
        keeps
    }

    /// How much an object may keep. One that `grew_slowly` has gathered its room over several filled uses.
    fn most_kept(&self, live: usize, grew_slowly: bool) -> usize {
        if self.large_share < LEAST_SHARE {
            // Room that is seldom used is worse than none: a buffer that grows copies all of it, though it is empty.
            return 0;
        }
        // Needs that vary count for more than their mean, as the same program's peak with no pool would. That matters
        // most with few objects: chance averages out by the root of their number.
        let mean = self.mean as usize;
        let live = live.max(1);
        let above = self.largest_need.saturating_sub(mean);
        let mut spread = above.min(mean) / live.isqrt();
        if grew_slowly {
            // Such an object would also be slow to get its room back.
            spread = (above / live).clamp(spread, mean.saturating_mul(MOST_SPREAD));
        }
        FACTOR.saturating_mul(mean.saturating_add(spread))
    }

    fn add_to_mean(&mut self, each: usize, uses: u16, live: usize) {
        if uses > 0 {
            let before = self.uses_in_mean;
            let weight = 1.0 / f32::from((before + 1).min(USES_IN_MEAN));
            // After 1,024 uses the old mean has no weight left. A higher power would be a subnormal number, which is slow.
            let kept = (1.0 - weight).powi(uses.min(1024).into());
            let blend = |old: f32, new: f32| kept * old + (1.0 - kept) * new;
            self.mean = blend(self.mean, each as f32).floor();
            let is_large = each > small_limit(live) / 8 * LARGE_USE_EIGHTHS;
            // The lower bound keeps it from the subnormal numbers, which are slow.
            self.large_share = blend(self.large_share, f32::from(is_large)).max(0.001);
            self.uses_in_mean = before.saturating_add(uses).min(USES_IN_MEAN);
            self.largest_need = self.largest_need.max(each);
        }
    }

    /// The first probe comes at once, in case the growth was an outlier.
    fn is_probe_due(&mut self, bytes: usize) -> bool {
        let interval = USES_PER_PROBE * ((1 << 20) / bytes.max(1)).clamp(1, 16);
        let left = self.until_probe.checked_sub(1);
        self.until_probe = left.unwrap_or(interval as u16);
        left.is_none()
    }
}
