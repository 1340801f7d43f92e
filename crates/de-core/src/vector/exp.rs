//! Exponentials and logarithms on vectors, which no library with run-time dispatch has for f64.

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;

use super::{Lanes, splat};

/// The most rounds for which weights are multiplied by polynomials before they are computed
/// afresh. With errors of up to 5e-15 a round, that keeps them within 1e-12.
pub(crate) const STRETCH: usize = 128;

/// Below this exponent [`exp`] gives 0. A weight at the floor can shrink or grow by e^320 in one
/// [`STRETCH`], and in that time neither turns subnormal, which is slow, nor comes to matter.
pub(crate) const FLOOR: f64 = -370.0;

/// Evaluates the body with the shortest polynomial that is `exp(x)` to 2e-15 for `|x| <= reach`,
/// or gives `None` if the reach is above 1.
macro_rules! with_short_exp {
    ($reach:expr, |$terms:ident| $body:expr) => {
        with_short_exp!($reach, $terms, $body, 4: 6e-4, 5: 4.5e-3, 6: 0.017, 7: 0.044, 8: 0.1, 9: 0.18, 10: 0.28, 11: 0.42, 15: 1.0)
    };
    ($reach:expr, $terms:ident, $body:expr, $($count:literal: $limit:literal),*) => {
        $(if $reach <= $limit {
            let $terms = &const { $crate::vector::economised_exp::<$count>(1.0, $limit) };
            Some($body)
        } else)* {
            None
        }
    };
}
pub(crate) use with_short_exp;

/// The `TERMS` coefficients, lowest power first, of a near-best polynomial for `exp(slope * x)`
/// on `|x| <= reach`. Its error is about `2 (slope * reach / 2)^TERMS / TERMS!`.
///
/// This is Chebyshev economisation: each power too high is traded for the lower ones of its
/// Chebyshev polynomial, which is the smallest polynomial that has that power.
pub(crate) const fn economised_exp<const TERMS: usize>(slope: f64, reach: f64) -> [f64; TERMS] {
    const TAYLOR_TERMS: usize = 26;
    let mut series = [1.0; TAYLOR_TERMS];
    let mut power = 1;
    while power < TAYLOR_TERMS {
        series[power] = series[power - 1] * slope / power as f64;
        power += 1;
    }
    while power > TERMS {
        power -= 1;
        let (mut term, mut step) = (series[power], 1);
        while 2 * step <= power {
            let lower = power - 2 * step;
            let ratio = ((lower + 2) * (lower + 1)) as f64 / (4 * step * (power - step)) as f64;
            term *= -ratio * reach * reach;
            series[lower] -= term;
            step += 1;
        }
    }
    *series.first_chunk().expect("no more terms than the series has")
}

/// Evaluates a polynomial given lowest power first.
#[inline(always)]
pub(crate) fn polynomial<S: Simd, const TERMS: usize>(
    simd: S,
    terms: &[f64; TERMS],
    x: Lanes<S>,
) -> Lanes<S> {
    // Horner's rule is one chain of dependent steps. Two chains cost one step more and half the wait.
    let (chains, step) = if TERMS <= 6 { (1, x) } else { (2, x * x) };
    let mut values = [x; 2];
    for power in (0..TERMS).rev() {
        let (value, term) = (&mut values[power % chains], splat(simd, terms[power]));
        *value = if power + chains < TERMS { value.mul_add(step, term) } else { term };
    }
    if chains == 1 { values[0] } else { values[1].mul_add(x, values[0]) }
}

/// `exp(x)` for `x <= 0`, to a relative error of 4e-16 times `1 + |x|`; 0 below [`FLOOR`].
#[inline(always)]
pub(crate) fn exp<S: Simd>(simd: S, x: Lanes<S>) -> Lanes<S> {
    const TERMS: [f64; 11] = economised_exp(1.0, LN_2 / 2.0);
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let fraction = polynomial(simd, &TERMS, (rounded - ROUNDER).mul_add(-LN_2, x));
    let scaled = S::f64s::from_bits(fraction.to_bits() + (rounded.to_bits() << 52));
    x.simd_gt(FLOOR).select(scaled, splat(simd, 0.0))
}

/// `ln(exp(a) + exp(b))`, where at most one of the two is minus infinity.
#[inline(always)]
pub(crate) fn ln_add_exp<S: Simd>(simd: S, a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    // ln(1 + u) = 2 atanh(s) for s = u / (2 + u), and s is at most 1/3.
    const TWICE_ATANH: [f64; 16] = {
        let (mut terms, mut power) = ([0.0; 16], 0);
        while power < terms.len() {
            terms[power] = 2.0 / (2 * power + 1) as f64;
            power += 1;
        }
        terms
    };
    let u = exp(simd, -(a - b).abs());
    let s = u / (u + 2.0);
    s.mul_add(polynomial(simd, &TWICE_ATANH, s * s), a.max(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::vectorised;

    #[test]
    fn exp_agrees_with_the_standard_library() {
        for x in (0..36_999).map(|step| f64::from(step) * -0.01) {
            let ours = vectorised!(simd => exp(simd, splat(simd, x))[0]);
            assert!((ours / x.exp() - 1.0).abs() <= 4e-16 * (1.0 - x), "exp({x}) = {ours}");
        }
        for (x, expected) in [(0.0, 1.0), (-371.0, 0.0), (-1e300, 0.0), (f64::NEG_INFINITY, 0.0)] {
            assert_eq!(vectorised!(simd => exp(simd, splat(simd, x))[0]), expected);
        }
    }

    #[test]
    fn ln_add_exp_agrees_with_the_standard_library() {
        for x in (0..5000).map(|step| f64::from(step) * -0.01).chain([f64::NEG_INFINITY]) {
            let ours = vectorised!(simd => ln_add_exp(simd, splat(simd, x), splat(simd, 0.0))[0]);
            assert!((ours - x.exp().ln_1p()).abs() <= 4e-16, "at {x}: {ours}");
        }
    }
}
