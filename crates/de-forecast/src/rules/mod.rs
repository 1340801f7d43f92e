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
use fearless_simd::Simd;
pub(crate) use hedged::Hedged;
pub(crate) use mlpol::MlPol;
pub(crate) use second_order::{Increment, SecondOrder};
use serde::{Deserialize, Serialize};

use crate::lesson::Lesson;
use crate::pool::Pool;
use crate::team::Team;

/// A rule and what it has learned. What is inlined into a step runs with the widest vectors.
pub(crate) trait Combiner {
    /// Sees who is present at a step, before any of its rows is forecast.
    #[inline(always)]
    fn meet(&mut self, _: impl Simd, _step: u64, _team: &Team) {}

    /// Writes weights in proportion to those of the forecast. All zero means all equal.
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]);

    /// The combined forecast. `notes` come back with the outcome, the first of them overwritten
    /// by the forecast. `scratch` has room for the pool.
    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        _notes: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        self.weigh(simd, pool, scratch);
        pool.blend(simd, scratch)
    }

    /// `scratch` has room for all experts.
    #[inline(always)]
    fn learn(&mut self, _: impl Simd, _lesson: &Lesson<'_>, _scratch: &mut [f64]) {}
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

/// Evaluates the body for whichever rule it is. A `dyn` call would end the inlining, and with it
/// the widest vectors. The less used rules stay apart, or one huge function takes minutes to compile.
macro_rules! for_any {
    ($simd:expr, $any:expr, $rule:ident => $body:expr) => {
        for_any!($simd, $any, $rule => $body; Mean MlPol Auto; Median Hedged Ewa FixedShare SecondOrder)
    };
    ($simd:expr, $any:expr, $rule:ident => $body:expr; $($inlined:ident)*; $($apart:ident)*) => {
        match $any {
            $(AnyCombiner::$inlined($rule) => $body,)*
            $(AnyCombiner::$apart($rule) => apart($simd, #[inline(always)] || $body),)*
        }
    };
}

/// Runs the body in a function of its own, with the same vectors.
#[inline(never)]
fn apart<T>(simd: impl Simd, body: impl FnOnce() -> T) -> T {
    simd.vectorize(body)
}

impl Combiner for AnyCombiner {
    #[inline(always)]
    fn meet(&mut self, simd: impl Simd, step: u64, team: &Team) {
        for_any!(simd, self, rule => rule.meet(simd, step, team));
    }

    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        for_any!(simd, self, rule => rule.weigh(simd, pool, weights));
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        notes: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        for_any!(simd, self, rule => rule.forecast(simd, pool, notes, scratch))
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        for_any!(simd, self, rule => rule.learn(simd, lesson, scratch));
    }
}

/// A difference below this share of the numbers compared is put down to rounding. Where a rule
/// jumps at a tie, it must jump the same way in any units.
const ROUNDING: f64 = 1e-8;
