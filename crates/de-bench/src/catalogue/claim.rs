//! Statements that a run can refute.

use serde::Serialize;

/// A statement about a figure, with the number that decides it.
///
/// The constructors put the limit into the text, and a NaN never holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Claim {
    /// What is claimed.
    pub claim: String,
    /// What this run gave.
    pub measured: f64,
    /// Whether that bears the claim out.
    pub holds: bool,
}

impl Claim {
    /// `quantity` is at most `limit`.
    pub(crate) fn at_most(quantity: &str, measured: f64, limit: f64) -> Self {
        Self {
            claim: format!("{quantity} is at most {}", short(limit)),
            measured,
            holds: measured <= limit,
        }
    }

    /// `quantity` is at least `limit`.
    pub(crate) fn at_least(quantity: &str, measured: f64, limit: f64) -> Self {
        Self {
            claim: format!("{quantity} is at least {}", short(limit)),
            measured,
            holds: measured >= limit,
        }
    }

    /// `quantity` is within `tolerance` of `target`.
    pub(crate) fn near(quantity: &str, measured: f64, target: f64, tolerance: f64) -> Self {
        let claim = format!("{quantity} is {} ± {}", short(target), short(tolerance));
        Self { claim, measured, holds: (measured - target).abs() <= tolerance }
    }
}

fn short(limit: f64) -> String {
    if limit != 0.0 && limit.abs() < 1e-3 {
        format!("{limit:e}")
    } else {
        ((limit * 1e4).round() / 1e4).to_string()
    }
}

/// The largest value. It is NaN if one is, or if there are none, so that no claim holds by default.
pub(crate) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().reduce(|a, b| if a.is_nan() || a > b { a } else { b }).unwrap_or(f64::NAN)
}

/// The smallest value, as wary as [`largest`].
pub(crate) fn smallest(values: impl IntoIterator<Item = f64>) -> f64 {
    -largest(values.into_iter().map(|value| -value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_fail_on_the_wrong_side_and_on_no_evidence() {
        assert!(Claim::at_most("x", largest([1.0, 2.0]), 2.0).holds);
        assert!(!Claim::at_most("x", largest([3.0, 1.0]), 2.0).holds);
        assert!(!Claim::at_least("x", smallest([3.0, 1.0]), 2.0).holds);
        assert!(!Claim::near("x", 0.56, 0.5, 0.05).holds);
        for values in [&[][..], &[f64::NAN, 1.0], &[1.0, f64::NAN]] {
            assert!(!Claim::at_most("x", largest(values.iter().copied()), 2.0).holds);
        }
    }
}
