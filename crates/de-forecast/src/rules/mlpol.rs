use serde::{Deserialize, Serialize};

use super::{Combiner, ROUNDING};
use crate::Expert;
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{greater, greatest_by, widened};
use crate::step::Pool;

/// ML-Poly (Gaillard, Stoltz and van Erven, 2014), with the rates that opera gives it.
///
/// A weight is in proportion to `max(R, 0) / (V + B²)`, where `R` is the summed regret to the
/// expert, `V` the sum of its squares, and `B` the largest single regret to anyone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MlPol {
    regrets_and_squares: Columns<2>,
    largest: f64,
}

impl MlPol {
    /// The weights, had everyone begun with a regret of `head_start`.
    #[inline(always)]
    pub(super) fn weigh_from(&mut self, head_start: f64, experts: &[Expert], weights: &mut [f64]) {
        let bound = self.largest.max(head_start);
        let (floor, noise) = ((bound * bound).max(f64::MIN_POSITIVE), ROUNDING * bound);
        let [regrets, squares] = self.regrets_and_squares.of(experts);
        for ((weight, regret), squares) in weights.iter_mut().zip(regrets).zip(squares) {
            let regret = *regret + head_start;
            // The factor keeps a weight near 1, and so its product with any forecast finite.
            *weight = if regret > noise { regret * bound } else { 0.0 } / (*squares + floor);
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, experts: &[Expert], new: &[f64]) {
        let [regrets, squares] = self.regrets_and_squares.of(experts);
        for ((regret, squares), new) in regrets.iter_mut().zip(squares).zip(new) {
            *regret += new;
            *squares += new * new;
        }
        self.largest = greater(self.largest, greatest_by(new, f64::abs));
    }
}

impl Combiner for MlPol {
    #[inline(always)]
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        self.weigh_from(0.0, pool.experts, weights);
    }

    fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        widened!(for example in lesson.examples() {
            self.add(example.pool.experts, example.own_regrets(scratch));
        });
    }
}
