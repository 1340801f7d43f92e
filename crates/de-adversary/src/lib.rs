//! Loss and availability processes, lower-bound constructions, and learners for sleeping experts and bandits.

mod losses;
mod parameter;
mod stream;

pub use losses::{Bernoulli, LossProcess, RandomWalk};
pub use parameter::ParameterError;
pub use stream::{Stream, stream};
