use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{add, fill, greater, lesser, mean};
use crate::pool::Pool;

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
    /// The weight for a forecast and its expert's two sums. `spread` is the mean distance of the
    /// forecasts from their median.
    #[inline(always)]
    fn weight(&self, median: f64, spread: f64) -> impl Fn([f64; 3]) -> f64 + use<> {
        // The floors stand in for 0, where they make a ratio 1 and a distance 0.
        let prior = greater(PRIOR_ROWS * self.pooled / greater(self.rows, 1.0), 1e-300);
        let closeness = greater(OUTLYING * spread, 1e-300).recip();
        move |[value, own, pooled]| {
            // The ceiling keeps the power, times any forecast, finite.
            let ratio = lesser((pooled + prior) / (own + PRIOR_RATIO * prior), 1e15);
            let (square, distance) = (ratio * ratio, (value - median) * closeness);
            (square * square) * (square * square) / (1.0 + distance * distance)
        }
    }

    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        median: f64,
        spread: f64,
        weights: &mut [f64],
    ) {
        let weight = self.weight(median, spread);
        let [own, pooled] = self.own_and_pooled.of(&pool.team);
        fill(simd, weights, [&pool.values, own, pooled], weight);
    }

    #[inline(always)]
    pub(super) fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        median: f64,
        spread: f64,
    ) -> f64 {
        let weight = self.weight(median, spread);
        let [own, pooled] = self.own_and_pooled.of(&pool.team);
        pool.blend_by(simd, [&pool.values, own, pooled], weight)
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        (self.pooled, self.rows) = (KEPT * self.pooled, KEPT * self.rows);
        for column in self.own_and_pooled.of(lesson.team) {
            column.iter_mut().for_each(|sum| *sum *= KEPT);
        }
        for example in lesson.examples() {
            let losses = example.losses(simd, scratch);
            let typical = mean(simd, losses);
            let sums = self.own_and_pooled.of(&example.pool.team);
            add(simd, sums, [losses], |[loss]| [loss, typical]);
            (self.pooled, self.rows) = (self.pooled + typical, self.rows + 1.0);
        }
    }
}
