//! Exponentials of whole rows, several times as quick as the standard library's one by one.

use fearless_simd::prelude::*;

use crate::vector::{self, Lanes, splat, sweep, vectorised};

/// Replaces each `x <= 0` by `exp(x)`, to a relative error of 4e-16 times `1 + |x|`. A result
/// below 1e-160 may become 0.
pub fn exp(row: &mut [f64]) {
    vectorised!(simd => map(simd, row, #[inline(always)] |x| vector::exp(simd, x)));
}

/// Replaces each `x` by `ln(exp(x) + exp(other))`, for a finite `other`.
pub fn ln_add_exp(row: &mut [f64], other: f64) {
    vectorised!(simd => {
        let other = splat(simd, other);
        map(simd, row, #[inline(always)] |x| vector::ln_add_exp(simd, x, other));
    });
}

#[inline(always)]
fn map<S: Simd>(simd: S, row: &mut [f64], function: impl Fn(Lanes<S>) -> Lanes<S>) {
    sweep!(simd, row.len(), |at| at.write_within(row, function(at.read(row, 0.0))));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_any_length_agree_with_the_standard_library() {
        for length in 0..14 {
            let row = Vec::from_iter((0..length).map(|place| f64::from(place) * -0.7));
            let (mut powers, mut sums) = (row.clone(), row.clone());
            exp(&mut powers);
            ln_add_exp(&mut sums, -2.0);
            for ((x, power), sum) in row.iter().zip(powers).zip(sums) {
                assert!((power / x.exp() - 1.0).abs() < 1e-14, "{x} among {length}");
                assert!((sum - (x.exp() + (-2f64).exp()).ln()).abs() < 1e-14, "{x} among {length}");
            }
        }
    }
}
