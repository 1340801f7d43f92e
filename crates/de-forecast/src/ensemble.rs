//! The one loop for delayed forecasts: learn what is due, see who is present, forecast.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::mem;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::lesson::{Lesson, Scale};
use crate::passes::{normalise, widened};
use crate::rules::{AnyCombiner, Combiner};
use crate::step::{Cells, Latest, Step};
use crate::team::RollCall;
use crate::{Error, Expert, Issued, Row, Settings};

/// Forecasts now, and learns when the outcomes arrive.
///
/// It remembers the last `delay + wait` steps and a few numbers for each expert, so its size does
/// not grow with time. A step costs in proportion to the forecasts in it. A serialised ensemble
/// continues bit for bit, provided that the format keeps floats exactly.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Ensemble {
    settings: Settings,
    names: Vec<String>,
    combiners: Combiners,
    scale: Scale,
    /// How many steps have left `steps`.
    forgotten: u64,
    /// Boxed, as each is moved several times.
    steps: VecDeque<Box<Step>>,
    /// No earlier step has an outcome that is yet to be learned.
    #[serde(skip)]
    first_unlearned: u64,
    #[serde(skip)]
    numbers: HashMap<String, Expert>,
    #[serde(skip)]
    spare: Spare,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Combiners {
    /// If each series has its own, this one stays blank, to be copied for a new series.
    shared: AnyCombiner,
    by_series: BTreeMap<String, AnyCombiner>,
}

/// Buffers that are kept so that a step allocates nothing.
#[derive(Clone, Debug, Default)]
struct Spare {
    step: Option<Box<Step>>,
    cells: Vec<Cells>,
    rows: Vec<usize>,
    roll_call: RollCall,
    latest: Latest,
    /// One number for each expert.
    scratch: Vec<f64>,
}

/// What became of an outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observed {
    /// It is learned at the first step at which it is due.
    New,
    /// The row already had this outcome.
    Repeated,
    /// The row already had another outcome, which stands.
    Revised(f64),
}

