//! The front of a thread's [table](super::table): for each type, the caches that the next acquire and the next release
//! are likely to want. The processor can load them before it knows the pool.
//!
//! A guess that is right half of the time costs more than none, as the processor cannot predict it. So a miss empties a
//! place, and only now and then fills it: a pool that is used for long stays there, and pools that take turns all miss.

use std::cell::Cell;

use super::guess::Guess;
use crate::engine::sys::hint::rarely;
use crate::engine::sys::sync::per_thread;
use crate::engine::sys::type_map::type_hash;

/// Types that share a place compete for it as two pools of one type do. Each place costs every thread 16 bytes.
const PLACES: usize = 128;

/// Fewer would promote a pool sooner, and slow those that take turns. It is prime, so that in a loop over several types
/// each gets its turn.
const MISSES_PER_PROMOTION: u32 = 1021;

struct Favourites {
    acquire: Cell<Guess>,
    release: Cell<Guess>,
}

/// All of a thread's state that the first try of an acquire or a release reads.
struct Front {
    places: [Favourites; PLACES],
    misses_to_promotion: Cell<u32>,
    /// Kept for [`nesting`](super::nesting), so that a release has only one thread-local to find.
    nesting: Cell<usize>,
}

per_thread! {
    /// Has no destructor, so it costs no check. On targets with no native thread-locals, an exiting thread may lose it
    /// early, and find it back empty.
    static FRONT: Front = Front {
        places: [const {
            Favourites {
                acquire: Cell::new(Guess::NONE),
                release: Cell::new(Guess::NONE),
            }
        }; PLACES],
        misses_to_promotion: Cell::new(MISSES_PER_PROMOTION),
        nesting: Cell::new(0),
    };
}

#[inline(always)]
pub(super) fn with_nesting_state<R>(work: impl FnOnce(&Cell<usize>) -> R) -> R {
    FRONT.with(|front| work(&front.nesting))
}

/// Where a pool's cache stands while it is a favourite. Any place is sound; a wrong one only misses.
#[derive(Clone, Copy)]
pub struct Place(usize);

impl Place {
    /// Pools of one type that take turns stay favourites if each has a `lane` of its own.
    #[inline(always)]
    pub fn of<T: 'static>(lane: usize) -> Self {
        Self(type_hash::<T>().wrapping_add(lane) % PLACES)
    }

    #[inline(always)]
    fn with<R>(self, work: impl FnOnce(&Favourites) -> R) -> R {
        FRONT.with(|front| work(&front.places[self.0 % PLACES]))
    }

    #[inline(always)]
    pub(super) fn for_acquire(self) -> Guess {
        self.with(|favourites| favourites.acquire.get())
    }

    #[inline(always)]
    pub(super) fn for_release(self) -> Guess {
        self.with(|favourites| favourites.release.get())
    }

    #[inline(always)]
    pub(super) fn promote(self, cache: Guess) {
        self.with(|favourites| {
            favourites.acquire.set(cache);
            favourites.release.set(cache);
        });
    }

    #[inline(always)]
    pub(super) fn empty(self) {
        self.promote(Guess::NONE);
    }

    /// An acquire wanted `cache`, which was not the favourite. The next release is likely to want it too.
    #[inline(always)]
    pub(super) fn note_acquire(self, cache: Guess) {
        self.with(|favourites| favourites.release.set(cache));
        self.count_miss(cache);
    }

    /// A release wanted `cache`.
    #[inline(always)]
    pub(super) fn note_release(self, cache: Guess) {
        let favourite = self.for_release();
        if favourite != cache {
            if favourite != Guess::NONE {
                self.empty();
            }
            self.count_miss(cache);
        }
    }

    #[inline(always)]
    fn count_miss(self, cache: Guess) {
        FRONT.with(|front| {
            let misses = &front.misses_to_promotion;
            misses.set(misses.get() - 1);
            if misses.get() == 0 {
                rarely();
                misses.set(MISSES_PER_PROMOTION);
                self.promote(cache);
            }
        });
    }
}

/// Empties the places that hold a guess which is `unwanted`.
pub(super) fn forget(unwanted: impl Fn(Guess) -> bool) {
    // Only loom can fail here.
    let _ = FRONT.try_with(|front| {
        let all = front.places.iter();
        all.flat_map(|favourites| [&favourites.acquire, &favourites.release])
            .filter(|favourite| unwanted(favourite.get()))
            .for_each(|favourite| favourite.set(Guess::NONE));
    });
}

#[cfg(all(test, not(pool_core_loom)))]
mod tests {
    use super::*;

    const PLACE: Place = Place(0);
    const A: Guess = Guess::never_followed(8);
    const B: Guess = Guess::never_followed(16);

    fn favourites() -> [Guess; 2] {
        [PLACE.for_acquire(), PLACE.for_release()]
    }

    #[test]
    fn a_release_expects_the_cache_of_the_last_acquire() {
        for cache in [A, B, A] {
            PLACE.note_acquire(cache);
            assert_eq!(favourites(), [Guess::NONE, cache]);
        }
    }

    #[test]
    fn a_release_that_wants_another_cache_empties_the_place() {
        PLACE.promote(A);
        PLACE.note_release(A);
        assert_eq!(favourites(), [A, A]);
        PLACE.note_release(B);
        assert_eq!(favourites(), [Guess::NONE; 2]);
    }

    #[test]
    fn a_thread_that_only_acquires_or_only_releases_gets_a_favourite() {
        for note in [Place::note_acquire, Place::note_release] {
            PLACE.empty();
            (0..MISSES_PER_PROMOTION).for_each(|_| note(PLACE, A));
            assert_eq!(favourites(), [A, A]);
        }
    }

    #[test]
    fn every_type_in_a_loop_gets_its_turn() {
        for types in 1..=16 {
            forget(|_| true);
            let places = (0..types).map(Place);
            for _ in 0..MISSES_PER_PROMOTION {
                places.clone().for_each(|place| place.note_acquire(A));
            }
            assert_eq!(
                places.filter(|place| place.for_acquire() == A).count(),
                types
            );
        }
    }
}
