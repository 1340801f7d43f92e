//! The rules. Each is a [`Combiner`], a variant of [`AnyCombiner`] and an entry in `rule.rs`.

mod auto;
mod average;
mod exponential;
mod hedged;
mod lean;
mod mlpol;
mod second_order;
mod skill;

pub(crate) use auto::Auto;
pub(crate) use average::{Mean, Median};
pub(crate) use exponential::{Ewa, FixedShare};
pub(crate) use hedged::Hedged;
pub(crate) use mlpol::MlPol;
pub(crate) use second_order::{Increment, SecondOrder};
use serde::{Deserialize, Serialize};

use crate::lesson::Lesson;
use crate::passes::widened;
use crate::step::Pool;
use crate::team::Team;

/// A rule and what it has learned.
pub(crate) trait Combiner {
    /// Sees who is present at a step, before any of its rows is forecast.
    fn meet(&mut self, _step: u64, _team: Team<'_>) {}

    /// Writes weights in proportion to those of the forecast. All zero means all equal.
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]);

    /// The combined forecast. `notes` come back with the outcome, the first of them overwritten
    /// by the forecast. `scratch` has room for the pool.
    #[inline(always)]
    fn forecast(&mut self, pool: Pool<'_>, _notes: &mut [f64], scratch: &mut [f64]) -> f64 {
        widened!({
            self.weigh(pool, scratch);
            pool.blend(scratch)
        })
    }

    /// `scratch` has room for all experts.
    fn learn(&mut self, _lesson: Lesson<'_>, _scratch: &mut [f64]) {}
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum AnyCombiner {
    Auto(Box<Auto>),
    Mean(Mean),
    Median(Median),
    Hedged(Box<Hedged>),
    Ewa(Box<Ewa>),
    FixedShare(Box<FixedShare>),
    MlPol(MlPol),
    SecondOrder(SecondOrder),
}

impl AnyCombiner {
    pub(crate) fn get(&mut self) -> &mut dyn Combiner {
        match self {
            Self::Auto(rule) => &mut **rule,
            Self::Mean(rule) => rule,
            Self::Median(rule) => rule,
            Self::Hedged(rule) => &mut **rule,
            Self::Ewa(rule) => &mut **rule,
            Self::FixedShare(rule) => &mut **rule,
            Self::MlPol(rule) => rule,
            Self::SecondOrder(rule) => rule,
        }
    }
}

/// A difference below this share of the numbers compared is put down to rounding. Where a rule
/// jumps at a tie, it must jump the same way in any units.
const ROUNDING: f64 = 1e-8;
