//! Passes along a row in a fixed order: eight cells at a time, then perhaps four, then the rest.
//!
//! A formula is written for one cell, and the compiler joins the lanes. Left to itself it
//! would not vectorise a sum, and would unroll the other loops for rows far longer than most.

use std::array;
use std::hint::cold_path;
use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8};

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
    fn in_vector<const LANES: usize>(self, vector: usize, lane: usize) -> [f64; N] {
        array::from_fn(|row| self.0[row].as_chunks::<LANES>().0[vector][lane])
    }
}

/// A vector of so many floats.
trait Vector<S: Simd, const LANES: usize>: SimdFloat<S, Element = f64, Array = [f64; LANES]> {
    #[inline(always)]
    fn of(simd: S, lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; LANES];
        for (place, value) in lanes.iter_mut().enumerate() {
            *value = lane(place);
        }
        Self::load_array(simd, lanes)
    }
}

impl<S: Simd> Vector<S, 4> for f64x4<S> {}
impl<S: Simd> Vector<S, 8> for f64x8<S> {}

/// The number of the four that follows the last eight, if there is one.
#[inline(always)]
fn odd_four(len: usize) -> Option<usize> {
    (len / 4 % 2 == 1).then(|| len / 4 - 1)
}

/// The places after the last whole vector. They are counted so that the loop is seen to be short.
#[inline(always)]
fn remainder(len: usize) -> impl Iterator<Item = usize> {
    (0..3).map(move |lane| len / 4 * 4 + lane).take_while(move |&place| place < len)
}

#[inline(always)]
fn add_halves<S: Simd>(eight: f64x8<S>) -> f64x4<S> {
    let (low, high) = eight.split();
    low + high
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
    for vector in 0..len / 8 {
        write_vector::<S, f64x8<S>, _, _, _>(simd, &mut outs, keeps, (rows, vector), &terms);
    }
    if let Some(vector) = odd_four(len) {
        write_vector::<S, f64x4<S>, _, _, _>(simd, &mut outs, keeps, (rows, vector), &terms);
    }
    for place in remainder(len) {
        for (out, term) in outs.iter_mut().zip(terms(rows.at(place))) {
            out[place] = term + if keeps { out[place] } else { 0.0 };
        }
    }
}

/// Even a term that replaces a cell is added, to 0: without an operation on whole vectors, the
/// compiler takes them apart.
#[inline(always)]
fn write_vector<
    S: Simd,
    V: Vector<S, LANES>,
    const LANES: usize,
    const M: usize,
    const N: usize,
