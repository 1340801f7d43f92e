//! Sums and extremes along a row, in a fixed order that the compiler can vectorise.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

const LANES: usize = 8;

/// Evaluates the body, and all that is inlined into it, with this processor's widest vectors.
/// No operation is reordered or fused, so the digits are the same on every processor.
macro_rules! widened {
    ($body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $body)
    };
}
pub(crate) use widened;

/// Merges `term(a[i], b[i])` over all `i`.
#[inline(always)]
fn reduce(
    (a, b): (&[f64], &[f64]),
    start: f64,
    term: impl Fn(f64, f64) -> f64,
    merge: impl Fn(f64, f64) -> f64,
) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [start; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = merge(lanes[lane], term(a[lane], b[lane]));
        }
    }
    let halves: [f64; 4] = std::array::from_fn(|lane| merge(lanes[lane], lanes[lane + 4]));
    let whole = merge(merge(halves[0], halves[2]), merge(halves[1], halves[3]));
    a_rest.iter().zip(b_rest).fold(whole, |whole, (&a, &b)| merge(whole, term(a, b)))
}

#[inline(always)]
pub(crate) fn sum_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    reduce((values, values), 0.0, |value, _| term(value), |a, b| a + b)
}

#[inline(always)]
pub(crate) fn sum(values: &[f64]) -> f64 {
    sum_by(values, |value| value)
}

#[inline(always)]
pub(crate) fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    reduce((a, b), 0.0, |a, b| a * b, |a, b| a + b)
}

#[inline(always)]
pub(crate) fn greatest_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    reduce((values, values), f64::NEG_INFINITY, |value, _| term(value), greater)
}

#[inline(always)]
pub(crate) fn extremes(values: &[f64]) -> (f64, f64) {
    let least = reduce((values, values), f64::INFINITY, |value, _| value, lesser);
    (least, greatest_by(values, |value| value))
}

/// The extremes of some values, unless there are none, or one is not finite or is very large.
#[inline(always)]
pub(crate) fn finite_extremes(values: &[f64]) -> Option<(f64, f64)> {
    let Some(last) = values.last_chunk() else {
        return (!values.is_empty() && sum(values).is_finite()).then(|| extremes(values));
    };
    // A value that is seen twice does no harm, so the last four stand in for any remainder.
    let (least, greatest) = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
        let last: f64x4<_> = (*last).simd_into(simd);
        let (mut least, mut greatest, mut total) = (last, last, last);
        for &four in values.as_chunks().0 {
            let four: f64x4<_> = four.simd_into(simd);
            (least, greatest, total) = (least.min(four), greatest.max(four), total + four);
        }
        // Times 0, a finite total changes nothing, and any other gives NaN.
        let flaw = 0.0 * across(total.into(), |a, b| a + b);
        (across(least.into(), lesser) + flaw, across(greatest.into(), greater))
    });
    (!least.is_nan()).then_some((least, greatest))
}

#[inline(always)]
fn across(lanes: [f64; 4], merge: impl Fn(f64, f64) -> f64) -> f64 {
    merge(merge(lanes[0], lanes[2]), merge(lanes[1], lanes[3]))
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
#[inline(always)]
pub(crate) fn normalise(weights: &mut [f64]) {
    let total = sum(weights);
    if total.is_normal() {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill((weights.len() as f64).recip());
    }
}

/// Turns logarithms of weights into weights, of which the greatest is 1.
pub(crate) fn exponentiate(logarithms: &mut [f64]) {
    let greatest = greatest_by(logarithms, |logarithm| logarithm);
    logarithms.iter_mut().for_each(|logarithm| *logarithm = (*logarithm - greatest).exp());
}
