//! The refusal of a parameter.

use std::fmt::Display;

use rand::distr::Bernoulli;

/// A parameter that no game or learner can be built from.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` is {value}, but must be {rule}")]
pub struct ParameterError {
    /// The parameter, as experiment files spell it.
    pub name: &'static str,
    /// The rejected value.
    pub value: String,
    /// What would be accepted, to follow "must be".
    pub rule: String,
}

impl ParameterError {
    /// Refuses `value` unless `holds`. State what is allowed, so that a NaN fails.
    pub fn unless(
        holds: bool,
        name: &'static str,
        value: impl Display,
        rule: impl Display,
    ) -> Result<(), Self> {
        if holds {
            Ok(())
        } else {
            Err(Self { name, value: value.to_string(), rule: rule.to_string() })
        }
    }

    /// Refuses a value outside `[0, 1]`.
    pub fn unless_probability(name: &'static str, value: f64) -> Result<(), Self> {
        Self::unless((0.0..=1.0).contains(&value), name, value, "between 0 and 1")
    }
}

/// A coin with the chance that this parameter gives.
pub(crate) fn coin(name: &'static str, chance: f64) -> Result<Bernoulli, ParameterError> {
    ParameterError::unless_probability(name, chance)?;
    Ok(Bernoulli::new(chance).expect("the chance was checked"))
}
