//! What a pool costs where it cannot take the warm path, or has no barrier. All of it runs on mimalloc.

mod common;

use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::time::{Duration, Instant};

use pool_core::{KeyedPool, Pool, Poolable, Pooled, registry};
use support::threads::Sleeper;

use common::objects::{Bullet, Object};
use common::paired::{Contender, compare};
use common::patterns::BURST;

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TURN: Duration = Duration::from_millis(1);
const FEW_AND_MANY: [(&str, u32); 2] = [("10", 10), ("10,000", 10_000)];

/// It has no heap of its own, so all that is timed is the pool or the box.
#[derive(Poolable, Default)]
struct Particle([u64; 8]);

/// The same in a size that is not a power of two, which an allocator may treat differently.
#[derive(Poolable, Default)]
struct Wider([u64; 12]);

fn main() {
    misses::<Bullet>("create and destroy a bullet", |bullet| bullet.fill(1));
    misses::<Particle>("create and destroy 64 bytes", |_| ());
    misses::<Wider>("create and destroy 96 bytes", |_| ());
    keys_at_their_bound();
    pools_at_their_bound();
    // Last, as its filter stays when all run in one process.
    #[cfg(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ))]
    no_barrier::compare_with_fences();
}

fn repeating<'a>(name: &'static str, mut step: impl FnMut() + 'a) -> Contender<'a> {
    Contender::new(name, BURST, move || (0..BURST).for_each(|_| step()))
}

fn misses<T: Poolable + Default>(name: &str, fill: impl Fn(&mut T)) {
    let used = |mut object: Pooled<T>| {
        fill(&mut object);
        black_box(object)
    };
    compare(name, TURN, |rounds| {
        let [unbounded, crowded] = [(); 2].map(|()| Pool::<T>::new());
        let full = Pool::<T>::builder().max_idle(0).build();
        let live = AtomicUsize::new(0);
        let _parked: Vec<_> = (0..256).map(|_| Sleeper::caching(&crowded, 1)).collect();
        rounds.race([
            repeating("`Box`", || {
                let mut boxed = Box::<T>::default();
                fill(&mut boxed);
                drop(black_box(boxed));
            }),
            repeating("a `Box` with a header, counted in and out", || {
                let mut boxed = Box::new(([0_usize; 2], T::default()));
                black_box(&live).fetch_add(1, Relaxed);
                fill(&mut boxed.1);
                drop(black_box(boxed));
                black_box(&live).fetch_sub(1, AcqRel);
            }),
            repeating("a miss, then `discard`", || {
                Pooled::discard(used(unbounded.acquire()))
            }),
            repeating("the same beside 256 parked threads", || {
                Pooled::discard(used(crowded.acquire()))
            }),
            repeating("a miss, then a release at `max_idle`", || {
                drop(used(full.acquire()))
            }),
        ]);
    });
}

/// Each release destroys the object of the key that was used longest ago, and each acquire creates one.
fn keys_at_their_bound() {
    fn in_turn(name: &'static str, idle: u32, in_use: u32) -> Contender<'static> {
        let pool = KeyedPool::<u32, Particle>::builder()
            .max_idle(idle as usize)
            .build();
        let acquire = move |key| pool.acquire_or(&key, Particle::default);
        let held: Vec<_> = (0..in_use).map(|key| acquire(u32::MAX - key)).collect();
        let mut keys = (0..=idle).cycle();
        keys.by_ref()
            .take(idle as usize)
            .for_each(|key| drop(acquire(key)));
        repeating(name, move || {
            black_box(&held);
            drop(keys.next().map(&acquire));
        })
    }

    compare("keys in use", TURN, |rounds| {
        rounds.race(FEW_AND_MANY.map(|(name, keys)| in_turn(name, 8, keys)));
    });
    compare("keys with idle objects", TURN, |rounds| {
        rounds.race(FEW_AND_MANY.map(|(name, keys)| in_turn(name, keys, 0)));
    });
}

/// Listed pools fill the registry's bound, so that one more pool keeps nothing. There is only one registry, so each turn
/// lists its pools anew, before the clock starts.
fn pools_at_their_bound() {
    let listed = || {
        let pool = Pool::<Particle>::new();
        registry::add(&pool);
        drop(pool.acquire());
        pool
    };
    compare("listed pools", TURN, |rounds| {
        rounds.race(FEW_AND_MANY.map(|(name, pools)| {
            Contender::timing_itself(name, BURST, move |iterations| {
                registry::set_max_idle_bytes(Some(pools as usize * size_of::<Particle>()));
                let _others: Vec<_> = (0..pools).map(|_| listed()).collect();
                let busy = listed();
                let began = Instant::now();
                (0..iterations * BURST as u64).for_each(|_| drop(black_box(busy.acquire())));
                let elapsed = began.elapsed();
                assert_eq!(busy.stats().idle, 0);
                elapsed
            })
        }));
    });
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod no_barrier {
    use std::sync::atomic::{Ordering::SeqCst, fence};

    use pool_core::Poolable;
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use crate::TURN;
    use crate::common::contenders::Pattern;
    use crate::common::objects::Bullet;
    use crate::common::paired::compare;
    use crate::common::patterns::BURST;
    use crate::common::source::{Floor, Source, guarded};

    /// Fences once in each acquire and each release, as any cache must that others can reach with no barrier.
    struct Fenced(Floor<Bullet>);

    impl Source for Fenced {
        type Guard = Box<Bullet>;

        #[inline(always)]
        fn acquire(&mut self) -> Box<Bullet> {
            fence(SeqCst);
            self.0.acquire()
        }

        #[inline(always)]
        fn release(&mut self, guard: Box<Bullet>) {
            fence(SeqCst);
            self.0.release(guard);
        }
    }

    fn refuse_barrier() {
        let rules = [(libc::SYS_membarrier, Vec::new())].into();
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        let architecture = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
    }

    /// Built with `--cfg pool_core_fence`, this gives the figures of that build.
    pub fn compare_with_fences() {
        for (name, pattern) in [
            ("no barrier, one at a time", Pattern::OneAtATime),
            ("no barrier, bursts of 1,000", Pattern::Bursts(BURST)),
        ] {
            compare(name, TURN, |rounds| {
                refuse_barrier();
                rounds.race([
                    pattern.with("pool-core", guarded(Bullet::acquire)),
                    pattern.with("no pool, mimalloc", guarded(Box::<Bullet>::default)),
                    pattern.with("bare stack with fences", Fenced(Floor::<Bullet>::default())),
                ]);
            });
        }
    }
}
