//! A headless shooter on the frame loop. Once it is under way, a frame allocates nothing.
//!
//! `cargo run --release --example bullets -- --frames 3000 --characters 200`
//!
//! Start reading at `game/objects.rs`, the pooled types. In a project of your own, it needs `pool-core` with the feature
//! `modules`, `fastrand` and `glam`.

pub(crate) mod game;

pub(crate) mod options;

use std::error::Error;
use std::process::ExitCode;

use pool_core::registry;

use game::Score;
use options::{Command, Options, USAGE};

fn main() -> ExitCode {
    let arguments = std::env::args_os().skip(1);
    match Command::parse(arguments.map(|argument| argument.to_string_lossy().into_owned())) {
        Ok(Command::Help) => println!("{USAGE}"),
        Ok(Command::Play(options)) => {
            if let Err(error) = play(options) {
                eprintln!("error: {error}");
                return ExitCode::FAILURE;
            }
        }
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn play(Options { frames, characters }: Options) -> Result<(), Box<dyn Error>> {
    let mut modules = game::load(&game::level::WAVES, characters)?;
    for _ in 0..frames {
        game::run_frame(&mut modules);
    }
    let Score { hits, kills } = *modules.get::<Score>();
    println!("{frames} frames, {characters} characters: {hits} hits and {kills} kills.\n");
    println!("{}", registry::report());
    modules.shutdown();
    Ok(())
}
