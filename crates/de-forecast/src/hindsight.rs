//! The best that could have been done, had the outcomes been known.

use de_core::Availabilities;
use fearless_simd::Simd;

use crate::passes::{exponentiate, normalise, sum, widened};
use crate::pool::{Intake, Pool};
use crate::{BestOrdering, Error, Issued, Loss};

/// Keeps every scored row, to find the best ordering and the best fixed mix.
#[derive(Clone, Debug)]
pub struct Hindsight {
    loss: Loss,
    /// Each with its outcome.
    rows: Vec<(Pool, f64)>,
    intake: Intake,
    experts: usize,
}

/// Fixed weights, renormalised in each row over those present.
#[derive(Clone, Debug, PartialEq)]
pub struct BestMix {
    /// By expert.
    pub weights: Vec<f64>,
    /// Their total loss.
    pub loss: f64,
}

impl Hindsight {
    /// An empty record.
    pub fn new(loss: Loss) -> Self {
        Self { loss, rows: Vec::new(), intake: Intake::default(), experts: 0 }
    }

    /// Keeps a row right after its outcome was first observed. A row without a forecast or an
    /// outcome is passed over.
    pub fn record(&mut self, issued: Issued<'_>) -> Result<(), Error> {
        let last = issued.row.experts.iter().max();
        let (Some(outcome), Some(last)) = (issued.outcome, last) else { return Ok(()) };
        self.experts = self.experts.max(last + 1);
        let mut pool = Pool::default();
        self.intake.fill(&mut pool, (self.rows(), &issued.row), self.experts, self.loss)?;
        self.rows.push((pool, outcome));
        Ok(())
    }

    /// How many rows it holds.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The ranking whose first present expert loses least in total. It is exact for few experts.
    pub fn best_ordering(&self) -> BestOrdering {
        let (mut availabilities, mut losses) = (Availabilities::new(), Vec::new());
        for (pool, outcome) in self.examples() {
            losses.clear();
            losses.extend(pool.values.iter().map(|&value| self.loss.of(value, outcome)));
            availabilities.add(&pool.team, &losses);
        }
        availabilities.best_ordering()
    }

    /// The best fixed weights that a numerical search finds. If nobody is ever absent the problem
    /// is convex, and they are the best of all; otherwise better ones may exist.
    pub fn best_mix(&self) -> BestMix {
        // Adam on the logarithms of the weights, with a step that shrinks from 0.5 to 0.0002 so
        // that it also settles on the kinks of the absolute and pinball losses.
        const ITERATIONS: i32 = 800;
        let mut logarithms = vec![0.0; self.experts];
        let (mut drifts, mut scatters) = (logarithms.clone(), logarithms.clone());
        let mut best = BestMix { weights: Vec::new(), loss: f64::INFINITY };
        for iteration in 0..ITERATIONS {
            let mut weights = logarithms.clone();
            widened!(simd => exponentiate(simd, &mut weights));
            normalise(&mut weights);
            let (loss, slopes) = widened!(simd => self.assess(simd, &weights));
            if loss < best.loss {
                best = BestMix { weights, loss };
            }
            let step = 0.5 * 0.99f64.powi(iteration);
            for (expert, slope) in slopes.into_iter().enumerate() {
                drifts[expert] = 0.9 * drifts[expert] + 0.1 * slope;
                scatters[expert] = (0.975 * scatters[expert]).hypot(0.222 * slope);
                logarithms[expert] -=
                    step * drifts[expert] / scatters[expert].max(f64::MIN_POSITIVE);
            }
        }
        best
    }

    fn examples(&self) -> impl Iterator<Item = (&Pool, f64)> {
        let rows = self.rows.iter().map(|(pool, outcome)| (pool, *outcome));
        rows.filter(|(pool, _)| !pool.values.is_empty())
    }

    /// The total loss, and its slope in the logarithm of each weight.
    #[inline(always)]
    fn assess(&self, simd: impl Simd, weights: &[f64]) -> (f64, Vec<f64>) {
        let (mut loss, mut slopes, mut present) = (0.0, vec![0.0; weights.len()], Vec::new());
        for (pool, outcome) in self.examples() {
            present.clear();
            present.extend(pool.team.iter().map(|&expert| weights[expert]));
            let (forecast, total) = (pool.blend(simd, &present), sum(simd, &present));
            loss += self.loss.of(forecast, outcome);
            let slope = self.loss.slope(forecast, outcome) / total;
            for ((&expert, value), weight) in pool.team.iter().zip(&pool.values).zip(&present) {
                slopes[expert] += slope * weight * (value - forecast);
            }
        }
        (loss, slopes)
    }
}
