use serde::{Deserialize, Serialize};

use super::Combiner;
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{exponentiate, greatest_by};
use crate::step::Pool;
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
    fn rate(&self) -> impl Fn(f64) -> f64 + use<> {
        // The floor keeps the rate finite until there has been a regret.
        let (cap, ln_experts) = (0.5 / self.largest.max(1e-150), self.experts.max(2.0).ln());
        move |squares| (ln_experts / squares).sqrt().min(cap)
    }
}

impl Combiner for SecondOrder {
    fn meet(&mut self, _: u64, team: Team<'_>) {
        let [counted] = self.counted.of(team);
        counted.iter_mut().for_each(|flag| self.experts += 1.0 - std::mem::replace(flag, 1.0));
    }

    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        let rate = self.rate();
        let [scores, squares] = self.scores_and_squares.of(pool.team);
        for ((weight, score), squares) in weights.iter_mut().zip(scores).zip(squares) {
            let rate = rate(*squares);
            *weight = rate.ln() + rate * *score;
        }
        exponentiate(weights);
    }

    fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        for example in lesson.examples() {
            let regrets = example.own_regrets(scratch);
            self.largest = self.largest.max(greatest_by(regrets, f64::abs));
            let rate = self.rate();
            let [scores, squares] = self.scores_and_squares.of(example.pool.team);
            for ((score, squares), &regret) in scores.iter_mut().zip(squares).zip(&*regrets) {
                *squares += regret * regret;
                let rate = rate(*squares);
                *score += match self.increment {
                    Increment::Prod => (rate * regret).ln_1p() / rate,
                    Increment::Bernstein => regret - rate * regret * regret,
                };
            }
        }
    }
}
