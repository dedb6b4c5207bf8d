//! The searches of the `pathfinding` example. An arena does not fit: `BinaryHeap` takes none.

#[path = "../../../examples/pathfinding/pathfinding.rs"]
#[allow(dead_code, reason = "the example has a `main`")]
mod example;

use pool_core::Clear;

use super::meter::{produce, timed, touched};
use super::{Inputs, Job, Kind, Turn, on_glibc, on_mimalloc};
use example::{Cell, Map, RANGE, SIDE, Scratch, search_pooled, search_unpooled};

const SEARCHES: usize = 5000;

pub const JOB: Job = Job {
    name: "path searches",
    units: SEARCHES,
    ways: &[
        on_mimalloc("no pool", |inputs| searches(inputs, search_unpooled)),
        on_glibc("no pool, glibc", |inputs| searches(inputs, search_unpooled)),
        on_mimalloc("pooled", |inputs| searches(inputs, search_pooled)),
        on_glibc("pooled, glibc", |inputs| searches(inputs, search_pooled)),
        on_mimalloc("reused by hand", by_hand),
    ],
};

/// Each agent is somewhere on the way to a goal that was in range. In an uneven turn, ranges have a heavy tail, and one
/// goal cannot be reached.
fn searches(
    mut inputs: Inputs,
    mut search: impl FnMut(&Map, Cell, Cell) -> Option<Cell> + 'static,
) -> Turn {
    let (map, mut trips) = (
        Map::new(&mut inputs.random),
        touched(SEARCHES, ((1, 1), (1, 1))),
    );
    Box::new(move || {
        trips.clear();
        trips.resize_with(SEARCHES, || {
            let start = map.free_cell_near((SIDE / 2, SIDE / 2), SIDE / 2, &mut inputs.random);
            let range = inputs.length(1, RANGE as usize).min(SIDE as usize / 4);
            (
                start,
                map.free_cell_near(start, range as i16, &mut inputs.random),
            )
        });
        if inputs.kind == Kind::Uneven {
            trips[inputs.random.usize(..SEARCHES)].1 = (-1, -1);
        }
        timed(|| {
            trips
                .iter()
                .for_each(|&(start, goal)| produce(&search(&map, start, goal)))
        })
    })
}

/// One scratch value, which is replaced after a search that fails.
fn by_hand(inputs: Inputs) -> Turn {
    let mut scratch = Scratch::default();
    searches(inputs, move |map, start, goal| {
        let step = map.next_step(start, goal, &mut scratch);
        if step.is_none() && start != goal {
            scratch = Scratch::default();
        }
        scratch.clear();
        step
    })
}
