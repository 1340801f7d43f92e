//! What an experiment must satisfy under any protocol.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use de_adversary::Value;

use crate::experiment::FIELDS;
use crate::{Entry, Experiment, ExperimentError, Key, Problem, Seat};

/// The most cells in an experiment: adversaries times points of the sweep.
pub const MAX_CELLS: u64 = 10_000;
/// The most learners in an experiment.
pub const MAX_LEARNERS: u64 = 100;
/// The most regrets that an experiment records: cells x trials x learners x (1 + points of a curve).
pub const MAX_REGRETS: u64 = 10_000_000;

/// The most parameter values that all cells together hand to their learners and adversaries.
const MAX_VALUES: u64 = 10_000_000;

/// Points of a curve when there is no sweep to draw.
const DEFAULT_CURVE: u64 = 50;

/// Checks all that needs no protocol, and settles the number of points on a curve.
pub(super) fn check_shape(experiment: &Experiment) -> Result<u64, ExperimentError> {
    let field = |name: &str| Key::Field(name.to_owned());
    let shared = experiment.parameters.keys().map(|name| ("parameters", name));
    for (section, name) in shared.chain(experiment.sweep.keys().map(|name| ("sweep", name))) {
        check_placed(name, Key::Shared(section, name.clone()))?;
    }
    for (name, value) in &experiment.parameters {
        check_finite(value, &Key::Shared("parameters", name.clone()))?;
    }
    for (name, values) in &experiment.sweep {
        let key = Key::Shared("sweep", name.clone());
        if experiment.parameters.contains_key(name) {
            let remedy = "keep it under [parameters] or under [sweep]";
            return Err(key.error(Problem::Repeated { name: name.clone(), remedy }));
        }
        values.iter().try_for_each(|value| check_finite(value, &key))?;
        check_distinct(values.iter().map(Value::to_string), "remove one", |_| key.clone(), &key)?;
    }
    check_entries("learners", &experiment.learners)?;
    check_entries("adversaries", &experiment.adversaries)?;
    if let Some(x) = &experiment.x
        && !experiment.numeric_sweeps().any(|name| name == x)
    {
        return Err(field("x").error(Problem::unknown(
            "swept number",
            x,
            experiment.numeric_sweeps(),
        )));
    }
    if experiment.trials == 0 {
        return Err(field("trials").error(Problem::Empty));
    }

    let learners = experiment.learners.len() as u128;
    check_size("learners", learners, MAX_LEARNERS, field("learners"))?;
    let sizes = experiment.sweep.values().map(|values| values.len() as u128);
    let cells = sizes.fold(experiment.adversaries.len() as u128, u128::saturating_mul);
    check_size("cells (adversaries x swept values)", cells, MAX_CELLS, field("sweep"))?;

    let values = values_handed_out(experiment, cells);
    check_size("parameter values (cells x learners x values)", values, MAX_VALUES, Key::Whole)?;
    let scores = cells * learners * u128::from(experiment.trials);
    check_size("regrets (cells x trials x learners)", scores, MAX_REGRETS, field("trials"))?;
    let room = MAX_REGRETS / scores as u64 - 1;
    let default = if experiment.x_axis().is_some() { 0 } else { DEFAULT_CURVE.min(room) };
    let curve = experiment.curve.unwrap_or(default);
    let regrets = scores * (u128::from(curve) + 1);
    check_size(
        "regrets (cells x trials x learners x points)",
        regrets,
        MAX_REGRETS,
        field("curve"),
    )?;
    Ok(curve)
}

/// Every learner and adversary of every cell gets a copy of its parameters.
fn values_handed_out(experiment: &Experiment, cells: u128) -> u128 {
    let total = |table: &BTreeMap<String, Value>| {
        table.iter().map(|(name, value)| bulk(name, value)).sum::<u128>()
    };
    let largest =
        |(name, values): (&String, &Vec<Value>)| values.iter().map(|value| bulk(name, value)).max();
    let shared =
        total(&experiment.parameters) + experiment.sweep.iter().filter_map(largest).sum::<u128>();
    let seats = |entries: &[Entry]| {
        entries.iter().map(|entry| shared + total(&entry.parameters)).sum::<u128>()
    };
    let points = cells / experiment.adversaries.len() as u128;
    cells * seats(&experiment.learners) + points * seats(&experiment.adversaries)
}

/// How many values a parameter holds. A long name or word counts as several.
fn bulk(name: &str, value: &Value) -> u128 {
    let contents = match value {
        Value::List(values) => values.iter().map(|value| bulk("", value)).sum(),
        Value::Word(word) => word.len() as u128 / 32,
        _ => 0,
    };
    1 + name.len() as u128 / 32 + contents
}

