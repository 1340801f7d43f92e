//! Slow learners that follow the paper to the letter, for figures and comparisons.

mod explicit;
mod printed;

pub use explicit::ExplicitHedge;
pub use printed::PrintedHpk;
