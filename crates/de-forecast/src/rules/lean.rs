use serde::{Deserialize, Serialize};

/// Which way a forecast has lately missed. Experts tend to miss together, and the same way as
/// last time, which no choice among them can mend.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lean {
    upward: f64,
    either_way: f64,
}

impl Lean {
    /// From -1, if every forecast was too high, to 1.
    pub(super) fn direction(self) -> f64 {
        if self.either_way > 0.0 { self.upward / self.either_way } else { 0.0 }
    }

    pub(super) fn fade(&mut self, kept: f64) {
        (self.upward, self.either_way) = (kept * self.upward, kept * self.either_way);
    }

    /// Takes in what a higher forecast would have gained.
    pub(super) fn add(&mut self, gain: f64) {
        (self.upward, self.either_way) = (self.upward + gain, self.either_way + gain.abs());
    }
}
