//! Side-by-side benchmarks: ours and a baseline in one run, on the same input, with the same result.

pub mod cases;
mod harness;
mod schedule;
mod tools;

pub use harness::{Bench, Case, Failure, Row, Run};
pub use schedule::Schedule;
pub use tools::{Build, Program};

/// The README's Rust example is tested from here, since a published crate cannot read that file.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