>(
    simd: S,
    outs: &mut [&mut [f64]; M],
    keeps: bool,
    (rows, vector): (Cells<'_, N>, usize),
    terms: &impl Fn([f64; N]) -> [f64; M],
) {
    let (mut cells, mut vectors) = ([[0.0; M]; LANES], [V::splat(simd, 0.0); M]);
    for (lane, cells) in cells.iter_mut().enumerate() {
        *cells = terms(rows.in_vector::<LANES>(vector, lane));
    }
    for (out, vector) in vectors.iter_mut().enumerate() {
        *vector = V::of(simd, |lane| cells[lane][out]);
    }
    for (out, terms) in outs.iter_mut().zip(vectors) {
        let out = &mut out.as_chunks_mut().0[vector];
        (terms + V::of(simd, |lane| if keeps { out[lane] } else { 0.0 })).store_array(out);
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
    let mut eights = [f64x8::splat(simd, 0.0); 2];
    for vector in 0..len / 8 {
        weigh_vector(simd, &mut eights, (rows, vector), &weight);
    }
    let mut fours = [add_halves(eights[0]), add_halves(eights[1])];
    if let Some(vector) = odd_four(len) {
        weigh_vector(simd, &mut fours, (rows, vector), &weight);
    }
    let (mut total, mut sum) = (fours[0].reduce_sum(), fours[1].reduce_sum());
    for place in remainder(len) {
        let weight = weight(rows.at(place));
        (total, sum) = (total + weight, sum + weight * rows.at(place)[0]);
    }
    (total, sum)
}

#[inline(always)]
fn weigh_vector<S: Simd, V: Vector<S, LANES>, const LANES: usize, const N: usize>(
    simd: S,
    [totals, sums]: &mut [V; 2],
    (rows, vector): (Cells<'_, N>, usize),
    weight: &impl Fn([f64; N]) -> f64,
) {
    let weights = V::of(
        simd,
        #[inline(always)]
        |lane| weight(rows.in_vector::<LANES>(vector, lane)),
    );
    *totals += weights;
    *sums += weights * V::of(simd, |lane| rows.in_vector::<LANES>(vector, lane)[0]);
}

/// Merges the terms of all values.
#[inline(always)]
fn reduce<S: Simd>(
    (values, start): (&[f64], f64x8<S>),
    term: impl Fn(f64) -> f64,
    merge_eights: impl Fn(f64x8<S>, f64x8<S>) -> f64x8<S>,
    merge_fours: impl Fn(f64x4<S>, f64x4<S>) -> f64x4<S>,
    merge: impl Fn(f64, f64) -> f64,
) -> f64 {
    let ((eights, rest), mut merged) = (values.as_chunks::<8>(), start);
    for eight in eights {
        merged = merge_eights(merged, f64x8::of(start.simd, |lane| term(eight[lane])));
    }
    let (mut low, high) = merged.split();
    if let Some(four) = rest.first_chunk::<4>() {
        low = merge_fours(low, f64x4::of(start.simd, |lane| term(four[lane])));
    }
    let whole = across(merge_fours(low, high), &merge);
    remainder(values.len()).fold(whole, |whole, place| merge(whole, term(values[place])))
}

#[inline(always)]
pub(crate) fn sum_by<S: Simd>(simd: S, values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    reduce((values, f64x8::splat(simd, 0.0)), term, f64x8::add, f64x4::add, f64::add)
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
    reduce((values, f64x8::splat(simd, f64::NEG_INFINITY)), term, f64x8::max, f64x4::max, greater)
}

/// The least and the greatest. The least is NaN if a value is not finite, or their sum is not.
#[inline(always)]
pub(crate) fn extremes<S: Simd>(simd: S, values: &[f64]) -> (f64, f64) {
    // A value that is seen twice does no harm, so the last eight stand in for any remainder.
    let last = match *values {
        [.., a, b, c, d, e, f, g, h] => [a, b, c, d, e, f, g, h],
        [] => [0.0; 8],
        _ => array::from_fn(|lane| values[lane.min(values.len() - 1)]),
    };
    let [mut least, mut greatest, mut total]: [f64x8<S>; 3] = [last.simd_into(simd); 3];
    for &eight in values.as_chunks().0 {
        let eight: f64x8<S> = eight.simd_into(simd);
        (least, greatest, total) = (least.min(eight), greatest.max(eight), total + eight);
    }
    // Times 0, a finite total changes nothing, and any other gives NaN.
    (least.reduce_min() + 0.0 * total.reduce_sum(), greatest.reduce_max())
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

/// Raises a record that is seldom broken. As this is a branch, the record's next use need not wait
/// for the value.
#[inline(always)]
pub(crate) fn raise(record: &mut f64, value: f64) {
    if value > *record {
        cold_path();
        *record = value;
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_of_a_row_of_any_length_counts_once() {
        for (len, turn) in (1..30).flat_map(|len| (0..len).map(move |turn| (len, turn))) {
            // Whole numbers add up exactly in any order.
            let mut row = Vec::from_iter((1..=len as u32).map(f64::from));
            let (total, squares) = (row.iter().sum(), row.iter().map(|x| x * x).sum());
            row.rotate_left(turn);
            let mut doubled = row.clone();
            widened!(simd => {
                assert_eq!(sum(simd, &row), total);
                assert_eq!(weighted_sum(simd, [&row], |[x]| x), (total, squares));
                assert_eq!(greatest_by(simd, &row, |x| -x), -1.0);
                assert_eq!(extremes(simd, &row), (1.0, len as f64));
                add(simd, [&mut doubled], [&row], |cells| cells);
            });
            assert!(doubled.iter().zip(&row).all(|(doubled, x)| *doubled == 2.0 * x));
            row[turn] = f64::INFINITY;
            assert!(widened!(simd => extremes(simd, &row)).0.is_nan());
        }
    }
}
