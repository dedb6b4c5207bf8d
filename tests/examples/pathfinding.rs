//! The `pathfinding` example.

#[path = "../../examples/pathfinding/pathfinding.rs"]
#[allow(dead_code, reason = "the example has a `main`")]
mod example;

use pool_core::Poolable;
use support::allocations::{Counting, during};

use example::{AGENTS, BAD_FRAME, Scratch, World, search_pooled, search_unpooled};

#[global_allocator]
static HEAP: Counting = Counting;

#[test]
fn pooled_scratch_finds_the_same_steps_and_sheds_the_bad_frame() {
    let mut world = World::with_seed(1);
    for _ in 0..4 * BAD_FRAME {
        world.update(|map, start, goal| {
            let step = search_pooled(map, start, goal);
            assert_eq!(step, search_unpooled(map, start, goal));
            step
        });
    }
    let stats = Scratch::pool().stats();
    assert!(world.arrivals > AGENTS as u64);
    assert!(
        stats.created == 1 && stats.idle_bytes < 16 << 10,
        "{stats:?}"
    );
    assert_eq!(during(|| world.update(search_pooled)), 0);
    assert!(during(|| world.update(search_unpooled)) > AGENTS as u64);
}
