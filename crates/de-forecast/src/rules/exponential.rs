use de_core::elementwise;
use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::{Combiner, ROUNDING};
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{add, exponentiate, fill, greatest_by, mean, sum_by};
use crate::pool::Pool;

/// Multiples of the natural rate. Of copies that have done equally well, the earliest plays.
const RATES: [f64; 6] = [1.0, 4.0, 0.25, 16.0, 64.0, 256.0];
const SHARES: [f64; 4] = [0.0, 1e-4, 1e-2, 1e-1];

pub(crate) type Ewa = Exponential<{ RATES.len() }>;
pub(crate) type FixedShare = Exponential<{ RATES.len() * SHARES.len() }>;

/// Exponential weights that tune themselves: copies on a grid of rates and shares run side by
/// side, and the one that has lost least plays.
///
/// After each lesson a copy pools its share of the weight of those present, and divides it
/// equally (Herbster and Warmuth, 1998). The natural rate is `1 / sqrt(V)`, where `V` sums the
/// mean squared regret of each lesson. opera instead widens its grid by replaying the past, which
/// a state of bounded size cannot do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(
    serialize = "[f64; COPIES]: Serialize",
    deserialize = "[f64; COPIES]: Deserialize<'de>"
))]
pub(crate) struct Exponential<const COPIES: usize> {
    /// Each copy's regret to each expert, as changed by sharing.
    scores: Columns<COPIES>,
    losses: [f64; COPIES],
    squares: f64,
    /// The current lesson's regrets to each expert. All 0 between lessons.
    #[serde(skip)]
    regrets: Columns<1>,
}

impl<const COPIES: usize> Exponential<COPIES> {
    /// The forecast, then that of each copy.
    pub(crate) const NOTES: usize = 1 + COPIES;

    fn rate(&self, copy: usize) -> f64 {
        RATES[copy % RATES.len()] / self.squares.max(f64::MIN_POSITIVE).sqrt()
    }

    #[inline(always)]
    fn leader(&self, simd: impl Simd) -> usize {
        let least = -greatest_by(simd, &self.losses, |loss| -loss);
        self.losses.iter().position(|&loss| loss <= least * (1.0 + ROUNDING)).unwrap_or(0)
    }

    #[inline(always)]
    fn weigh_copy(&mut self, simd: impl Simd, copy: usize, pool: &Pool, weights: &mut [f64]) {
        let (rate, scores) = (self.rate(copy), self.scores.one_of(copy, &pool.team));
        fill(simd, weights, [scores], |[score]| rate * score);
        exponentiate(simd, weights);
    }

    #[inline(always)]
    fn share(&mut self, simd: impl Simd, copy: usize, lesson: &Lesson<'_>, weights: &mut [f64]) {
        let (rate, share) = (self.rate(copy), SHARES[copy / RATES.len()]);
        let scores = self.scores.one_of(copy, lesson.team);
        let (lead, weights) =
            (greatest_by(simd, scores, |score| score), &mut weights[..scores.len()]);
        let ln_kept = (-share).ln_1p();
        fill(simd, weights, [scores], |[score]| rate * (score - lead));
        fill(simd, scores, [weights], |[ln_weight]| ln_weight + ln_kept);
        elementwise::exp(weights);
        elementwise::ln_add_exp(scores, (share * mean(simd, weights)).ln());
        scores.iter_mut().for_each(|score| *score = lead + *score / rate);
    }
}

impl<const COPIES: usize> Default for Exponential<COPIES> {
    fn default() -> Self {
        let (scores, regrets) = Default::default();
        Self { scores, losses: [0.0; COPIES], squares: 0.0, regrets }
    }
}

impl<const COPIES: usize> Combiner for Exponential<COPIES> {
    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        self.weigh_copy(simd, self.leader(simd), pool, weights);
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        notes: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        for copy in 0..COPIES {
            self.weigh_copy(simd, copy, pool, scratch);
            notes[1 + copy] = pool.blend(simd, scratch);
        }
        notes[1 + self.leader(simd)]
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        for example in lesson.examples() {
            let Pool { team, values, .. } = example.pool;
            add(simd, self.regrets.of(team), [example.own_regrets(simd, scratch)], |terms| terms);
            for (copy, scores) in self.scores.of(team).into_iter().enumerate() {
                let own = example.notes[1 + copy];
                self.losses[copy] += example.loss(own);
                add(simd, [scores], [example.regrets(simd, own, values, scratch)], |terms| terms);
            }
        }
        let [regrets] = self.regrets.of(lesson.team);
        self.squares += sum_by(simd, regrets, |regret| regret * regret) / regrets.len() as f64;
        regrets.fill(0.0);
        if self.squares > 0.0 {
            for copy in RATES.len()..COPIES {
                self.share(simd, copy, lesson, scratch);
            }
        }
    }
}
