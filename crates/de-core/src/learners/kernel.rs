//! The Hedge kernel: rounds at a fixed rate, by multiplying the weights.
//!
//! On losses in `[0, 1]` the factor `exp(-rate * loss)` is a short polynomial. The weights are
//! not normalised, so no round waits for the sum of the one before, and they are anchored to the
//! scores often enough that the polynomial's error stays below 1e-12.

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::vector::{Column, Lanes, economised_exp, horner, sweep, vectorised};
use crate::{Rate, Rounds, Total};

/// The polynomial for `exp(-rate * (loss - 1/2))`, good to 4e-15.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Rate", into = "Rate")]
pub(super) struct Kernel {
    rate: Rate,
    factor: Factor,
    /// The line through the factors of the losses 0 and 1.
    coin_factor: [f64; 2],
}

#[derive(Clone, Debug)]
enum Factor {
    Quartic([f64; 5]),
    Quintic([f64; 6]),
    Sextic([f64; 7]),
    Nonic([f64; 10]),
    Long([f64; 15]),
    /// The rate is so high that the weights are anchored after every round instead.
    None,
}

impl From<Rate> for Kernel {
    fn from(rate: Rate) -> Self {
        let slope = -rate.get();
        let factor = match rate.get() {
            ..=0.011 => Factor::Quartic(economised_exp(slope, 0.5)),
            ..=0.042 => Factor::Quintic(economised_exp(slope, 0.5)),
            ..=0.106 => Factor::Sextic(economised_exp(slope, 0.5)),
            ..=0.59 => Factor::Nonic(economised_exp(slope, 0.5)),
            ..=2.5 => Factor::Long(economised_exp(slope, 0.5)),
            _ => Factor::None,
        };
        Self { rate, factor, coin_factor: [(slope / 2.0).cosh(), 2.0 * (slope / 2.0).sinh()] }
    }
}

impl From<Kernel> for Rate {
    fn from(kernel: Kernel) -> Self {
        kernel.rate
    }
}

impl Kernel {
    /// How many rounds may be played between two anchorings.
    pub(super) fn stretch(&self) -> u64 {
        if matches!(self.factor, Factor::None) { 1 } else { 128 }
    }

    /// Plays the rounds, multiplies the weights and adds the losses to `recent`.
    pub(super) fn play(
        &self,
        rounds: Rounds<'_>,
        weights: &mut Column,
        recent: &mut Column,
        paid: &mut Total,
    ) {
        let state = (weights, recent, paid);
        match &self.factor {
            Factor::None => play(&[1.0], rounds, state),
            _ if rounds.coins => play(&self.coin_factor, rounds, state),
            Factor::Quartic(terms) => play(terms, rounds, state),
            Factor::Quintic(terms) => play(terms, rounds, state),
            Factor::Sextic(terms) => play(terms, rounds, state),
            Factor::Nonic(terms) => play(terms, rounds, state),
            Factor::Long(terms) => play(terms, rounds, state),
        }
    }
}

fn play<const TERMS: usize>(
    terms: &[f64; TERMS],
    rounds: Rounds<'_>,
    (weights, recent, paid): (&mut Column, &mut Column, &mut Total),
) {
    vectorised!(simd => {
        let (terms, mut sum) = (*terms, *paid);
        let (weights, recent) = (weights.padded_mut(), recent.padded_mut());
        for row in rounds.open_rows() {
            let (mut cost, mut mass) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0));
            sweep!(simd, rounds.experts, |at| {
                let (loss, weight) = (at.read(row, 0.0), at.read(weights, 0.0));
                cost = weight.mul_add(loss, cost);
                mass += weight;
                at.write(weights, weight * horner(&terms, loss - 0.5));
                at.write(recent, at.read(recent, 0.0) + loss);
            });
            sum.add(cost.reduce_sum() / mass.reduce_sum());
        }
        *paid = sum;
    });
}
