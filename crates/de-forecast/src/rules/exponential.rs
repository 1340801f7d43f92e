use serde::{Deserialize, Serialize};

use super::{Combiner, ROUNDING};
use crate::columns::Columns;
use crate::lesson::Lesson;
use crate::passes::{dot, exponentiate, greatest_by, mean};
use crate::step::Pool;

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

    fn leader(&self) -> usize {
        let least = -greatest_by(&self.losses, |loss| -loss);
        self.losses.iter().position(|&loss| loss <= least * (1.0 + ROUNDING)).unwrap_or(0)
    }

    fn weigh_copy(&mut self, copy: usize, pool: Pool<'_>, weights: &mut [f64]) {
        let (rate, scores) = (self.rate(copy), self.scores.of(pool.team));
        weights.iter_mut().zip(&*scores[copy]).for_each(|(weight, score)| *weight = rate * score);
        exponentiate(weights);
    }

    fn share(&mut self, copy: usize, lesson: Lesson<'_>, weights: &mut [f64]) {
        let (rate, share) = (self.rate(copy), SHARES[copy / RATES.len()]);
        let scores = &mut *self.scores.of(lesson.team)[copy];
        let (lead, weights) = (greatest_by(scores, |score| score), &mut weights[..scores.len()]);
        weights
            .iter_mut()
            .zip(&*scores)
            .for_each(|(weight, s)| *weight = (rate * (s - lead)).exp());
        let dividend = share * mean(weights);
        for (score, weight) in scores.iter_mut().zip(weights) {
            *score = lead + ((1.0 - share) * *weight + dividend).ln() / rate;
        }
    }
}

impl<const COPIES: usize> Default for Exponential<COPIES> {
    fn default() -> Self {
        let (scores, regrets) = Default::default();
        Self { scores, losses: [0.0; COPIES], squares: 0.0, regrets }
    }
}

impl<const COPIES: usize> Combiner for Exponential<COPIES> {
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        self.weigh_copy(self.leader(), pool, weights);
    }

    fn forecast(&mut self, pool: Pool<'_>, notes: &mut [f64], scratch: &mut [f64]) -> f64 {
        for copy in 0..COPIES {
            self.weigh_copy(copy, pool, scratch);
            notes[1 + copy] = pool.blend(scratch);
        }
        notes[1 + self.leader()]
    }

    fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        let add = |sums: &mut [f64], terms: &[f64]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        };
        for example in lesson.examples() {
            let Pool { team, values, .. } = example.pool;
            add(self.regrets.of(team)[0], example.own_regrets(scratch));
            for (copy, scores) in self.scores.of(team).into_iter().enumerate() {
                let own = example.notes[1 + copy];
                self.losses[copy] += example.loss(own);
                add(scores, example.regrets(own, values, scratch));
            }
        }
        let [regrets] = self.regrets.of(lesson.team);
        self.squares += dot(regrets, regrets) / regrets.len() as f64;
        regrets.fill(0.0);
        if self.squares > 0.0 {
            (RATES.len()..COPIES).for_each(|copy| self.share(copy, lesson, scratch));
        }
    }
}
