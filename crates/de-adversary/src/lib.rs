//! Loss and availability processes, lower-bound constructions, and learners for sleeping experts and bandits.

mod losses;
mod parameter;
mod parameters;
mod stream;

pub use losses::{Bernoulli, LossProcess, RandomWalk};
pub use parameter::ParameterError;
pub use parameters::{MAX_EXPERTS, MAX_ROUNDS, Parameters, Value};
pub use stream::{Stream, stream};
