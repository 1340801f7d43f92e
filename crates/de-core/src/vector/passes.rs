//! Passes over a row that more than one part of the crate needs.

use fearless_simd::prelude::*;

use super::{Column, Lanes, assert_spans, exp, sweep, vectorised};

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

/// Adds the rows, in order, to `sums`.
#[inline(always)]
pub(crate) fn add_rows<S: Simd, const ROWS: usize>(
    simd: S,
    sums: &mut Column,
    rows: [&[f64]; ROWS],
) {
    let (len, sums) = (sums.len(), sums.padded_mut());
    rows.iter().for_each(|row| assert_spans(row, len));
    sweep!(simd, len, [sums], |at| {
        let mut sum = at.read(sums, 0.0);
        for row in rows {
            sum += at.read(row, 0.0);
        }
        at.write(sums, sum);
    });
}

/// Moves `recent`, less `shift`, into `settled`. What is rounded off stays in `recent`, as in
/// Kahan's summation.
#[inline(always)]
pub(crate) fn settle<S: Simd>(simd: S, settled: &mut Column, recent: &mut Column, shift: f64) {
    let (len, settled, recent) = (settled.len(), settled.padded_mut(), recent.padded_mut());
    sweep!(simd, len, [settled, recent], |at| {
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
