//! Comparing contenders on a machine whose speed drifts: they take turns in short rounds, and a ratio is the median of
//! the rounds' ratios.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

/// How often the contenders are set up anew, as one setup can be lucky with its addresses. Each setup has a process of
/// its own, so that none inherits a heap that another has shuffled.
const SETUPS: usize = 5;
/// Tells such a process which comparison to run.
const CHOSEN: &str = "POOL_BENCH_COMPARISON";
/// Tells it its number, for a seed.
const SEED: &str = "POOL_BENCH_SEED";
/// The rounds for each setup.
const ROUNDS: usize = 9;

/// Something to time. It runs a number of iterations, and says how long they took.
pub struct Contender<'a> {
    name: &'static str,
    /// How many objects, or other units, an iteration handles.
    units: usize,
    run: Box<dyn FnMut(u64) -> Duration + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'static str, units: usize, mut iteration: impl FnMut() + 'a) -> Self {
        Self::timing_itself(name, units, move |iterations| {
            let began = Instant::now();
            (0..iterations).for_each(|_| iteration());
            began.elapsed()
        })
    }

    pub fn timing_itself(
        name: &'static str,
        units: usize,
        run: impl FnMut(u64) -> Duration + 'a,
    ) -> Self {
        let run = Box::new(run);
        Self { name, units, run }
    }

    /// How many iterations take about `turn`, once warm.
    fn calibrate(&mut self, turn: Duration) -> u64 {
        let mut iterations = 1;
        (self.run)(1);
        while (self.run)(iterations) < turn / 2 {
            iterations *= 2;
        }
        iterations
    }

    fn nanos(&mut self, iterations: u64) -> f64 {
        // The others have had the processor's caches since.
        (self.run)(iterations / 8);
        (self.run)(iterations).as_secs_f64() * 1e9 / (iterations as f64 * self.units as f64)
    }
}

/// One setup's part of a comparison.
pub struct Rounds {
    turn: Duration,
}

impl Rounds {
    /// The first contender is the one that the others are compared with.
    pub fn race<'a>(&mut self, contenders: impl IntoIterator<Item = Contender<'a>>) {
        let mut contenders: Vec<_> = contenders.into_iter().collect();
        if !is_measuring() {
            return contenders.iter_mut().for_each(|it| _ = (it.run)(1));
        }
        let calibrate = |contender: &mut Contender<'_>| contender.calibrate(self.turn);
        let iterations: Vec<_> = contenders.iter_mut().map(calibrate).collect();
        let mut nanos = vec![Vec::with_capacity(ROUNDS); contenders.len()];
        for round in 0..ROUNDS {
            for turn in 0..contenders.len() {
                let at = (round + turn) % contenders.len();
                nanos[at].push(contenders[at].nanos(iterations[at]));
            }
        }
        for (contender, nanos) in contenders.iter().zip(nanos) {
            let cells: Vec<_> = nanos.iter().map(f64::to_string).collect();
            println!("{}\t{}", contender.name, cells.join("\t"));
        }
    }
}

/// A number that is different in each setup.
pub fn seed() -> u64 {
    env::var(SEED).map_or(SETUPS as u64, |it| it.parse().unwrap())
}

/// Otherwise this is `cargo test`, and each contender runs once.
pub fn is_measuring() -> bool {
    env::args().any(|argument| argument == "--bench")
}

/// Prints each contender's median time and ratio, and saves them for the report. `setup` makes the contenders and
/// [races](Rounds::race) them, with turns of about `turn`, or of one iteration if that is zero.
/// Arguments to the program select comparisons by name.
///
/// Returns whether it has saved results.
pub fn compare(name: &str, turn: Duration, setup: impl FnOnce(&mut Rounds)) -> bool {
    let chosen = env::var(CHOSEN).ok();
    if !is_measuring() || chosen.as_deref() == Some(name) {
        setup(&mut Rounds { turn });
        return false;
    }
    let mut filters = env::args()
        .skip(1)
        .filter(|it| !it.starts_with('-'))
        .peekable();
    if chosen.is_some() || filters.peek().is_some() && !filters.any(|it| name.contains(&it)) {
        return false;
    }

    let contenders = run_setups(name);
    let mut saved = String::new();
    println!("{name}");
    for (contender, rounds) in &contenders {
        let ratios = rounds
            .iter()
            .zip(&contenders[0].1)
            .map(|(own, first)| own / first);
        let (nanos, ratio) = (median(rounds.clone()), median(ratios.collect()));
        println!("  {contender:<36} {nanos:>10.1} ns {ratio:>7.2}");
        saved += &format!("{contender}\t{nanos}\t{ratio}\n");
    }
    save(name, &saved);
    true
}

/// Prints and saves figures other than times, each with its ratio to the first.
pub fn save_figures<'a>(name: &str, figures: impl Iterator<Item = (&'a str, f64)>) {
    let (mut saved, mut first) = (String::new(), None);
    println!("{name}");
    for (label, figure) in figures {
        println!("  {label:<36} {figure:>10.1}");
        saved += &format!(
            "{label}\t{figure}\t{}\n",
            figure / *first.get_or_insert(figure)
        );
    }
    save(name, &saved);
}

fn save(name: &str, saved: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("paired");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), saved).unwrap();
}

/// Each contender's name, and its nanoseconds in all rounds.
fn run_setups(comparison: &str) -> Vec<(String, Vec<f64>)> {
    let mut contenders: Vec<(String, Vec<f64>)> = Vec::new();
    for setup in 0..SETUPS {
        let mut child = Command::new(env::current_exe().unwrap());
        child
            .arg("--bench")
            .env(CHOSEN, comparison)
            .env(SEED, setup.to_string());
        let output = child.stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success(), "`{comparison}` failed");
        for (at, line) in String::from_utf8_lossy(&output.stdout).lines().enumerate() {
            let mut cells = line.split('\t');
            let name = cells.next().unwrap();
            if at == contenders.len() {
                contenders.push((name.to_owned(), Vec::new()));
            }
            contenders[at]
                .1
                .extend(cells.map(|cell| cell.parse::<f64>().unwrap()));
        }
    }
    contenders
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
