use serde::{Deserialize, Serialize};

use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{lesser, mean};
use crate::step::Pool;

/// What a lesson leaves of those before it: a memory of ten.
pub(super) const KEPT: f64 = 0.9;
/// A newcomer is taken to have this many rows behind it,
const PRIOR_ROWS: f64 = 10.0;
/// in which it lost this multiple of what the pool did.
const PRIOR_RATIO: f64 = 1.2;
/// A forecast this many spreads from the median has its weight halved.
const OUTLYING: f64 = 3.0;

/// Weights by recent skill: the eighth power of the pool's mean loss over the expert's, on the
/// expert's own rows. Unlike a regret, that ratio means the same after few rows as after many.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Skill {
    own_and_pooled: Columns<2>,
    pooled: f64,
    rows: f64,
}

impl Skill {
    /// `spread` is the mean distance of the forecasts from their median.
    #[inline(always)]
    pub(super) fn weigh(&mut self, pool: Pool<'_>, median: f64, spread: f64, weights: &mut [f64]) {
        // The floors stand in for 0, where they make a ratio 1 and a distance 0.
        let prior = (PRIOR_ROWS * self.pooled / self.rows.max(1.0)).max(1e-300);
        let closeness = (OUTLYING * spread).max(1e-300).recip();
        let [own, pooled] = self.own_and_pooled.of(pool.team);
        for (((weight, value), own), pooled) in
            weights.iter_mut().zip(pool.values).zip(own).zip(pooled)
        {
            // The ceiling keeps the power, times any forecast, finite.
            let ratio = lesser((*pooled + prior) / (*own + PRIOR_RATIO * prior), 1e15);
            let (square, distance) = (ratio * ratio, (value - median) * closeness);
            *weight = (square * square) * (square * square) / (1.0 + distance * distance);
        }
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        (self.pooled, self.rows) = (KEPT * self.pooled, KEPT * self.rows);
        for column in self.own_and_pooled.of(lesson.team) {
            column.iter_mut().for_each(|sum| *sum *= KEPT);
        }
        for example in lesson.examples() {
            let losses = example.losses(scratch);
            let typical = mean(losses);
            let [own, pooled] = self.own_and_pooled.of(example.pool.team);
            own.iter_mut().zip(losses).for_each(|(own, loss)| *own += *loss);
            pooled.iter_mut().for_each(|pooled| *pooled += typical);
            (self.pooled, self.rows) = (self.pooled + typical, self.rows + 1.0);
        }
    }
}
