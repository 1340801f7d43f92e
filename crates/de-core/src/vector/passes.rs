//! Passes over a row that more than one part of the crate needs.

use fearless_simd::{mask64x4, prelude::*};

use super::{Column, LANES, Lanes, exp, sweep, vectorised};

/// The least and the greatest of a row that holds no NaN.
#[inline(always)]
pub(crate) fn extremes<S: Simd>(simd: S, row: &[f64]) -> (f64, f64) {
    let first = row[0];
    let (mut least, mut greatest) = (Lanes::splat(simd, first), Lanes::splat(simd, first));
    sweep!(simd, row.len(), |at| {
        let values = at.read(row, first);
        (least, greatest) = (least.min(values), greatest.max(values));
    });
    (least.reduce_min(), greatest.reduce_max())
}

pub(crate) fn sum(row: &Column) -> f64 {
    vectorised!(simd => {
        let mut sum = Lanes::splat(simd, 0.0);
        sweep!(simd, row.len(), |at| sum += at.read(row.padded(), 0.0));
        sum.reduce_sum()
    })
}

/// The sums of four vectors, as one. That takes half the work of four sums apart.
#[inline(always)]
pub(crate) fn sum_each<S: Simd>(simd: S, [a, b, c, d]: [&[f64; LANES]; 4]) -> Lanes<S> {
    let (a, b) = (Lanes::load_array_ref(simd, a), Lanes::load_array_ref(simd, b));
    let (c, d) = (Lanes::load_array_ref(simd, c), Lanes::load_array_ref(simd, d));
    let low = mask64x4::from_bitmask(simd, 0b0011);
    let (ac, bd) = (low.select(a, c) + a.slide::<2>(c), low.select(b, d) + b.slide::<2>(d));
    mask64x4::from_bitmask(simd, 0b0101).select(ac, bd) + ac.slide_within_blocks::<1>(bd)
}

/// Moves `recent`, less `shift`, into `settled`. What is rounded off stays in `recent`, as in
/// Kahan's summation.
#[inline(always)]
pub(crate) fn settle<S: Simd>(simd: S, settled: &mut Column, recent: &mut Column, shift: f64) {
    let (len, settled, recent) = (settled.len(), settled.padded_mut(), recent.padded_mut());
    sweep!(simd, len, |at| {
        let (before, term) = (at.read(settled, 0.0), at.read(recent, 0.0) - shift);
        let after = before + term;
        at.write(settled, after);
        at.write(recent, term - (after - before));
    });
}

/// `ln(sum of exp(value))`, without overflow.
pub(crate) fn ln_sum_exp(values: &[f64]) -> f64 {
    vectorised!(simd => {
        let (_, greatest) = extremes(simd, values);
        let mut sum = Lanes::splat(simd, 0.0);
        sweep!(simd, values.len(), |at| sum += exp(at.read(values, f64::NEG_INFINITY) - greatest));
        greatest + sum.reduce_sum().ln()
    })
}
