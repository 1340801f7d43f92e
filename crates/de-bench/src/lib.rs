//! Reproducible Monte Carlo experiments on dying and sleeping experts.
//!
//! An [`Experiment`] is data: learners, adversaries, swept parameters and a number of trials. Its
//! [`Plan`] has checked every name and value, and plays the trials on rayon's threads. Each trial
//! draws from a stream of its own, so threads, [`Shard`]s and resuming change no digit of the
//! [`Results`].

mod catalogue;
mod error;
mod experiment;
mod figure;
mod journal;
mod key;
mod overview;
mod plan;
mod protocol;
mod protocols;
mod results;
mod seat;
mod shard;
mod summary;

pub use catalogue::{CATALOGUE, Claim, Effort, Evidence, Exhibit};
pub use error::{AnyError, ExperimentError, Problem, RunError};
pub use experiment::{Entry, Experiment};
pub use figure::{Axis, Figure, Panel, Point, Role, Series};
pub use key::Key;
pub use plan::{MAX_CELLS, MAX_LEARNERS, MAX_REGRETS, Plan};
pub use protocol::{Contest, Protocol, Score, Terms, Trial};
pub use protocols::{Briefing, FullInformation};
pub use results::{Results, Row};
pub use seat::Seat;
pub use shard::{Shard, Sitting, merge};
pub use summary::Summary;