impl Ensemble {
    /// An ensemble that has no experts yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            names: Vec::new(),
            combiners: Combiners {
                shared: settings.rule.build(&settings),
                by_series: BTreeMap::new(),
            },
            scale: Scale::default(),
            forgotten: 0,
            steps: VecDeque::new(),
            first_unlearned: 0,
            numbers: HashMap::new(),
            spare: Spare::default(),
        }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of the expert with this name, who is introduced if need be. An expert changes
    /// nothing until it forecasts.
    pub fn expert(&mut self, name: &str) -> Expert {
        self.find(name).unwrap_or_else(|| {
            self.numbers.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.spare.scratch.push(0.0);
            self.names.len() - 1
        })
    }

    /// The number of the expert with this name, if it has been introduced.
    pub fn find(&self, name: &str) -> Option<Expert> {
        self.numbers.get(name).copied()
    }

    /// The experts' names, by number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The steps that are still remembered, and so can take outcomes. The first of all is 0.
    #[inline]
    pub fn steps(&self) -> std::ops::Range<u64> {
        self.forgotten..self.forgotten + self.steps.len() as u64
    }

    /// Takes a step: learns the outcomes that are due, then forecasts all of these rows from the
    /// same state. Returns the step's number, under which its rows count from 0.
    pub fn forecast<'a>(&mut self, rows: impl IntoIterator<Item = Row<'a>>) -> Result<u64, Error> {
        let (mut step, now) = (self.spare.step.take().unwrap_or_default(), self.steps().end);
        step.cells = self.spare.cells.pop().unwrap_or_default();
        step.clear();
        for row in rows {
            step.push(row, self.names.len(), self.settings.loss, &mut self.spare.latest)?;
        }
        self.advance(&mut step, now);
        self.steps.push_back(step);
        if self.steps.len() as u64 > self.delay() + u64::from(self.settings.wait)
            && let Some(mut oldest) = self.steps.pop_front()
        {
            self.forgotten += 1;
            self.spare.recycle(&mut oldest);
            self.spare.step = Some(oldest);
        }
        Ok(now)
    }

    /// A row that has been forecast, with the combined forecast.
    pub fn issued(&self, step: u64, row: usize) -> Result<Issued<'_>, Error> {
        Ok(self.steps[self.place(step, row)?].issued(step, row))
    }

    /// All rows of a step, or none if it is not remembered.
    pub fn rows(&self, step: u64) -> impl Iterator<Item = Issued<'_>> {
        (0..).map_while(move |row| self.issued(step, row).ok())
    }

    /// The weights behind a row of the latest step, one for each of its [`Issued`] experts.
    pub fn weights(&mut self, row: usize) -> Result<&[f64], Error> {
        let step = &self.steps[self.place(self.steps().end.saturating_sub(1), row)?];
        let Some(pool) = step.cells.pool(row) else { return Ok(&[]) };
        let weights = &mut self.spare.scratch[..pool.values.len()];
        self.combiners.of(&self.settings, step, row).weigh(pool, weights);
        normalise(weights);
        Ok(weights)
    }

    /// Takes in a row's outcome, at any time while its step is remembered. However early it
    /// comes, it is not used before it is due.
    #[inline]
    pub fn observe(&mut self, step: u64, row: usize, outcome: f64) -> Result<Observed, Error> {
        self.settings.loss.check_outcome(outcome)?;
        let place = self.place(step, row)?;
        let record = &mut self.steps[place].records[row];
        Ok(match record.outcome {
            Some(first) if first == outcome => Observed::Repeated,
            Some(first) => Observed::Revised(first),
            None => {
                record.outcome = Some(outcome);
                self.first_unlearned = self.first_unlearned.min(step);
                Observed::New
            }
        })
    }

    fn delay(&self) -> u64 {
        self.settings.delay.get().into()
    }

    #[inline]
    fn place(&self, step: u64, row: usize) -> Result<usize, Error> {
        let place = self.steps().contains(&step).then(|| (step - self.forgotten) as usize);
        let place = place.filter(|&place| row < self.steps[place].records.len());
        place.ok_or(Error::UnknownRow { step, row })
    }

    /// All the arithmetic of a step, for which the vectors are chosen once.
    fn advance(&mut self, step: &mut Step, now: u64) {
        widened!({
            self.learn_what_is_due(now);
            self.combine(step, now);
        });
    }

    #[inline(always)]
    fn learn_what_is_due(&mut self, now: u64) {
        let first_early = (now + 1).saturating_sub(self.delay());
        for step in self.first_unlearned.max(self.forgotten)..first_early {
            self.learn((step - self.forgotten) as usize);
        }
        self.first_unlearned = first_early;
    }

    #[inline(always)]
    fn learn(&mut self, place: usize) {
        let Self { settings, combiners, scale, spare, .. } = self;
        let (step, loss) = (&mut self.steps[place], settings.loss);
        spare.rows.clear();
        for (row, record) in step.records.iter_mut().enumerate() {
            if record.outcome.is_some() && !mem::replace(&mut record.settled, true) {
                spare.rows.push(row);
            }
        }
        for rows in groups(&spare.rows, settings) {
            let combiner = combiners.of(settings, step, rows[0]);
            let lesson = Lesson {
                step,
                rows,
                team: spare.roll_call.take(&step.cells, rows),
                loss,
                gradient: settings.uses_gradient(),
                scale: scale.of(step, rows, loss),
                notes: settings.rule.notes(),
                skipped: 0,
            };
            combiner.learn(lesson, &mut spare.scratch);
        }
        if step.records.iter().all(|record| record.settled) {
            spare.recycle(step);
        }
    }

    #[inline(always)]
    fn combine(&mut self, step: &mut Step, now: u64) {
        let Self { settings, combiners, spare, .. } = self;
        let width = settings.rule.notes();
        step.cells.notes.resize(step.records.len() * width, 0.0);
        spare.rows.clear();
        spare.rows.extend((0..step.records.len()).filter(|&row| !step.records[row].settled));
        for rows in groups(&spare.rows, settings) {
            let combiner = combiners.of(settings, step, rows[0]);
            combiner.meet(now, spare.roll_call.take(&step.cells, rows));
            for &row in rows {
                let Some((pool, notes)) = step.cells.pool_and_notes(row, width) else { continue };
                notes[0] = combiner.forecast(pool, notes, &mut spare.scratch[..pool.values.len()]);
                step.records[row].forecast = Some(notes[0]);
            }
        }
    }

    fn is_consistent(&self) -> bool {
        let (known, rule) = (self.names.len(), self.settings.rule);
        let kind = mem::discriminant(&rule.build(&self.settings));
        let mut combiners = self.combiners.by_series.values().chain([&self.combiners.shared]);
        self.numbers.len() == known
            && self.forgotten < u64::MAX / 2
            && self.steps.iter().all(|step| step.is_consistent(known, rule.notes()))
            && combiners.all(|combiner| mem::discriminant(combiner) == kind)
    }
}

impl Spare {
    #[inline(always)]
    fn recycle(&mut self, step: &mut Step) {
        if step.cells.notes.capacity() > 0 {
            self.cells.push(mem::take(&mut step.cells));
        }
    }
}

/// Splits rows into those that share weights.
fn groups<'a>(
    rows: &'a [usize],
    settings: &Settings,
) -> impl Iterator<Item = &'a [usize]> + use<'a> {
    rows.chunks(if settings.per_series { 1 } else { usize::MAX })
}

impl Combiners {
    #[inline(always)]
    fn of(&mut self, settings: &Settings, step: &Step, row: usize) -> &mut AnyCombiner {
        if !settings.per_series {
            return &mut self.shared;
        }
        let series = step.series(row);
        if !self.by_series.contains_key(series) {
            self.by_series.insert(series.to_owned(), self.shared.clone());
        }
        self.by_series.get_mut(series).expect("it has just been put there")
    }
}

impl Serialize for Ensemble {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Ensemble {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut ensemble = Self::deserialize(deserializer)?;
        ensemble.numbers = ensemble.names.iter().cloned().zip(0..).collect();
        ensemble.spare.scratch = vec![0.0; ensemble.names.len()];
        Some(ensemble)
            .filter(Self::is_consistent)
            .ok_or_else(|| de::Error::custom("the parts of the stored ensemble do not match"))
    }
}
