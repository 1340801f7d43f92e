use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::Combiner;
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{add, exponentiate, fill, greatest_by, lesser, sum};
use crate::pool::Pool;
use crate::team::Team;

/// Adapt-ML-Prod (Gaillard, Stoltz and van Erven, 2014) and Bernstein online aggregation
/// (Wintenberger, 2017), which differ only in what a regret adds to a score.
///
/// A weight is in proportion to `rate * exp(rate * score)`. An expert's rate is
/// `min(1 / 2B, sqrt(ln K / V))`, where `V` is the sum of the squared regrets to it, `B` the
/// largest single regret to anyone, and `K` the number of experts so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SecondOrder {
    increment: Increment,
    scores_and_squares: Columns<2>,
    largest: f64,
    /// 1 for those who have been counted in `experts`.
    counted: Columns<1>,
    experts: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Increment {
    /// `ln(1 + rate * regret) / rate`
    Prod,
    /// `regret - rate * regret²`
    Bernstein,
}

impl SecondOrder {
    pub(crate) fn new(increment: Increment) -> Self {
        let (scores_and_squares, counted) = Default::default();
        Self { increment, scores_and_squares, largest: 0.0, counted, experts: 0.0 }
    }

    /// The rate for a sum of squares.
    #[inline(always)]
    fn rate(&self) -> impl Fn(f64) -> f64 + use<> {
        // The floor keeps the rate finite until there has been a regret.
        let (cap, ln_experts) = (0.5 / self.largest.max(1e-150), self.experts.max(2.0).ln());
        move |squares| lesser((ln_experts / squares).sqrt(), cap)
    }
}

impl Combiner for SecondOrder {
    #[inline(always)]
    fn meet(&mut self, simd: impl Simd, _: u64, team: &Team) {
        let [counted] = self.counted.of(team);
        self.experts += counted.len() as f64 - sum(simd, counted);
        counted.fill(1.0);
    }

    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        let rate = self.rate();
        let [scores, squares] = self.scores_and_squares.of(&pool.team);
        fill(simd, weights, [scores, squares], |[score, squares]| rate(squares) * score);
        exponentiate(simd, weights);
        // The highest rate is the unit, which keeps a weight's product with any forecast finite.
        let unit = rate(0.0).recip();
        weights.iter_mut().zip(squares).for_each(|(w, squares)| *w *= rate(*squares) * unit);
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        for example in lesson.examples() {
            let regrets = example.own_regrets(simd, scratch);
            self.largest = self.largest.max(greatest_by(simd, regrets, f64::abs));
            let rate = self.rate();
            let [scores, squares] = self.scores_and_squares.of(&example.pool.team);
            add(simd, [squares], [regrets], |[regret]| [regret * regret]);
            let rows = [&*regrets, squares];
            match self.increment {
                Increment::Prod => add(simd, [scores], rows, |[regret, squares]| {
                    let rate = rate(squares);
                    [(rate * regret).ln_1p() / rate]
                }),
                Increment::Bernstein => add(simd, [scores], rows, |[regret, squares]| {
                    [regret - rate(squares) * regret * regret]
                }),
            }
        }
    }
}
