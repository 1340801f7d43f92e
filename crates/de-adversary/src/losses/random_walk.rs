//! Losses that drift.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::{LossProcess, ParameterError, Stream};

/// Each loss starts uniform on `[0, 1]` and takes Gaussian steps, cut off at 0 and 1.
///
/// Neu and Valko (2014) use steps of standard deviation 0.002.
#[derive(Clone, Debug)]
pub struct RandomWalk {
    positions: Vec<f64>,
    step: f64,
    stream: Stream,
}

impl RandomWalk {
    /// Walks whose steps have the standard deviation `step`, from 0 to 1.
    pub fn new(experts: usize, step: f64, mut stream: Stream) -> Result<Self, ParameterError> {
        ParameterError::unless_probability("step", step)?;
        Ok(Self { positions: (0..experts).map(|_| stream.random()).collect(), step, stream })
    }
}

impl LossProcess for RandomWalk {
    fn experts(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    fn next_loss(&mut self, expert: usize) -> f64 {
        let loss = self.positions[expert];
        self.positions[expert] =
            (loss + self.step * self.stream.sample::<f64, _>(StandardNormal)).clamp(0.0, 1.0);
        loss
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream;

    #[test]
    fn steps_have_the_stated_size() {
        let mut walk = RandomWalk::new(10_000, 0.002, stream(2, 0)).unwrap();
        let (mut before, mut after) = (vec![0.0; 10_000], vec![0.0; 10_000]);
        walk.draw_all(&mut before);
        walk.draw_all(&mut after);
        let variance = before.iter().zip(&after).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / 1e4;
        assert!((variance.sqrt() / 0.002 - 1.0).abs() < 0.03, "steps of {}", variance.sqrt());
    }

    #[test]
    fn large_steps_are_cut_off_at_both_ends() {
        let mut losses = [0.5; 1000];
        RandomWalk::new(1, 1.0, stream(3, 0)).unwrap().draw(&[0], &mut losses);
        assert!(losses.iter().all(|loss| (0.0..=1.0).contains(loss)));
        assert!(losses.contains(&0.0) && losses.contains(&1.0));
    }
}
