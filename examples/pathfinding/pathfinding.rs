//! A thousand agents search for a path in every frame, once with new scratch space and once with pooled.
//!
//! `cargo run --release --example pathfinding`
//!
//! In a project of your own, it needs `pool-core`, `fastrand` and `foldhash`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use fastrand::Rng;
use foldhash::HashMap;
use pool_core::Poolable;

pub(crate) const AGENTS: usize = 1000;
/// In this frame one agent is sent off the map, and searches all of it.
pub(crate) const BAD_FRAME: u32 = 5;
const FRAMES: u32 = 500;
pub(crate) const SIDE: i16 = 256;
/// How far away a goal may be, along each axis.
pub(crate) const RANGE: i16 = 8;

pub(crate) type Cell = (i16, i16);

/// All that a search allocates. The pool frees the bad frame's huge `reached`, which would slow every later search.
#[derive(Poolable, Default)]
pub(crate) struct Scratch {
    /// By the estimated length of a path through the cell.
    open: BinaryHeap<Reverse<(i16, Cell)>>,
    /// The steps to each cell, and the cell before it.
    reached: HashMap<Cell, (i16, Cell)>,
    /// From the goal backwards, without the start.
    path: Vec<Cell>,
}

/// Streets, with a wall on half of the blocks between them.
pub(crate) struct Map {
    walls: Vec<bool>,
}

impl Map {
    pub(crate) fn new(random: &mut Rng) -> Self {
        let blocks: Vec<_> = (0..SIDE as usize * SIDE as usize)
            .map(|_| random.bool())
            .collect();
        let cells = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)));
        let is_wall = |(x, y): Cell| x % 3 != 0 && y % 3 != 0 && blocks[index((x / 3, y / 3))];
        Self {
            walls: cells.map(is_wall).collect(),
        }
    }

    fn is_free(&self, (x, y): Cell) -> bool {
        (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && !self.walls[index((x, y))]
    }

    pub(crate) fn free_cell_near(&self, (x, y): Cell, range: i16, random: &mut Rng) -> Cell {
        loop {
            let cell = (
                x + random.i16(-range..=range),
                y + random.i16(-range..=range),
            );
            if self.is_free(cell) {
                return cell;
            }
        }
    }

    /// The first step of a shortest path, by A*. `scratch` must be empty.
    pub(crate) fn next_step(&self, start: Cell, goal: Cell, scratch: &mut Scratch) -> Option<Cell> {
        let Scratch {
            open,
            reached,
            path,
        } = scratch;
        let distance = |(x, y): Cell| (x - goal.0).abs() + (y - goal.1).abs();
        reached.insert(start, (0, start));
        let mut cell = start;
        while cell != goal {
            let ((x, y), steps) = (cell, reached[&cell].0 + 1);
            for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if self.is_free(next) {
                    let best = reached.entry(next).or_insert((i16::MAX, cell));
                    if steps < best.0 {
                        *best = (steps, cell);
                        open.push(Reverse((steps + distance(next), next)));
                    }
                }
            }
            Reverse((_, cell)) = open.pop()?;
        }
        while cell != start {
            path.push(cell);
            cell = reached[&cell].1;
        }
        path.last().copied()
    }
}

fn index((x, y): Cell) -> usize {
    y as usize * SIDE as usize + x as usize
}

struct Agent {
    position: Cell,
    goal: Cell,
}

pub(crate) struct World {
    map: Map,
    agents: Vec<Agent>,
    random: Rng,
    frame: u32,
    pub(crate) arrivals: u64,
}

impl World {
    pub(crate) fn with_seed(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let map = Map::new(&mut random);
        let agents = (0..AGENTS).map(|_| {
            let position = map.free_cell_near((SIDE / 2, SIDE / 2), SIDE / 2, &mut random);
            let goal = map.free_cell_near(position, RANGE, &mut random);
            Agent { position, goal }
        });
        Self {
            agents: agents.collect(),
            map,
            random,
            frame: 0,
            arrivals: 0,
        }
    }

    /// Moves each agent one step, which `search` finds from its position and its goal.
    pub(crate) fn update(&mut self, mut search: impl FnMut(&Map, Cell, Cell) -> Option<Cell>) {
        if self.frame == BAD_FRAME {
            self.agents[0].goal = (-1, -1);
        }
        self.frame += 1;
        for agent in &mut self.agents {
            if let Some(step) = search(&self.map, agent.position, agent.goal) {
                agent.position = step;
            } else {
                self.arrivals += u64::from(agent.position == agent.goal);
                agent.goal = self
                    .map
                    .free_cell_near(agent.position, RANGE, &mut self.random);
            }
        }
    }
}

pub(crate) fn search_unpooled(map: &Map, start: Cell, goal: Cell) -> Option<Cell> {
    map.next_step(start, goal, &mut Scratch::default())
}

/// The scratch space is reset and goes back to its pool at the end of the statement.
pub(crate) fn search_pooled(map: &Map, start: Cell, goal: Cell) -> Option<Cell> {
    map.next_step(start, goal, &mut Scratch::acquire())
}

fn time(frame: impl FnOnce()) -> Duration {
    let start = Instant::now();
    frame();
    start.elapsed()
}

fn main() {
    let (mut plain_world, mut pooled_world) = (World::with_seed(1), World::with_seed(1));
    let (mut plain, mut pooled, mut gains) = (Vec::new(), Vec::new(), Vec::new());
    // The worlds take turns, so that a slow spell of the machine hits both.
    for frame in 0..FRAMES as usize {
        plain.push(time(|| plain_world.update(search_unpooled)));
        pooled.push(time(|| pooled_world.update(search_pooled)));
        gains.push(plain[frame].div_duration_f64(pooled[frame]));
    }
    assert_eq!(plain_world.arrivals, pooled_world.arrivals);

    println!(
        "{AGENTS} searches a frame for {FRAMES} frames. In frame {BAD_FRAME}, one goal cannot be reached.\n"
    );
    println!("         median frame  worst frame");
    for (name, mut times) in [("no pool", plain), ("pooled", pooled)] {
        times.sort();
        println!(
            "{name:<7}  {:>12.2?}  {:>11.2?}",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
    gains.sort_by(f64::total_cmp);
    println!(
        "\nPooled is {:.1} times as fast as the system allocator, and ends up holding {} bytes.",
        gains[gains.len() / 2],
        Scratch::pool().stats().idle_bytes
    );
}
