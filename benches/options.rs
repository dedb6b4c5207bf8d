//! What options, nesting, several pools and keys add to the cost of one object.

mod common;

use std::time::Duration;

use pool_core::{BufferPool, KeyedPool, Pool, PoolBuilder, Poolable, Pooled};

use common::contenders::Pattern::OneAtATime;
use common::objects::Bullet;
use common::paired::{Contender, compare};
use common::patterns::{BURST, choose, in_random_turn};
use common::source::{Source, guarded};

const TURN: Duration = Duration::from_millis(1);

fn main() {
    options();
    nesting();
}

fn options() {
    let with = |configure: fn(PoolBuilder<Bullet>) -> PoolBuilder<Bullet>| {
        configure(Pool::builder()).build()
    };
    compare("one object", TURN, |rounds| {
        let pools = [
            ("no option", Pool::new()),
            (
                "every limit, none reached",
                with(|it| {
                    it.max_idle(4096)
                        .max_idle_bytes(1 << 20)
                        .max_object_bytes(1 << 20)
                        .max_live(4096)
                }),
            ),
            (
                "`validate`",
                with(|it| it.validate(|bullet| bullet.owner == 0)),
            ),
            (
                "two small hooks",
                with(|it| {
                    it.on_acquire(|bullet| bullet.owner = 1)
                        .on_release(|bullet| bullet.age += 1.0)
                }),
            ),
        ];
        let (two, buffers) = (
            [Pool::<Bullet>::new(), Pool::new()],
            BufferPool::<u8>::new(),
        );
        let (keys, keyed) = (
            Vec::from_iter(0..100_u32),
            KeyedPool::<u32, Bullet>::builder().max_idle(1000).build(),
        );
        let [mut of_pools, mut of_keys, mut of_sizes] = [1; 3];
        let each = pools
            .iter()
            .map(|(name, pool)| OneAtATime.with(name, guarded(|| pool.acquire())));
        rounds.race(each.chain([
            Contender::new("two pools in random turn", BURST, || {
                of_pools = in_random_turn(&two, Pool::acquire, of_pools)
            }),
            Contender::new("a `KeyedPool` with 100 keys", BURST, || {
                of_keys =
                    in_random_turn(&keys, |key| keyed.acquire_or(key, Bullet::default), of_keys);
            }),
            Contender::new("a `BufferPool` with six sizes", BURST, || {
                for _ in 0..BURST {
                    std::hint::black_box(&mut *buffers.acquire(64 << choose(&mut of_sizes, 6)))
                        .push(1);
                }
            }),
        ]));
    });
}

fn nesting() {
    #[derive(Poolable)]
    struct Volley(Vec<Pooled<Bullet>>);

    fn load(bullets: &mut Vec<Pooled<Bullet>>) {
        (0..12).for_each(|serial| bullets.push(guarded(Bullet::acquire).filled(serial)));
    }

    compare("twelve guards", TURN, |rounds| {
        let mut flat = Vec::new();
        rounds.race([
            Contender::new("held flat", 12, || {
                load(&mut flat);
                flat.clear();
            }),
            Contender::new("released by their owner's reset", 12, || {
                load(&mut Volley::acquire().0)
            }),
        ]);
    });
}
