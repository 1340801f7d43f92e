use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{Loss, Rule};

/// How an [`Ensemble`](crate::Ensemble) combines and learns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// By default `auto`.
    pub rule: Rule,
    /// By default the square loss.
    pub loss: Loss,
    /// Whether to learn from the loss's tangent at the combined forecast, which lets a rule
    /// compete with mixtures and not only with single experts. `None` leaves it to the rule.
    pub gradient: Option<bool>,
    /// An outcome is first used this many steps after its forecast. By default 1.
    pub delay: NonZeroU32,
    /// For how many steps more a row waits for a late outcome. By default 20.
    pub wait: u32,
    /// Whether each series has weights of its own. By default all share theirs. With this,
    /// a step should have at most one row of each series.
    pub per_series: bool,
}

impl Settings {
    /// Whether the gradient trick is in use, by choice or by the rule's default.
    pub fn uses_gradient(&self) -> bool {
        self.gradient.unwrap_or(self.rule.prefers_gradient())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            loss: Loss::SQUARE,
            gradient: None,
            delay: NonZeroU32::MIN,
            wait: 20,
            per_series: false,
        }
    }
}
