//! Drawing one expert from a distribution over the awake.

use rand::RngExt;

use crate::Stream;

/// Draws a place in proportion to `weights`.
pub(super) fn draw(weights: &[f64], stream: &mut Stream) -> usize {
    // Both sums run in the same order, so the point lies below the last: no weight of 0 is ever
    // drawn.
    let point = stream.random::<f64>() * weights.iter().sum::<f64>();
    let mut sum = 0.0;
    let passed = weights.iter().filter(|&weight| {
        sum += weight;
        sum <= point
    });
    passed.count()
}

/// Exponential weights over all experts, renormalised on the awake.
///
/// They are taken afresh from the totals, since next to a sleeping leader every awake weight may
/// underflow.
#[derive(Clone, Debug)]
pub(super) struct AwakeWeights {
    pub(super) rate: f64,
    pub(super) totals: Vec<f64>,
    weights: Vec<f64>,
    stream: Stream,
}

impl AwakeWeights {
    pub(super) fn new(experts: usize, rate: f64, stream: Stream) -> Self {
        Self { rate, totals: vec![0.0; experts], weights: Vec::new(), stream }
    }

    /// An expert's weight in units of the weight of one whose total is `unit`.
    pub(super) fn weight(&self, expert: usize, unit: f64) -> f64 {
        (self.rate * (unit - self.totals[expert])).exp()
    }

    pub(super) fn draw(&mut self, awake: &[usize]) -> usize {
        let lead = awake.iter().map(|&expert| self.totals[expert]).fold(f64::INFINITY, f64::min);
        let mut weights = std::mem::take(&mut self.weights);
        weights.clear();
        weights.extend(awake.iter().map(|&expert| self.weight(expert, lead)));
        self.weights = weights;
        awake[draw(&self.weights, &mut self.stream)]
    }
}
