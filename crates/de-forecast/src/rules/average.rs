//! The rules that learn nothing.

use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::Combiner;
use crate::median::middles;
use crate::passes::sum_by;
use crate::pool::Pool;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mean;

impl Combiner for Mean {
    #[inline(always)]
    fn weigh(&mut self, _: impl Simd, _: &Pool, weights: &mut [f64]) {
        weights.fill(1.0);
    }

    #[inline(always)]
    fn forecast(&mut self, simd: impl Simd, pool: &Pool, _: &mut [f64], _: &mut [f64]) -> f64 {
        pool.mean_of(simd, &pool.values)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Median;

impl Median {
    #[inline(always)]
    pub(crate) fn of(
        simd: impl Simd,
        values: &[f64],
        ends: (f64, f64),
        scratch: &mut [f64],
    ) -> f64 {
        let (lower, upper) = middles(simd, values, ends, scratch);
        lower.midpoint(upper)
    }
}

impl Combiner for Median {
    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        let (lower, upper) = middles(simd, &pool.values, pool.ends(), weights);
        weights.fill(0.0);
        award(simd, pool, lower, 0.5, weights);
        award(simd, pool, upper, 0.5, weights);
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        _: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        Self::of(simd, &pool.values, pool.ends(), scratch)
    }
}

/// Divides `share` among those who forecast `value`, so that their order does not matter.
#[inline(always)]
pub(super) fn award(simd: impl Simd, pool: &Pool, value: f64, share: f64, weights: &mut [f64]) {
    let each = share / sum_by(simd, &pool.values, |other| f64::from(other == value));
    for (weight, &other) in weights.iter_mut().zip(&pool.values) {
        *weight += if other == value { each } else { 0.0 };
    }
}
