//! A parser whose syntax trees are made of pooled nodes. Dropping the root releases the whole tree.
//!
//! `cargo run --release --example tree`
//!
//! In a project of your own, it needs only `pool-core`.

pub(crate) mod node;
mod parser;

use std::error::Error;

use pool_core::registry;

pub(crate) const FORMULAS: [&str; 4] = [
    "(+ 1 2)",
    "(* (+ 1 2 3) (max 4 (min 9 7) 5) 0.5)",
    "(max (+ (* 2 3) (* 4 5)) (min 100 (* 3 (+ 4 (* 2 (+ 1 1))))) -1)",
    "42",
];

pub(crate) fn evaluate(formula: &str) -> Result<f64, Box<dyn Error>> {
    Ok(parser::parse(formula)?.evaluate()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    for formula in FORMULAS {
        println!("{formula} = {}", evaluate(formula)?);
    }
    for formula in FORMULAS.iter().cycle().take(200_000) {
        evaluate(formula)?;
    }
    println!("\n{}", registry::report());
    Ok(())
}