fn check_entries(list: &'static str, entries: &[Entry]) -> Result<(), ExperimentError> {
    for (index, entry) in entries.iter().enumerate() {
        for (name, value) in &entry.parameters {
            let key = Key::Entry(list, index, Some(name.clone()));
            check_finite(value, &key)?;
            check_placed(name, key)?;
        }
    }
    let (captions, remedy) =
        (entries.iter().map(Entry::caption), "remove one, or give it a `label`");
    check_distinct(
        captions,
        remedy,
        |index| Key::Entry(list, index, None),
        &Key::Field(list.to_owned()),
    )
}

fn check_placed(name: &str, key: Key) -> Result<(), ExperimentError> {
    if FIELDS.contains(&name) {
        Err(key.error(Problem::Misplaced(name.to_owned())))
    } else {
        Ok(())
    }
}

/// Journals are JSON, which has no infinity.
fn check_finite(value: &Value, key: &Key) -> Result<(), ExperimentError> {
    match value {
        Value::Number(number) if !number.is_finite() => {
            Err(key.clone().error(Problem::NotFinite(*number)))
        }
        Value::List(values) => values.iter().try_for_each(|value| check_finite(value, key)),
        _ => Ok(()),
    }
}

/// Refuses an empty list, and a name that stands twice in it.
fn check_distinct(
    names: impl Iterator<Item = String>,
    remedy: &'static str,
    item: impl Fn(usize) -> Key,
    list: &Key,
) -> Result<(), ExperimentError> {
    let mut seen = HashSet::new();
    for (index, name) in names.enumerate() {
        if let Some(name) = seen.replace(name) {
            return Err(item(index).error(Problem::Repeated { name, remedy }));
        }
    }
    if seen.is_empty() { Err(list.clone().error(Problem::Empty)) } else { Ok(()) }
}

fn check_size(
    what: &'static str,
    asked: u128,
    limit: u64,
    key: Key,
) -> Result<(), ExperimentError> {
    if asked > limit.into() {
        Err(key.error(Problem::TooLarge { what, asked, limit }))
    } else {
        Ok(())
    }
}

/// The parameters that each entry has asked for, in any cell.
pub(super) struct Readers {
    adversaries: Vec<BTreeSet<&'static str>>,
    learners: Vec<BTreeSet<&'static str>>,
}

impl Readers {
    pub(super) fn new(experiment: &Experiment) -> Self {
        let blank = |entries: &[Entry]| vec![BTreeSet::new(); entries.len()];
        Self { adversaries: blank(&experiment.adversaries), learners: blank(&experiment.learners) }
    }

    pub(super) fn note(&mut self, index: usize, adversary: &Seat, learners: &[Seat]) {
        self.adversaries[index].extend(adversary.asked());
        for (asked, learner) in self.learners.iter_mut().zip(learners) {
            asked.extend(learner.asked());
        }
    }

    /// Refuses a parameter that nothing reads: a slip would otherwise play the default in silence.
    pub(super) fn check_all_read(&self, experiment: &Experiment) -> Result<(), ExperimentError> {
        let (mut known, mut inherited) = (BTreeSet::new(), BTreeSet::new());
        let lists = [
            ("adversaries", &experiment.adversaries, &self.adversaries),
            ("learners", &experiment.learners, &self.learners),
        ];
        for (list, entries, asked) in lists {
            for (index, (entry, asked)) in entries.iter().zip(asked).enumerate() {
                if let Some(name) =
                    entry.parameters.keys().find(|name| !asked.contains(name.as_str()))
                {
                    let problem = Problem::unknown("parameter", name, asked.iter().copied());
                    return Err(Key::Entry(list, index, Some(name.clone())).error(problem));
                }
                known.extend(asked.iter().copied());
                inherited.extend(
                    asked.iter().copied().filter(|&name| !entry.parameters.contains_key(name)),
                );
            }
        }
        let shared = experiment.parameters.keys().map(|name| ("parameters", name));
        for (section, name) in shared.chain(experiment.sweep.keys().map(|name| ("sweep", name))) {
            let problem = if !known.contains(name.as_str()) {
                Problem::unknown("parameter", name, known)
            } else if !inherited.contains(name.as_str()) {
                let remedy = "every entry that reads it has its own, so this one has no effect";
                Problem::Repeated { name: name.clone(), remedy }
            } else {
                continue;
            };
            return Err(Key::Shared(section, name.clone()).error(problem));
        }
        Ok(())
    }
}
