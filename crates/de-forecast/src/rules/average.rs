//! The rules that learn nothing.

use serde::{Deserialize, Serialize};

use super::Combiner;
use crate::median::middles;
use crate::passes::sum_by;
use crate::step::Pool;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mean;

impl Combiner for Mean {
    fn weigh(&mut self, _: Pool<'_>, weights: &mut [f64]) {
        weights.fill(1.0);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Median;

impl Median {
    #[inline(always)]
    pub(crate) fn of(values: &[f64], ends: (f64, f64), scratch: &mut [f64]) -> f64 {
        let (lower, upper) = middles(values, ends, scratch);
        lower.midpoint(upper)
    }
}

impl Combiner for Median {
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        let (lower, upper) = middles(pool.values, pool.ends(), weights);
        weights.fill(0.0);
        award(pool, lower, 0.5, weights);
        award(pool, upper, 0.5, weights);
    }

    fn forecast(&mut self, pool: Pool<'_>, _: &mut [f64], scratch: &mut [f64]) -> f64 {
        Self::of(pool.values, pool.ends(), scratch)
    }
}

/// Divides `share` among those who forecast `value`, so that their order does not matter.
pub(super) fn award(pool: Pool<'_>, value: f64, share: f64, weights: &mut [f64]) {
    let each = share / sum_by(pool.values, |other| f64::from(other == value));
    for (weight, &other) in weights.iter_mut().zip(pool.values) {
        *weight += if other == value { each } else { 0.0 };
    }
}
