//! Independent 0/1 losses.

use rand::distr::{self, Distribution};

use crate::parameter::coin;
use crate::{LossProcess, ParameterError, Stream};

/// Losses of 0 or 1, independent across rounds and experts, each expert with its own mean.
///
/// ```
/// use de_adversary::{Bernoulli, LossProcess, stream};
///
/// let mut row = [0.5; 2];
/// Bernoulli::new(&[0.0, 1.0], stream(1, 0))?.draw_all(&mut row);
/// assert_eq!(row, [0.0, 1.0]);
/// # Ok::<(), de_adversary::ParameterError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bernoulli {
    coins: Vec<distr::Bernoulli>,
    stream: Stream,
}

impl Bernoulli {
    /// One expert for each of `means`, which lie in `[0, 1]`.
    pub fn new(means: &[f64], stream: Stream) -> Result<Self, ParameterError> {
        Ok(Self {
            coins: means.iter().map(|&mean| coin("mean", mean)).collect::<Result<_, _>>()?,
            stream,
        })
    }

    pub(crate) fn set_mean(&mut self, expert: usize, mean: f64) -> Result<(), ParameterError> {
        self.coins[expert] = coin("mean", mean)?;
        Ok(())
    }

    /// Means evenly spaced around 1/2. Expert 0 is the best, and the last is worse by `spread`.
    pub fn evenly_spaced(
        experts: usize,
        spread: f64,
        stream: Stream,
    ) -> Result<Self, ParameterError> {
        ParameterError::unless_probability("spread", spread)?;
        let gaps = experts.saturating_sub(1).max(1) as f64;
        let means: Vec<f64> =
            (0..experts).map(|rank| 0.5 + spread * (rank as f64 / gaps - 0.5)).collect();
        Self::new(&means, stream)
    }
}

impl LossProcess for Bernoulli {
    fn experts(&self) -> usize {
        self.coins.len()
    }

    #[inline]
    fn next_loss(&mut self, expert: usize) -> f64 {
        f64::from(self.coins[expert].sample(&mut self.stream))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream;

    #[test]
    fn present_experts_get_their_own_means() {
        let rounds = 40_000;
        let mut rows = vec![0.0; 3 * rounds];
        Bernoulli::evenly_spaced(5, 0.8, stream(1, 0)).unwrap().draw(&[0, 1, 4], &mut rows);
        for (column, expected) in [0.1, 0.3, 0.9].into_iter().enumerate() {
            let mean = rows.iter().skip(column).step_by(3).sum::<f64>() / rounds as f64;
            // Four standard errors of a fair coin.
            assert!((mean - expected).abs() < 0.01, "column {column} has mean {mean}");
        }
    }

    #[test]
    fn a_mean_that_is_no_probability_is_refused() {
        for mean in [-0.1, 1.5, f64::NAN] {
            assert_eq!(
                Bernoulli::new(&[0.5, mean], stream(1, 0)).unwrap_err().value,
                mean.to_string()
            );
        }
    }
}
