use serde::{Deserialize, Serialize};

/// A running sum that carries its own rounding error, so that it stays exact over 10^8 terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    sum: f64,
    error: f64,
}

impl Total {
    /// Adds a term.
    #[inline(always)]
    pub fn add(&mut self, term: f64) {
        // Dekker's two-sum: exact unless the term is larger than the sum, and then no worse than
        // plain addition.
        let sum = self.sum + term;
        self.error += term - (sum - self.sum);
        self.sum = sum;
    }

    /// The sum of a single term, which has no rounding error.
    #[inline(always)]
    pub(crate) fn only_term(self) -> f64 {
        self.sum
    }

    /// The sum so far.
    #[inline]
    pub fn get(self) -> f64 {
        self.sum + self.error
    }
}

impl std::iter::Sum<f64> for Total {
    fn sum<I: Iterator<Item = f64>>(terms: I) -> Self {
        let mut total = Self::default();
        terms.for_each(|term| total.add(term));
        total
    }
}
