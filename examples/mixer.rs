//! An audio callback takes voices from a control thread, and gives them back with no allocation, free or lock.
//!
//! `cargo run --release --example mixer`
//!
//! A plain thread stands in for the sound device. In a project of your own, it needs `pool-core` and `rtrb`, and
//! `allocation-counter` for the count.

use std::sync::Arc;
use std::thread;

use pool_core::{Clear, FixedGuard, FixedPool};
use rtrb::{Consumer, RingBuffer};

const MOST_VOICES: usize = 32;
pub(crate) const NOTES: usize = 5000;
const BLOCK: usize = 128;

#[derive(Clear)]
struct Voice {
    sample: Option<Arc<[f32]>>,
    position: usize,
    #[pool(value = 1.0)]
    gain: f32,
}

/// A voice may hold the last reference to its sample. So its reset, which would free that, waits for the control thread.
static VOICES: FixedPool<Voice, MOST_VOICES> = FixedPool::with_deferred_reset();

type Playing = FixedGuard<'static, Voice>;

impl Voice {
    /// Returns whether there is more to play.
    fn mix_into(&mut self, block: &mut [f32]) -> bool {
        let rest = &self.sample.as_deref().unwrap_or_default()[self.position..];
        for (out, value) in block.iter_mut().zip(rest) {
            *out += self.gain * value;
        }
        self.position += block.len();
        rest.len() > block.len()
    }
}

struct Mixer {
    new_voices: Consumer<Playing>,
    /// It has room for every voice of the pool.
    playing: Vec<Playing>,
    finished: usize,
}

impl Mixer {
    /// What the sound device calls.
    fn callback(&mut self, block: &mut [f32]) {
        while let Ok(voice) = self.new_voices.pop() {
            self.playing.push(voice);
        }
        block.fill(0.0);
        let before = self.playing.len();
        self.playing.retain_mut(|voice| voice.mix_into(block)); // dropping a guard releases its voice
        self.finished += before - self.playing.len();
    }
}

/// What the audio thread has counted.
#[derive(Debug, Default)]
pub(crate) struct Counts {
    pub(crate) callbacks: u64,
    pub(crate) allocations: u64,
    pub(crate) frees: u64,
    pub(crate) sum_of_output: f64,
}

fn play(mut mixer: Mixer) -> Counts {
    let (mut counts, mut block) = (Counts::default(), [0.0; BLOCK]);
    while mixer.finished < NOTES {
        let heap = allocation_counter::measure(|| mixer.callback(&mut block));
        counts.callbacks += 1;
        counts.allocations += heap.count_total;
        counts.frees += heap.count_total.saturating_add_signed(-heap.count_current);
        counts.sum_of_output += f64::from(block.iter().sum::<f32>());
        thread::yield_now();
    }
    counts
}

pub(crate) fn run() -> Counts {
    VOICES.prewarm();
    let (mut to_mixer, new_voices) = RingBuffer::new(MOST_VOICES);
    let mixer = Mixer {
        new_voices,
        playing: Vec::with_capacity(MOST_VOICES),
        finished: 0,
    };
    let audio = thread::spawn(move || play(mixer));

    for note in 0..NOTES {
        let mut voice = loop {
            VOICES.collect();
            match VOICES.try_acquire() {
                Ok(voice) => break voice,
                Err(_) => thread::yield_now(), // a game would skip the note
            }
        };
        voice.sample = Some(vec![1.0; 1000].into());
        if note % 2 == 1 {
            voice.gain = 0.5;
        }
        assert!(
            to_mixer.push(voice).is_ok(),
            "the queue has room for every voice"
        );
    }
    audio.join().unwrap()
}

fn main() {
    let Counts {
        callbacks,
        allocations,
        frees,
        ..
    } = run();
    println!("{NOTES} notes played on {MOST_VOICES} voices.");
    println!(
        "In {callbacks} callbacks, the audio thread made {allocations} allocations and {frees} frees."
    );
}
