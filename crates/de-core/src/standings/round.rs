//! A round at any rate: weigh, play, add the losses to the scores.

use fearless_simd::prelude::*;

use super::Standings;
use crate::Rate;
use crate::vector::{
    Column, Lanes, economised_exp, exp, extremes, horner, settle, sweep, vectorised,
};

/// What a round cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The weighted mean of the losses.
    pub loss: f64,
    /// How far that is above the mix loss, `-ln(weighted mean of exp(-rate * loss)) / rate`.
    pub gap: f64,
    /// The least loss of an expert.
    pub least: f64,
}

impl Standings {
    /// Computes the weights afresh from the scores, at this rate.
    pub fn weigh(&mut self, rate: Rate) {
        if let Some(replay) = &mut self.replay {
            replay.retune(&mut self.ln_masses, self.rate, rate);
        }
        self.rate = rate;
        vectorised!(simd => self.exponentiate(simd));
    }

    /// Plays the current weights against one finite loss for each present expert, and adds the
    /// losses to the scores. Call [`weigh`](Self::weigh) next.
    pub fn play(&mut self, losses: &[f64]) -> Outcome {
        assert_eq!(losses.len(), self.experts(), "one loss for each present expert");
        vectorised!(simd => self.play_with(simd, losses))
    }

    /// Adds the losses of a round that other standings played. Par keeps its distance to the lead.
    pub(crate) fn follow(&mut self, losses: &[f64], least: f64) {
        let distance = self.par.score - self.lead;
        vectorised!(simd => self.charge(simd, losses, least, 0.0, &[0.0]));
        self.par.score = self.lead + distance;
    }

    #[inline(always)]
    fn play_with<S: Simd>(&mut self, simd: S, losses: &[f64]) -> Outcome {
        const NARROW: [f64; 7] = economised_exp(1.0, 0.04);
        const MEDIUM: [f64; 10] = economised_exp(1.0, 0.25);
        const WIDE: [f64; 15] = economised_exp(1.0, 1.0);

        // Losses count from the round's least, so that a shift of them all costs no digit.
        let (least, greatest) = extremes(simd, losses);
        let (rate, middle) = (self.rate.finite(), (greatest - least) / 2.0);
        let (total, ln_scale, old_lead) = (self.total_weight, self.ln_scale, self.lead);
        let reach = rate * middle;
        let (paid, mixed) = match reach {
            ..=0.04 => self.charge(simd, losses, least, reach, &NARROW),
            ..=0.25 => self.charge(simd, losses, least, reach, &MEDIUM),
            ..=1.0 => self.charge(simd, losses, least, reach, &WIDE),
            _ => self.charge(simd, losses, least, 0.0, &[0.0]),
        };
        let mix = if reach <= 1.0 {
            middle - (mixed / total).ln() / rate
        } else if self.rate == Rate::INFINITE {
            self.lead
        } else {
            // An expert whose weight has underflowed may now matter, so ask the scores.
            self.exponentiate(simd);
            self.lead - (self.ln_scale - ln_scale + (self.total_weight / total).ln()) / rate
        };
        let mean = paid / total;
        // Only rounding can put the mix loss out of these limits.
        let mix = mix.max(0.0).min(mean.max(self.lead));
        // In this order, so that Follow the Leader's ties with par stay exact.
        self.par.score = self.par.score - old_lead + mix;
        Outcome { loss: least + mean, gap: (mean - mix).max(0.0), least }
    }

    /// Adds each loss's excess over `least` to its score, and counts the scores from the old
    /// lead. Returns the weighted sums of the excess and of `exp(reach - rate * excess)`, for
    /// which `terms` are the polynomial.
    #[inline(always)]
    fn charge<S: Simd, const TERMS: usize>(
        &mut self,
        simd: S,
        losses: &[f64],
        least: f64,
        reach: f64,
        terms: &[f64; TERMS],
    ) -> (f64, f64) {
        let (rate, old_lead) = (self.rate.finite(), self.lead);
        let (scores, weights) = (self.scores.padded_mut(), self.weights.padded());
        let (mut paid, mut mixed) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0));
        let mut lead = Lanes::splat(simd, f64::INFINITY);
        sweep!(simd, losses.len(), |at| {
            let (excess, weight) = (at.read(losses, least) - least, at.read(weights, 0.0));
            paid = weight.mul_add(excess, paid);
            mixed = weight.mul_add(horner(terms, excess.mul_add(-rate, reach)), mixed);
            let score = at.read(scores, f64::INFINITY) - old_lead + excess;
            at.write(scores, score);
            lead = lead.min(score);
        });
        self.lead = lead.reduce_min();
        (paid.reduce_sum(), mixed.reduce_sum())
    }

    #[inline(always)]
    fn exponentiate<S: Simd>(&mut self, simd: S) {
        let (len, rate, lead) = (self.experts(), self.rate.finite(), self.lead);
        let (scores, ln_masses) = (self.scores.padded(), self.ln_masses.padded());
        let weights = self.weights.padded_mut();
        let mut total = Lanes::splat(simd, 0.0);
        if self.flat {
            self.ln_scale = 0.0;
            sweep!(simd, len, |at| {
                let weight = at.pad(exp((at.read(scores, lead) - lead) * -rate), 0.0);
                at.write(weights, weight);
                total += weight;
            });
        } else {
            let mut greatest = Lanes::splat(simd, f64::NEG_INFINITY);
            sweep!(simd, len, |at| {
                let lag = at.read(scores, lead) - lead;
                let ln_weight = lag.mul_add(-rate, at.read(ln_masses, f64::NEG_INFINITY));
                at.write(weights, ln_weight);
                greatest = greatest.max(ln_weight);
            });
            let ln_scale = greatest.reduce_max();
            self.ln_scale = ln_scale;
            sweep!(simd, len, |at| {
                let weight = exp(at.read(weights, f64::NEG_INFINITY) - ln_scale);
                at.write(weights, weight);
                total += weight;
            });
        }
        self.total_weight = total.reduce_sum();
    }

    /// The weights up to a common factor.
    pub(crate) fn raw_weights(&self) -> &Column {
        &self.weights
    }

    /// For a learner at a fixed rate, which multiplies the weights itself between anchorings.
    pub(crate) fn raw_weights_mut(&mut self) -> &mut Column {
        &mut self.weights
    }

    /// Moves the losses that such a learner has summed into the scores, and weighs afresh.
    pub(crate) fn anchor(&mut self, recent: &mut Column) {
        let (old_lead, old_ln_scale, old_total) = (self.lead, self.ln_scale, self.total_weight);
        vectorised!(simd => {
            let mut lead = Lanes::splat(simd, f64::INFINITY);
            sweep!(simd, recent.len(), |at| {
                let score = at.read(self.scores.padded(), f64::INFINITY);
                lead = lead.min(score + at.read(recent.padded(), 0.0));
            });
            self.lead = settle(simd, &mut self.scores, recent, lead.reduce_min());
            self.exponentiate(simd);
        });
        // Par pays the mix loss, so its weight moves with the total weight.
        self.par.score = self.par.score - old_lead + self.lead;
        self.par.ln_mass += self.ln_scale - old_ln_scale + (self.total_weight / old_total).ln();
    }
}
