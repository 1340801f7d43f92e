//! What the plots show, sampled so that it does not grow with time.

use super::State;
use crate::error::{Error, Result};

const MOST_SAMPLES: usize = 512;
/// With very many experts there are fewer samples, so as to hold no more weights than this.
const MOST_WEIGHTS: usize = 1 << 24;
const MOST_ROWS_A_SAMPLE: usize = 64;

/// Every `2^doublings`-th step of this run.
#[derive(Default)]
pub(super) struct Trace {
    samples: Vec<Sample>,
    doublings: u32,
    steps: u64,
}

pub(super) struct Sample {
    pub(super) step: u64,
    pub(super) label: String,
    pub(super) weights: Vec<f64>,
    /// The total loss so far of each baseline, and of the combination on the baseline's rows.
    pub(super) totals: Vec<(f64, f64)>,
    /// Means over the rows. They are NaN where a row has no outcome.
    pub(super) forecast: f64,
    pub(super) outcome: f64,
    /// The outcomes and the forecasts of some of the rows.
    pub(super) pairs: Vec<(f64, f64)>,
}

impl Trace {
    /// Looks at the step that has just been taken.
    pub(super) fn follow(&mut self, state: &mut State) -> Result<()> {
        if self.steps.is_multiple_of(1 << self.doublings) {
            self.samples.push(Sample::of(state)?);
        }
        self.steps += 1;
        let room = (MOST_WEIGHTS / state.ensemble.names().len().max(1)).clamp(8, MOST_SAMPLES);
        if self.samples.len() > room {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.doublings += 1;
        }
        Ok(())
    }

    /// The samples, which end with the latest step.
    pub(super) fn finish(mut self, state: &mut State) -> Result<Vec<Sample>> {
        let latest = Sample::of(state)?;
        self.samples.pop_if(|sample| sample.step == latest.step);
        self.samples.push(latest);
        Ok(self.samples)
    }
}

impl Sample {
    fn of(state: &mut State) -> Result<Self> {
        let step = state.ensemble.steps().end.saturating_sub(1);
        let pairs = Vec::from_iter(
            state
                .ensemble
                .rows(step)
                .filter_map(|issued| Some((issued.outcome.unwrap_or(f64::NAN), issued.forecast?))),
        );
        let mean =
            |part: fn(&(f64, f64)) -> f64| pairs.iter().map(part).sum::<f64>() / pairs.len() as f64;
        let stride = pairs.len().div_ceil(MOST_ROWS_A_SAMPLE).max(1);
        Ok(Self {
            step,
            label: state.attendance.latest_label().to_owned(),
            weights: latest_weights(state)?,
            totals: state.scorecard.baselines().iter().map(|b| (b.loss, b.combined_loss)).collect(),
            outcome: mean(|pair| pair.0),
            forecast: mean(|pair| pair.1),
            pairs: pairs.iter().copied().step_by(stride).collect(),
        })
    }
}

/// Each expert's weight at the latest step, averaged over its rows. NaN for the absent.
pub(super) fn latest_weights(state: &mut State) -> Result<Vec<f64>> {
    let ensemble = &mut state.ensemble;
    let step = ensemble.steps().end.saturating_sub(1);
    let count = ensemble.rows(step).filter(|issued| issued.forecast.is_some()).count() as f64;
    let mut means = vec![f64::NAN; ensemble.names().len()];
    for row in 0..ensemble.rows(step).count() {
        let weights = ensemble.weights(row).map_err(Error::failed)?.to_vec();
        let experts = ensemble.issued(step, row).map_err(Error::failed)?.row.experts;
        for (&expert, weight) in experts.iter().zip(weights) {
            // `max` passes over NaN.
            means[expert] = means[expert].max(0.0) + weight / count;
        }
    }
    Ok(means)
}
