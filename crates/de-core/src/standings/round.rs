//! A round at any rate: play the weights, and add the losses to the scores.

use fearless_simd::prelude::*;

use super::Standings;
use super::weights::{Depth, Upkeep};
use crate::vector::{Lanes, extremes, polynomial, splat, sweep, vectorised, with_short_exp};

/// What a round cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The weighted mean of the losses.
    pub loss: f64,
    /// How far that is above the mix loss, `-ln(weighted mean of exp(-rate * loss)) / rate`.
    pub gap: f64,
    /// The expert's loss that the others were counted from.
    pub(crate) base: f64,
}

impl Standings {
    /// Plays the current weights against one finite loss for each present expert, and adds the
    /// losses to the scores. Call [`weigh`](Self::weigh) next.
    pub fn play(&mut self, losses: &[f64]) -> Outcome {
        self.play_to(Depth::FULL, losses)
    }

    /// The same, with a choice of how far down to compute the weights after a round that is too
    /// wide for multiplying them.
    #[inline]
    pub(crate) fn play_to(&mut self, depth: Depth, losses: &[f64]) -> Outcome {
        assert_eq!(losses.len(), self.experts(), "one loss for each present expert");
        match self.upkeep {
            Upkeep::SoleLeader(slot) => self.play_leader(losses, losses[slot]),
            _ => vectorised!(simd => self.play_mixture(simd, depth, losses)),
        }
    }

    /// Counts the losses from the leader's, so that one pass shows whether it is still alone.
    fn play_leader(&mut self, losses: &[f64], loss: f64) -> Outcome {
        let scores = self.scores.padded_mut();
        let contenders = vectorised!(simd => {
            let mut contenders = splat(simd, 0.0).simd_lt(0.0).to_vector();
            sweep!(simd, losses.len(), |at| {
                at.prefetch(losses, (2 * losses.len()).max(2048));
                let score = at.read(scores, 1.0) + (at.read(losses, loss) - loss);
                at.write(scores, score);
                contenders -= score.simd_le(0.0).to_vector();
            });
            contenders.reduce_sum()
        });
        Outcome {
            loss,
            base: loss,
            gap: if contenders == 1 { 0.0 } else { -self.exponentiate(Depth::FULL) },
        }
    }

    #[inline(always)]
    fn play_mixture<S: Simd>(&mut self, simd: S, depth: Depth, losses: &[f64]) -> Outcome {
        let (least, greatest) = extremes(simd, losses);
        let (rate, middle) = (self.rate.finite(), (greatest - least) / 2.0);
        let (per_weight, ln_scale) = (self.total_weight.recip(), self.ln_scale);
        let (reach, worth) = (rate * middle, self.rate.get().recip());
        // Losses count from the round's least, so that a shift of them all costs no digit. But a
        // loss far below the rest, of an expert without weight, would cost the others theirs.
        let base = if reach < 64.0 { least } else { self.least_that_counts(losses) };
        let (mut paid, mut mixed) = (splat(simd, 0.0), splat(simd, 0.0));
        let multiplied = with_short_exp!(reach, |terms| {
            self.charge(
                simd,
                losses,
                base,
                #[inline(always)]
                |weight, excess| {
                    let updated = weight * polynomial(simd, terms, excess.mul_add(-rate, reach));
                    (paid, mixed) = (weight.mul_add(excess, paid), mixed + updated);
                    Some(updated)
                },
            );
        });
        let mix = if multiplied.is_some() {
            (self.total_weight, self.ln_scale) = (mixed.reduce_sum(), ln_scale - reach);
            self.upkeep = self.upkeep.after_round(2.0 * middle, self.total_weight);
            let mix = middle - (self.total_weight * per_weight).ln() * worth;
            // Only rounding can take it out of these limits.
            let mix = mix.max(0.0).min(paid.reduce_sum() * per_weight);
            self.par.score += mix;
            mix
        } else {
            self.charge(
                simd,
                losses,
                base,
                #[inline(always)]
                |weight, excess| {
                    paid = weight.mul_add(excess, paid);
                    None
                },
            );
            // An expert whose weight has underflowed may now matter, so ask the scores.
            let lead = self.exponentiate(depth);
            let ln_gain = self.ln_scale - ln_scale + (self.total_weight * per_weight).ln();
            self.par.score -= ln_gain * worth;
            lead - ln_gain * worth
        };
        let mean = paid.reduce_sum() * per_weight;
        Outcome { loss: base + mean, base, gap: (mean - mix).max(0.0) }
    }

    /// The least loss of an expert that has at least half of an equal share of the weight.
    fn least_that_counts(&self, losses: &[f64]) -> f64 {
        let half_share = 0.5 * self.total_weight / self.experts() as f64;
        let heavy = losses.iter().zip(&*self.weights).filter(|&(_, &weight)| weight > half_share);
        heavy.map(|(&loss, _)| loss).fold(f64::INFINITY, f64::min)
    }

    /// Adds each loss's excess over `base` to its score. `update` sees the weights and the
    /// excesses, and may give new weights.
    #[inline(always)]
    fn charge<S: Simd>(
        &mut self,
        simd: S,
        losses: &[f64],
        base: f64,
        mut update: impl FnMut(Lanes<S>, Lanes<S>) -> Option<Lanes<S>>,
    ) {
        let (scores, weights) = (self.scores.padded_mut(), self.weights.padded_mut());
        sweep!(simd, losses.len(), |at| {
            at.prefetch(losses, (2 * losses.len()).max(2048));
            let excess = at.read(losses, base) - base;
            if let Some(updated) = update(at.read(weights, 0.0), excess) {
                at.write(weights, updated);
            }
            at.write(scores, at.read(scores, 0.0) + excess);
        });
    }
}
