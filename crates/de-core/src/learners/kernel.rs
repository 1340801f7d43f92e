//! The Hedge kernel: rounds at a fixed rate, by multiplying the weights.
//!
//! On losses in `[0, 1]` the factor `exp(-rate * loss)` is a short polynomial. The weights are
//! not normalised, so no round waits for the sum of the one before, and they are anchored to the
//! scores often enough that the polynomial's error stays below 1e-12.

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::vector::{
    Column, LANES, Lanes, STRETCH, assert_spans, economised_exp, polynomial, sweep, vectorised,
};
use crate::{Rate, Rounds, Total};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Rate", into = "Rate")]
pub(super) struct Kernel {
    rate: Rate,
    slope: Slope,
    /// The same for losses of 0 or 1, where it is a constant.
    coin_slope: [f64; 1],
    sums: Box<[Sums; STRETCH]>,
}

/// A round's weighted losses and its weights, each summed lane by lane.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    cost: [f64; LANES],
    mass: [f64; LANES],
}

/// The polynomial for which `1 + loss * slope(loss)` is `exp(-rate * loss)`, to 5e-15 and up to a
/// constant factor. In this form the update reuses `weight * loss`, which the round's loss needs.
#[derive(Clone, Debug)]
enum Slope {
    Cubic([f64; 4]),
    Quartic([f64; 5]),
    Quintic([f64; 6]),
    Octic([f64; 9]),
    Long([f64; 14]),
    /// The rate is so high that the weights are anchored after every round instead.
    None,
}

impl From<Rate> for Kernel {
    fn from(rate: Rate) -> Self {
        let eta = rate.get();
        let slope = match eta {
            ..=0.011 => Slope::Cubic(slope_of(economised_exp::<5>(-eta, 0.5))),
            ..=0.042 => Slope::Quartic(slope_of(economised_exp::<6>(-eta, 0.5))),
            ..=0.106 => Slope::Quintic(slope_of(economised_exp::<7>(-eta, 0.5))),
            ..=0.59 => Slope::Octic(slope_of(economised_exp::<10>(-eta, 0.5))),
            ..=2.5 => Slope::Long(slope_of(economised_exp::<15>(-eta, 0.5))),
            _ => Slope::None,
        };
        Self {
            rate,
            slope,
            coin_slope: [(-eta).exp_m1()],
            sums: Box::new([Sums::default(); STRETCH]),
        }
    }
}

/// From a polynomial in `loss - 1/2` to its [`Slope`], which has one term fewer.
fn slope_of<const TERMS: usize, const FEWER: usize>(mut terms: [f64; TERMS]) -> [f64; FEWER] {
    for done in 0..FEWER {
        for power in (done..FEWER).rev() {
            terms[power] -= 0.5 * terms[power + 1];
        }
    }
    std::array::from_fn(|power| terms[power + 1] / terms[0])
}

impl From<Kernel> for Rate {
    fn from(kernel: Kernel) -> Self {
        kernel.rate
    }
}

impl Kernel {
    /// How many rounds may be played between two anchorings.
    pub(super) fn stretch(&self) -> u64 {
        if matches!(self.slope, Slope::None) { 1 } else { STRETCH as u64 }
    }

    /// Plays at most a stretch of rounds, multiplies the weights and adds the losses to `recent`.
    pub(super) fn play(
        &mut self,
        rounds: Rounds<'_>,
        weights: &mut Column,
        recent: &mut Column,
        paid: &mut Total,
    ) {
        let sums = &mut self.sums[..rounds.count];
        let state = (weights, recent, &mut *sums);
        match &self.slope {
            Slope::None => play(&[0.0], rounds, state),
            _ if rounds.coins => play(&self.coin_slope, rounds, state),
            Slope::Cubic(terms) => play(terms, rounds, state),
            Slope::Quartic(terms) => play(terms, rounds, state),
            Slope::Quintic(terms) => play(terms, rounds, state),
            Slope::Octic(terms) => play(terms, rounds, state),
            Slope::Long(terms) => play(terms, rounds, state),
        }
        vectorised!(simd => pay(simd, sums, paid));
    }
}

/// Adds up the rounds' losses, apart from the sweeps, which would otherwise wait for each division.
#[inline(always)]
fn pay<S: Simd>(simd: S, sums: &[Sums], paid: &mut Total) {
    let mut total = *paid;
    for sums in sums {
        let (cost, mass) = (
            Lanes::load_array_ref(simd, &sums.cost).split(),
            Lanes::load_array_ref(simd, &sums.mass).split(),
        );
        let (cost, mass) = (cost.0 + cost.1, mass.0 + mass.1);
        let both = cost.zip_low(mass) + cost.zip_high(mass);
        total.add(both[0] / both[1]);
    }
    *paid = total;
}

fn play<const TERMS: usize>(
    terms: &[f64; TERMS],
    mut rounds: Rounds<'_>,
    (weights, recent, mut sums): (&mut Column, &mut Column, &mut [Sums]),
) {
    vectorised!(simd => {
        let (terms, weights, recent) = (*terms, weights.padded_mut(), recent.padded_mut());
        // Storing the state costs as much as the arithmetic, so do it once for several rounds.
        while TERMS == 1 && let Some(rows) = rounds.take_rows::<4>() {
            play_rows(simd, &terms, rows, rounds.experts, (weights, recent, &mut sums));
        }
        while let Some(rows) = rounds.take_rows::<2>() {
            play_rows(simd, &terms, rows, rounds.experts, (weights, recent, &mut sums));
        }
        if let Some(rows) = rounds.take_rows::<1>() {
            play_rows(simd, &terms, rows, rounds.experts, (weights, recent, &mut sums));
        }
    });
}

/// Plays rounds in one sweep, with the same digits as one by one.
#[inline(always)]
fn play_rows<S: Simd, const TERMS: usize, const ROUNDS: usize>(
    simd: S,
    terms: &[f64; TERMS],
    rows: [&[f64]; ROUNDS],
    experts: usize,
    (weights, recent, unfilled): (&mut [f64], &mut [f64], &mut &mut [Sums]),
) {
    let mut sums = [(Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0)); ROUNDS];
    rows.iter().for_each(|row| assert_spans(row, experts));
    sweep!(simd, experts, [weights, recent], |at| {
        let (mut weight, mut total) = (at.read(weights, 0.0), at.read(recent, 0.0));
        if TERMS > 1 && ROUNDS > 1 {
            at.prefetch(rows[0], ROUNDS, experts);
        }
        let mut rounds = [(weight, weight); ROUNDS];
        for (row, (loss, slope)) in rows.iter().zip(&mut rounds) {
            *loss = at.read(row, 0.0);
            *slope = polynomial(terms, *loss);
        }
        for (&(loss, slope), (cost, mass)) in rounds.iter().zip(&mut sums) {
            let weighted = weight * loss;
            (*cost, *mass, total) = (*cost + weighted, *mass + weight, total + loss);
            weight = weighted.mul_add(slope, weight);
        }
        at.write(weights, weight);
        at.write(recent, total);
    });
    let filled = unfilled.split_off_mut(..ROUNDS).expect("there are sums for every round");
    for (filled, (cost, mass)) in filled.iter_mut().zip(sums) {
        *filled = Sums { cost: cost.to_array(), mass: mass.to_array() };
    }
}
