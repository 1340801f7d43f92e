use serde::{Deserialize, Serialize};

use super::{Combiner, ROUNDING};
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{greater, greatest_by};
use crate::step::Pool;
use crate::team::Team;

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
    pub(super) fn weigh_from(&mut self, head_start: f64, team: Team<'_>, weights: &mut [f64]) {
        let bound = self.largest.max(head_start);
        let (floor, noise) = ((bound * bound).max(f64::MIN_POSITIVE), ROUNDING * bound);
        let [regrets, squares] = self.regrets_and_squares.of(team);
        for ((weight, regret), squares) in weights.iter_mut().zip(regrets).zip(squares) {
            let regret = *regret + head_start;
            // The factor keeps a weight near 1, and so its product with any forecast finite.
            *weight = if regret > noise { regret * bound } else { 0.0 } / (*squares + floor);
        }
    }

    /// Takes in one row's regrets, and the largest of their sizes.
    #[inline(always)]
    pub(super) fn add(&mut self, team: Team<'_>, new: impl Iterator<Item = f64>, largest: f64) {
        let [regrets, squares] = self.regrets_and_squares.of(team);
        for ((regret, squares), new) in regrets.iter_mut().zip(squares).zip(new) {
            *regret += new;
            *squares += new * new;
        }
        self.largest = greater(self.largest, largest);
    }
}

impl Combiner for MlPol {
    #[inline(always)]
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        self.weigh_from(0.0, pool.team, weights);
    }

    #[inline(always)]
    fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        for example in lesson.examples() {
            let Pool { team, values, least, greatest } = example.pool;
            if !lesson.gradient {
                let regrets = example.own_regrets(scratch);
                self.add(team, regrets.iter().copied(), greatest_by(regrets, f64::abs));
                continue;
            }
            // Along a tangent the regret is largest at an end of the row.
            let regret = example.tangent(example.notes[0]);
            let largest = greater(regret(least).abs(), regret(greatest).abs());
            self.add(team, values.iter().map(|&value| regret(value)), largest);
        }
    }
}
