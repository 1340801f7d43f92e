//! Passes along a row, four cells at a time and in a fixed order.
//!
//! A formula is written for one cell, and the compiler joins the four lanes. Left to itself it
//! would not vectorise a sum, and would unroll the other loops for rows far longer than most.

use std::array;
use std::ops::Add;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

const LANES: usize = 4;

/// Evaluates the body, and all that is inlined into it, with this processor's widest vectors.
/// No operation is reordered or fused, so that changes no digit.
macro_rules! widened {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(crate) use widened;

/// Rows side by side, cut to one length.
#[derive(Clone, Copy)]
struct Cells<'a, const N: usize>([&'a [f64]; N]);

impl<'a, const N: usize> Cells<'a, N> {
    #[inline(always)]
    fn new(rows: [&'a [f64]; N], len: usize) -> Self {
        Self(rows.map(|row| &row[..len]))
    }

    #[inline(always)]
    fn at(self, place: usize) -> [f64; N] {
        array::from_fn(|row| self.0[row][place])
    }

    #[inline(always)]
    fn in_vector(self, vector: usize, lane: usize) -> [f64; N] {
        array::from_fn(|row| self.0[row].as_chunks::<LANES>().0[vector][lane])
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, lane: impl Fn(usize) -> f64) -> f64x4<S> {
    [lane(0), lane(1), lane(2), lane(3)].simd_into(simd)
}

/// The places after the last whole vector. They are counted so that the loop is seen to be short.
#[inline(always)]
fn remainder(len: usize) -> impl Iterator<Item = usize> {
    (0..LANES - 1).map(move |lane| len / LANES * LANES + lane).take_while(move |&place| place < len)
}

#[inline(always)]
fn across<S: Simd>(lanes: f64x4<S>, merge: impl Fn(f64, f64) -> f64) -> f64 {
    merge(merge(lanes[0], lanes[2]), merge(lanes[1], lanes[3]))
}

/// Adds to each of `sums` its term of the cells at the same place in `rows`.
#[inline(always)]
pub(crate) fn add<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sums: [&mut [f64]; M],
    rows: [&[f64]; N],
    terms: impl Fn([f64; N]) -> [f64; M],
) {
    write(simd, sums, true, rows, terms);
}

/// Sets each cell of `out` to `new` of the cells at the same place in `rows`.
#[inline(always)]
pub(crate) fn fill<S: Simd, const N: usize>(
    simd: S,
    out: &mut [f64],
    rows: [&[f64]; N],
    new: impl Fn([f64; N]) -> f64,
) {
    write(
        simd,
        [out],
        false,
        rows,
        #[inline(always)]
        |cells| [new(cells)],
    );
}

/// Even a term that replaces a cell is added, to 0: without an operation on whole vectors, the
/// compiler takes them apart.
#[inline(always)]
fn write<S: Simd, const M: usize, const N: usize>(
    simd: S,
    outs: [&mut [f64]; M],
    keeps: bool,
    rows: [&[f64]; N],
    terms: impl Fn([f64; N]) -> [f64; M],
) {
    let len = rows[0].len();
    let (mut outs, rows) = (outs.map(|out| &mut out[..len]), Cells::new(rows, len));
    for vector in 0..len / LANES {
        let (mut cells, mut vectors) = ([[0.0; M]; LANES], [f64x4::splat(simd, 0.0); M]);
        for (lane, cells) in cells.iter_mut().enumerate() {
            *cells = terms(rows.in_vector(vector, lane));
        }
        for (out, vector) in vectors.iter_mut().enumerate() {
            *vector = lanes(simd, |lane| cells[lane][out]);
        }
        for (out, terms) in outs.iter_mut().zip(vectors) {
            let out = &mut out.as_chunks_mut().0[vector];
            (terms + lanes(simd, |lane| if keeps { out[lane] } else { 0.0 })).store_array(out);
        }
    }
    for place in remainder(len) {
        for (out, term) in outs.iter_mut().zip(terms(rows.at(place))) {
            out[place] = term + if keeps { out[place] } else { 0.0 };
        }
    }
}

/// The sum of the weights that the rows' cells give, and that of the first row times them.
#[inline(always)]
pub(crate) fn weighted_sum<S: Simd, const N: usize>(
    simd: S,
    rows: [&[f64]; N],
    weight: impl Fn([f64; N]) -> f64,
) -> (f64, f64) {
    let len = rows[0].len();
    let rows = Cells::new(rows, len);
    let [mut totals, mut sums] = [f64x4::splat(simd, 0.0); 2];
    for vector in 0..len / LANES {
        let weights = lanes(
            simd,
            #[inline(always)]
            |lane| weight(rows.in_vector(vector, lane)),
        );
        totals += weights;
        sums += weights * lanes(simd, |lane| rows.in_vector(vector, lane)[0]);
    }
    let (mut total, mut sum) = (across(totals, |a, b| a + b), across(sums, |a, b| a + b));
    for place in remainder(len) {
        let weight = weight(rows.at(place));
        (total, sum) = (total + weight, sum + weight * rows.at(place)[0]);
    }
    (total, sum)
}

/// Merges the terms of all values, in two chains so that a long row does not wait for each merge.
#[inline(always)]
fn reduce<S: Simd>(
    (values, start): (&[f64], f64x4<S>),
    term: impl Fn(f64) -> f64,
    merge_lanes: impl Fn(f64x4<S>, f64x4<S>) -> f64x4<S>,
    merge: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (pairs, odd) = values.as_chunks::<LANES>().0.as_chunks::<2>();
    let (mut one, mut other) = (start, start);
    for [first, second] in pairs {
        one = merge_lanes(one, lanes(start.simd, |lane| term(first[lane])));
        other = merge_lanes(other, lanes(start.simd, |lane| term(second[lane])));
    }
    if let [last] = odd {
        one = merge_lanes(one, lanes(start.simd, |lane| term(last[lane])));
    }
    let whole = across(merge_lanes(one, other), &merge);
    remainder(values.len()).fold(whole, |whole, place| merge(whole, term(values[place])))
}

#[inline(always)]
pub(crate) fn sum_by<S: Simd>(simd: S, values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    reduce((values, f64x4::splat(simd, 0.0)), term, f64x4::add, f64::add)
}

#[inline(always)]
pub(crate) fn sum<S: Simd>(simd: S, values: &[f64]) -> f64 {
    sum_by(simd, values, |value| value)
}

#[inline(always)]
pub(crate) fn mean<S: Simd>(simd: S, values: &[f64]) -> f64 {
    sum(simd, values) / values.len() as f64
}

#[inline(always)]
pub(crate) fn greatest_by<S: Simd>(simd: S, values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    reduce((values, f64x4::splat(simd, f64::NEG_INFINITY)), term, f64x4::max, greater)
}

/// The least and the greatest. The least is NaN if a value is not finite, or their sum is not.
#[inline(always)]
pub(crate) fn extremes<S: Simd>(simd: S, values: &[f64]) -> (f64, f64) {
    // A value that is seen twice does no harm, so the last four stand in for any remainder.
    let last = match *values {
        [] => [0.0; LANES],
        [a] => [a; LANES],
        [a, b] => [a, b, a, b],
        [a, b, c] => [a, b, c, a],
        [.., a, b, c, d] => [a, b, c, d],
    };
    let [mut least, mut greatest, mut total]: [f64x4<S>; 3] = [last.simd_into(simd); 3];
    for &four in values.as_chunks().0 {
        let four: f64x4<S> = four.simd_into(simd);
        (least, greatest, total) = (least.min(four), greatest.max(four), total + four);
    }
    // Times 0, a finite total changes nothing, and any other gives NaN.
    (across(least, lesser) + 0.0 * across(total, f64::add), across(greatest, greater))
}

/// One instruction, which `f64::max` is not, as it must look for NaN.
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Makes weights sum to 1. If there is none, all become equal.
pub(crate) fn normalise(weights: &mut [f64]) {
    let total = widened!(simd => sum(simd, weights));
    if total.is_normal() {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill((weights.len() as f64).recip());
    }
}

/// Turns logarithms of weights into weights, of which the greatest is 1.
#[inline(always)]
pub(crate) fn exponentiate<S: Simd>(simd: S, logarithms: &mut [f64]) {
    let greatest = greatest_by(simd, logarithms, |logarithm| logarithm);
    logarithms.iter_mut().for_each(|logarithm| *logarithm -= greatest);
    de_core::elementwise::exp(logarithms);
}
