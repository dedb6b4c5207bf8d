//! What a pool with no options holds and allocates, beside the same program with no pool. `--nocapture` shows the figures.

use std::collections::VecDeque;
use std::ops::DerefMut;

use fastrand::Rng;
use pool_core::{BufferPool, Pool, Poolable};
use support::allocations::{during, peak_during};
use support::serial::alone;
use support::workloads::*;

use crate::fixture::{KIB, MIB};

#[derive(Clone, Copy)]
struct Cost {
    peak: usize,
    allocations: u64,
}

impl Cost {
    fn of(work: impl FnOnce()) -> Self {
        let mut allocations = 0;
        let peak = peak_during(|| allocations = during(work));
        Self { peak, allocations }
    }

    /// Checks the promise, and returns the peak and the allocations as multiples of those with no pool.
    #[track_caller]
    fn beside(self, unpooled: Self, name: &str, in_flight: usize) -> (f64, f64) {
        let peak = self.peak as f64 / unpooled.peak as f64;
        let allocations = self.allocations as f64 / unpooled.allocations as f64;
        println!(
            "{name}: {peak:.1} times the memory, {:.2}% of the allocations",
            100.0 * allocations
        );
        assert!(
            self.peak <= 5 * unpooled.peak + (in_flight * 16 * KIB).min(8 * MIB),
            "{name}"
        );
        assert!(allocations < 1.0, "{name}");
        (peak, allocations)
    }
}

#[track_caller]
fn serve<T: Poolable + Default>(workload: &Workload<T>) -> (f64, f64) {
    let _alone = alone();
    let all = |mut step: Box<dyn FnMut() + '_>| (0..workload.uses).for_each(|_| step());
    let unpooled = Cost::of(|| all(Box::new(workload.steps(|| Inline(T::default())))));
    let pool = Pool::<T>::new();
    let pooled = Cost::of(|| all(Box::new(workload.steps(|| pool.acquire()))));
    pooled.beside(unpooled, workload.name, workload.in_flight)
}

/// A byte that costs no time to write, so that the tests can fill gigabytes.
type Byte = std::mem::MaybeUninit<u8>;

#[allow(unsafe_code, reason = "writing each byte would take minutes")]
fn fill(buffer: &mut Vec<Byte>, len: usize) {
    buffer.reserve(len);
    // SAFETY: there is room, and a `MaybeUninit` needs no value.
    unsafe { buffer.set_len(len) };
}

fn requests<G: DerefMut<Target = Vec<Byte>>>(
    sizes: &[usize],
    in_flight: usize,
    is_emptied: impl Fn(usize) -> bool,
    acquire: impl Fn(usize) -> G,
) -> Cost {
    let mut under_way = VecDeque::with_capacity(in_flight);
    Cost::of(|| {
        for (number, &size) in sizes.iter().enumerate() {
            under_way.truncate(in_flight - 1);
            let mut buffer = acquire(size);
            fill(&mut buffer, size);
            is_emptied(number).then(|| buffer.clear());
            under_way.push_front(buffer);
        }
    })
}

#[test]
fn buffers_of_mixed_sizes_stay_within_the_promise() {
    let _alone = alone();
    for (row, (name, in_flight, size)) in MIXED_SIZES.into_iter().enumerate() {
        let mut random = Rng::with_seed(1);
        let sizes = Vec::from_iter((0..REQUESTS).map(|number| size(&mut random, number)));
        let unpooled = requests(&sizes, in_flight, |_| false, |_| Inline(Vec::new()));
        for (how, is_emptied) in [("filled", false), ("emptied", true)] {
            let pool = Pool::new();
            let pooled = requests(&sizes, in_flight, |_| is_emptied, |_| pool.acquire());
            let (peak, _) = pooled.beside(unpooled, &format!("{name}, {how}"), in_flight);
            assert!(row > 0 || peak <= 2.5);
        }
        let buffers = BufferPool::new();
        let pooled = requests(&sizes, in_flight, |_| false, |size| buffers.acquire(size));
        let (_, allocations) = pooled.beside(unpooled, &format!("{name}, `BufferPool`"), in_flight);
        assert!(allocations < 0.05);
    }
}

#[test]
fn and_so_does_any_mixture_of_them() {
    let _alone = alone();
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let in_flight = 1 << random.usize(..10);
        let (mut sizes, mut is_emptied) = (Vec::new(), Vec::new());
        while sizes.len() < 30_000 {
            let [one, other] = [(); 2].map(|()| MIXED_SIZES[random.usize(..MIXED_SIZES.len())].2);
            let (share, emptied, from) = (
                random.f64(),
                [0.0, 0.5, 1.0][random.usize(..3)],
                random.usize(..REQUESTS / 2),
            );
            for number in from..from + random.usize(100..10_000) {
                let size = if random.f64() < share { one } else { other };
                sizes.push(size(&mut random, number));
                is_emptied.push(random.f64() < emptied);
            }
        }
        let (pool, is_emptied) = (Pool::new(), |number: usize| is_emptied[number]);
        let unpooled = requests(&sizes, in_flight, is_emptied, |_| Inline(Vec::new()));
        let pooled = requests(&sizes, in_flight, is_emptied, |_| pool.acquire());
        pooled.beside(
            unpooled,
            &format!("seed {seed}, {in_flight} in flight"),
            in_flight,
        );
    }
}

#[test]
fn nested_data_does_not_keep_every_shape_that_it_has_had() {
    serve(&ONE_LONG_STRING);
    serve(&UNEVEN_LISTS);
    serve(&REGROUPED);
    serve(&RANDOM_TREES);
}

#[test]
fn nor_does_a_mixture_of_shapes() {
    #[derive(Poolable, Default)]
    struct Everything(
        pool_core::ReuseVec<String>,
        pool_core::ReuseVec<Vec<u32>>,
        pool_core::ReuseVec<Record>,
        Tree,
        Vec<u8>,
    );

    for in_flight in [1, 3, 20] {
        serve(&Workload::<Everything> {
            name: "a mixture of shapes",
            in_flight,
            uses: 1500,
            fill: |all, random, number| {
                // Each stretch of uses has its own choice of parts, and each use leaves out some of those.
                let parts =
                    Rng::with_seed(number as u64 / 100).u8(..) & (random.u8(..) | random.u8(..));
                let has = |part: u8| parts >> part & 1 == 1;
                has(0).then(|| (ONE_LONG_STRING.fill)(&mut all.0, random, number));
                has(1).then(|| (UNEVEN_LISTS.fill)(&mut all.1, random, number));
                has(2).then(|| (EVEN_BATCHES.fill)(&mut all.2, random, number));
                has(3).then(|| (RANDOM_TREES.fill)(&mut all.3, random, number));
                has(4).then(|| (STEADY_SCRATCH.fill)(&mut all.4, random, number));
            },
        });
    }
}

#[test]
fn many_small_objects_do_not_each_keep_a_little_too_much() {
    serve(&MANY_SMALL);
}

#[test]
fn even_batches_and_steady_scratch_hardly_allocate() {
    assert!(serve(&EVEN_BATCHES).1 <= 0.01);
    assert!(serve(&STEADY_SCRATCH).1 <= 0.03);
    for in_flight in [1, 16] {
        assert!(
            serve(&Workload {
                in_flight,
                uses: 1000 * in_flight,
                ..EVEN_BATCHES
            })
            .1 <= 0.01
        );
    }
}
