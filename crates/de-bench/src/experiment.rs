//! An experiment as data, read from TOML or put together in Rust.

use std::collections::BTreeMap;

use de_adversary::Value;
use serde::{Deserialize, Serialize};

use crate::{ExperimentError, Key, Problem};

/// Learners x adversaries x swept parameters x trials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    /// The title of its figures.
    pub title: Option<String>,
    /// The rules of play, and with them the lists of learners and adversaries. The default is
    /// full information.
    pub protocol: Option<String>,
    /// Games per adversary and point of the sweep.
    pub trials: u64,
    /// With a trial's index, it fixes all of the trial's random numbers.
    pub seed: u64,
    /// At how many evenly spaced rounds to record the regret so far.
    pub curve: Option<u64>,
    /// The swept parameter for the figure's x axis. The default is the one with the most values.
    pub x: Option<String>,
    /// All of them face the same games.
    pub learners: Vec<Entry>,
    /// Each is played at every point of the sweep.
    pub adversaries: Vec<Entry>,
    /// Parameters for every learner and adversary that reads them.
    pub parameters: BTreeMap<String, Value>,
    /// Parameters with several values. Every combination is played.
    pub sweep: BTreeMap<String, Vec<Value>>,
}

/// The fields above, for suggestions.
pub(crate) const FIELDS: [&str; 10] = [
    "title",
    "protocol",
    "trials",
    "seed",
    "curve",
    "x",
    "learners",
    "adversaries",
    "parameters",
    "sweep",
];

impl Default for Experiment {
    fn default() -> Self {
        Self {
            title: None,
            protocol: None,
            trials: 100,
            seed: 0,
            curve: None,
            x: None,
            learners: Vec::new(),
            adversaries: Vec::new(),
            parameters: BTreeMap::new(),
            sweep: BTreeMap::new(),
        }
    }
}

impl Experiment {
    /// Reads an experiment file. Names and values are checked by [`plan`](Self::plan).
    pub fn from_toml(text: &str) -> Result<Self, ExperimentError> {
        let malformed = |error: toml::de::Error| {
            let key = error.span().map_or(Key::Whole, |span| Key::Offset(span.start));
            key.error(Problem::Malformed(error.message().to_owned()))
        };
        let table = toml::de::DeTable::parse(text).map_err(malformed)?;
        for field in table.get_ref().keys().map(|field| field.get_ref().as_ref()) {
            if !FIELDS.contains(&field) {
                return Err(
                    Key::Field(field.to_owned()).error(Problem::unknown("key", field, FIELDS))
                );
            }
        }
        Self::deserialize(toml::de::Deserializer::from(table)).map_err(malformed)
    }

    /// `trials` games of the `learners` against each of the `adversaries`.
    pub fn new(
        learners: impl IntoIterator<Item = impl Into<Entry>>,
        adversaries: impl IntoIterator<Item = impl Into<Entry>>,
        trials: u64,
    ) -> Self {
        let learners = learners.into_iter().map(Into::into).collect();
        let adversaries = adversaries.into_iter().map(Into::into).collect();
        Self { learners, adversaries, trials, curve: Some(0), ..Self::default() }
    }

    /// Sets a parameter for every learner and adversary that reads it.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }

    /// Sweeps a parameter over `values`.
    pub fn sweeping(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        self.sweep.insert(name.to_owned(), values.into_iter().map(Into::into).collect());
        self
    }

    /// Records the regret so far at this many rounds.
    pub fn with_curve(self, points: u64) -> Self {
        Self { curve: Some(points), ..self }
    }

    /// The swept parameter that figures put on the x axis, if any has numbers for values.
    pub(crate) fn x_axis(&self) -> Option<&str> {
        let longest = || self.numeric_sweeps().max_by_key(|&name| self.sweep[name].len());
        self.x.as_deref().or_else(longest)
    }

    pub(crate) fn numeric_sweeps(&self) -> impl Iterator<Item = &str> {
        let numeric = |values: &[Value]| values.iter().all(|value| value.number().is_some());
        self.sweep.iter().filter(move |(_, values)| numeric(values)).map(|(name, _)| name.as_str())
    }
}

/// A learner or an adversary in an experiment: a name, or a table with a name and parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written")]
pub struct Entry {
    /// Its name in the protocol's list.
    pub name: String,
    /// What tables and figures call it. The default is its name and parameters.
    pub label: Option<String>,
    /// Its own parameters, which override the experiment's.
    #[serde(flatten)]
    pub parameters: BTreeMap<String, Value>,
}

impl Entry {
    /// An entry with no parameters of its own.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), label: None, parameters: BTreeMap::new() }
    }

    /// Sets a parameter for this entry alone.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }

    /// Sets what tables and figures call it.
    pub fn labelled(self, label: &str) -> Self {
        Self { label: Some(label.to_owned()), ..self }
    }

    pub(crate) fn caption(&self) -> String {
        self.label.clone().unwrap_or_else(|| with_settings(&self.name, &self.parameters))
    }
}

impl From<&str> for Entry {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// `name (a = 1, b = 2)`, or just the name.
pub(crate) fn with_settings<'a>(
    name: &str,
    settings: impl IntoIterator<Item = (&'a String, &'a Value)>,
) -> String {
    let settings: Vec<_> =
        settings.into_iter().map(|(key, value)| format!("{key} = {value}")).collect();
    if settings.is_empty() { name.to_owned() } else { format!("{name} ({})", settings.join(", ")) }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a name in quotes, or a table such as { name = \"hpu\", rate = 0.1 }"
)]
enum Written {
    Name(String),
    Table {
        name: String,
        label: Option<String>,
        #[serde(flatten)]
        parameters: BTreeMap<String, Value>,
    },
}

impl From<Written> for Entry {
    fn from(written: Written) -> Self {
        match written {
            Written::Name(name) => Self::new(&name),
            Written::Table { name, label, parameters } => Self { name, label, parameters },
        }
    }
}
