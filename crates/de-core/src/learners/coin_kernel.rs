//! The Hedge kernel for losses of 0 or 1.
//!
//! A weight's factor is 1 or `exp(-rate)`, and is looked up. The total weight falls by
//! `1 - exp(-rate)` times the weight of the losers, so that fall gives the round's loss.

use fearless_simd::{f64x4, prelude::*};

use crate::coins::{FOUR, Nibble, NibbleTable};
use crate::rounds::Cell;
use crate::vector::{Column, STRETCH, sum_each};
use crate::{Rate, Rounds, Total};

#[derive(Clone, Debug)]
pub(super) struct CoinKernel {
    factors: NibbleTable,
    /// The loss for each unit by which the total weight falls, relative to itself.
    steepness: f64,
    /// The total weight, lane by lane, before a stretch and after each of its rounds.
    masses: [[f64; FOUR]; STRETCH + FOUR],
}

impl CoinKernel {
    /// At lower rates the fall has too few digits, and a longer sum of weights leaves it fewer.
    pub(super) fn suits(rate: Rate, experts: usize) -> bool {
        rate.get() >= 1e-7 * experts.max(10_000) as f64
    }

    pub(super) fn new(rate: Rate) -> Self {
        let kept = (-rate.get()).exp();
        Self {
            factors: NibbleTable::new(1.0, kept),
            steepness: (1.0 - kept).recip(),
            masses: [[1.0; FOUR]; STRETCH + FOUR],
        }
    }

    /// Plays at most a stretch of rounds: multiplies the weights, adds the losses to `recent`, and
    /// adds each round's loss to `paid`.
    #[inline(always)]
    pub(super) fn play<S: Simd>(
        &mut self,
        simd: S,
        rounds: Rounds<'_, Nibble>,
        [weights, recent]: [&mut Column; 2],
        paid: &mut Total,
    ) {
        Nibble::add_up(simd, rounds, recent.padded_mut());
        let (mut mass, mut unplayed) = (f64x4::splat(simd, 0.0), rounds);
        let weights = weights.padded_with_zeros(FOUR).as_chunks_mut().0;
        for four in &*weights {
            mass += f64x4::load_array_ref(simd, four);
        }
        self.masses[0] = mass.to_array();
        while let Some(rows) = unplayed.take_rows::<4>() {
            self.play_rows(simd, rows, weights, rounds.count - unplayed.count);
        }
        while let Some(rows) = unplayed.take_rows::<1>() {
            self.play_rows(simd, rows, weights, rounds.count - unplayed.count);
        }

        let fours = self.masses.as_chunks::<FOUR>().0;
        let (mut losses, mut before) = ([[0.0; FOUR]; STRETCH / FOUR], totals(simd, &fours[0]));
        for (losses, four) in losses.iter_mut().zip(&fours[1..=rounds.count.div_ceil(FOUR)]) {
            let next = totals(simd, four);
            ((before - before.slide::<1>(next)) / before * self.steepness).store_array(losses);
            before = next;
        }
        losses.as_flattened()[..rounds.count].iter().for_each(|&loss| paid.add(loss));
    }

    /// Plays the rounds up to the stretch's round `last` in one sweep.
    #[inline(always)]
    fn play_rows<S: Simd, const ROUNDS: usize>(
        &mut self,
        simd: S,
        rows: [&[Nibble]; ROUNDS],
        weights: &mut [[f64; FOUR]],
        last: usize,
    ) {
        let (width, mut masses) = (weights.len(), [f64x4::splat(simd, 0.0); ROUNDS]);
        for (nibble, four) in weights.iter_mut().enumerate() {
            let mut weight = f64x4::load_array_ref(simd, four);
            for (row, mass) in rows.iter().zip(&mut masses) {
                weight *= f64x4::load_array_ref(simd, self.factors.get(row[..width][nibble]));
                *mass += weight;
            }
            weight.store_array(four);
        }
        for (stored, mass) in self.masses[last + 1 - ROUNDS..=last].iter_mut().zip(masses) {
            *stored = mass.to_array();
        }
    }
}

#[inline(always)]
fn totals<S: Simd>(simd: S, [a, b, c, d]: &[[f64; FOUR]; FOUR]) -> f64x4<S> {
    sum_each(
        simd,
        [(*a).simd_into(simd), (*b).simd_into(simd), (*c).simd_into(simd), (*d).simd_into(simd)],
    )
}
