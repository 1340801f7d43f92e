//! The protocols that an experiment can name.

mod full_information;
mod sleeping;

use de_adversary::{MAX_EXPERTS, ParameterError};

pub use full_information::{Briefing, FullInformation};
pub use sleeping::Sleeping;

use crate::{ExperimentError, Protocol, Seat};

type Make = fn() -> Box<dyn Protocol>;

/// Each protocol under its name. The first is the default.
pub(crate) const PROTOCOLS: &[(&str, Make)] = &[
    ("full-information", || Box::new(FullInformation::default())),
    ("sleeping", || Box::new(Sleeping::default())),
];

/// Every learner of a game keeps several numbers for each expert.
fn check_room(adversary: &Seat, experts: usize, learners: usize) -> Result<(), ExperimentError> {
    let most = MAX_EXPERTS / learners.max(1);
    let rule = format_args!("at most {most} with {learners} learners");
    adversary.read(|_| ParameterError::unless(experts <= most, "experts", experts, rule))
}
