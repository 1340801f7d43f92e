//! The learners, and the list from which experiment files and the tests know them.

mod bsfpl;
mod dying_bandit;
#[cfg(test)]
mod estimates;
mod ewsa;
mod fpl;
mod kleinberg;
mod lattice;
mod leader;
mod noise;
mod sampling;
mod sleeping_cat;
mod sleeping_cat_bandit;
mod sleeping_exp3;
mod uniform;
mod weighted_fpl;

use de_core::Rate;

pub use self::bsfpl::{Bsfpl, BsfplTuning};
pub use self::dying_bandit::DyingBandit;
pub use self::ewsa::Ewsa;
pub use self::fpl::Fpl;
pub use self::kleinberg::Kleinberg;
pub use self::sleeping_cat::SleepingCat;
pub use self::sleeping_cat_bandit::SleepingCatBandit;
pub use self::sleeping_exp3::{Model, SleepingExp3};
pub use self::uniform::Uniform;
pub use self::weighted_fpl::WeightedFpl;
use super::{Player, Shape};
use crate::{ParameterError, Parameters, Stream};

type Built = Result<Player, ParameterError>;

/// Makes a learner for one game. Parameters that are not set take the values of its theory.
pub type Recipe = fn(&Setting<'_>, &Parameters, Stream) -> Built;

/// Every partial-feedback learner, under its name.
pub const LEARNERS: &[(&str, Recipe)] = &[
    ("fpl", fpl::read),
    ("fpl-known", weighted_fpl::read_known),
    ("fpl-estimated", weighted_fpl::read_estimated),
    ("sleeping-cat", sleeping_cat::read),
    ("sleeping-cat-bandit", sleeping_cat_bandit::read),
    ("sleeping-exp3", sleeping_exp3::read_independent),
    ("sleeping-exp3-joint", sleeping_exp3::read_joint),
    ("dying-bandit", dying_bandit::read),
    ("exp3", dying_bandit::read_exp3),
    ("ewsa", ewsa::read),
    ("bsfpl", bsfpl::read),
    ("kleinberg", kleinberg::read),
    ("uniform", uniform::read),
];

/// What a learner may know before a game.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The size of the problem.
    pub shape: Shape,
    /// The length of the game.
    pub rounds: u64,
    /// Each component's probability of being awake. Only `fpl-known` asks, and it can be costly to
    /// find.
    pub awake_chances: &'a dyn Fn() -> Vec<f64>,
}

impl Setting<'_> {
    /// The number of experts, for a learner that has no combinatorial form.
    fn singles(&self) -> Result<usize, ParameterError> {
        let size = self.shape.largest_action;
        let rule = "1, as this learner plays single experts, not sets or paths";
        ParameterError::unless(size == 1, "size", size, rule).map(|()| self.shape.components)
    }
}

fn read_rate(parameters: &Parameters, theory: Rate) -> Result<Rate, ParameterError> {
    Ok(parameters.rate()?.unwrap_or(theory))
}

/// The rate as a factor whose product with a total is never NaN or infinite.
fn finite(rate: Rate) -> f64 {
    rate.get().min(1e100)
}
