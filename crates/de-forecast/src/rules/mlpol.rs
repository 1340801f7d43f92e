use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::{Combiner, ROUNDING};
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{add, fill, greater, greatest_by, raise};
use crate::pool::Pool;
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
    /// The weight for a regret and its squares, had everyone begun with a regret of `head_start`.
    #[inline(always)]
    fn weight(&self, head_start: f64) -> impl Fn(f64, f64) -> f64 + use<> {
        let bound = greater(self.largest, head_start);
        let (floor, noise) = (greater(bound * bound, f64::MIN_POSITIVE), ROUNDING * bound);
        move |regret, squares| {
            let regret = regret + head_start;
            // The factor keeps a weight near 1, and so its product with any forecast finite.
            (if regret > noise { regret * bound } else { 0.0 }) / (squares + floor)
        }
    }

    #[inline(always)]
    pub(super) fn weigh_from(
        &mut self,
        simd: impl Simd,
        head_start: f64,
        team: &Team,
        weights: &mut [f64],
    ) {
        let weight = self.weight(head_start);
        let [regrets, squares] = self.regrets_and_squares.of(team);
        fill(simd, weights, [regrets, squares], |[regret, squares]| weight(regret, squares));
    }

    /// The mean of the team's values under those weights, within the pool's range.
    #[inline(always)]
    pub(super) fn blend(
        &mut self,
        simd: impl Simd,
        head_start: f64,
        team: &Team,
        values: &[f64],
        pool: &Pool,
    ) -> f64 {
        let weight = self.weight(head_start);
        let [regrets, squares] = self.regrets_and_squares.of(team);
        pool.blend_by(simd, [values, regrets, squares], |[_, regret, squares]| {
            weight(regret, squares)
        })
    }

    /// Takes in one row's regrets, which `regret` makes of the values.
    #[inline(always)]
    fn add(&mut self, simd: impl Simd, team: &Team, values: &[f64], regret: impl Fn(f64) -> f64) {
        add(simd, self.regrets_and_squares.of(team), [values], |[value]| {
            let regret = regret(value);
            [regret, regret * regret]
        });
    }

    /// The same, for regrets that are given.
    #[inline(always)]
    pub(super) fn add_regrets(&mut self, simd: impl Simd, team: &Team, regrets: &[f64]) {
        self.add(simd, team, regrets, |regret| regret);
        raise(&mut self.largest, greatest_by(simd, regrets, f64::abs));
    }
}

impl Combiner for MlPol {
    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        self.weigh_from(simd, 0.0, &pool.team, weights);
    }

    #[inline(always)]
    fn forecast(&mut self, simd: impl Simd, pool: &Pool, _: &mut [f64], _: &mut [f64]) -> f64 {
        self.blend(simd, 0.0, &pool.team, &pool.values, pool)
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        for example in lesson.examples() {
            let Pool { ref team, ref values, least, greatest } = *example.pool;
            if !lesson.gradient {
                self.add_regrets(simd, team, example.own_regrets(simd, scratch));
                continue;
            }
            // Along a tangent the regret is largest at an end of the row.
            let regret = example.tangent(example.notes[0]);
            raise(&mut self.largest, greater(regret(least).abs(), regret(greatest).abs()));
            self.add(simd, team, values, regret);
        }
    }
}
