//! The one loop for delayed forecasts: learn what is due, see who is present, forecast.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use fearless_simd::Simd;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::lesson::{Lesson, Scale};
use crate::names::Names;
use crate::passes::{normalise, widened};
use crate::pool::{Intake, Pool};
use crate::rules::{AnyCombiner, Combiner};
use crate::step::{Case, Record, Step};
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
    names: Names,
    combiners: Combiners,
    scale: Scale,
    /// How many steps have left `steps`.
    forgotten: u64,
    /// Boxed, as each is moved right after it is written.
    steps: VecDeque<Box<Step>>,
    /// No earlier step has an outcome that is yet to be learned.
    #[serde(skip)]
    first_unlearned: u64,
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
    /// The step that is being given.
    step: Box<Step>,
    #[expect(clippy::vec_box, reason = "each is moved to a row and back")]
    cases: Vec<Box<Case>>,
    roll_call: RollCall,
    intake: Intake,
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
            names: Names::default(),
            combiners: Combiners {
                shared: settings.rule.build(&settings),
                by_series: BTreeMap::new(),
            },
            scale: Scale::default(),
            forgotten: 0,
            steps: VecDeque::new(),
            first_unlearned: 0,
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
            self.spare.scratch.push(0.0);
            self.names.push(name.to_owned())
        })
    }

    /// The number of the expert with this name, if it has been introduced.
    pub fn find(&self, name: &str) -> Option<Expert> {
        self.names.find(name)
    }

    /// The experts' names, by number.
    pub fn names(&self) -> &[String] {
        self.names.list()
    }

    /// The steps that are still remembered, and so can take outcomes. The first of all is 0.
    #[inline]
    pub fn steps(&self) -> std::ops::Range<u64> {
        self.forgotten..self.forgotten + self.steps.len() as u64
    }

    /// Takes a step: learns the outcomes that are due, then forecasts all of these rows from the
    /// same state. Returns the step's number, under which its rows count from 0.
    // Inlined, as a copy of rows that have just been written waits for the whole step before.
    #[inline(always)]
    pub fn forecast<'a>(&mut self, rows: impl IntoIterator<Item = Row<'a>>) -> Result<u64, Error> {
        self.spare.step.clear(&mut self.spare.cases);
        rows.into_iter().try_for_each(|row| self.take_in(&row))?;
        Ok(self.advance())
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
        let record = &step.records[row];
        let Some(case) = &record.case else { return Ok(&[]) };
        let weights = &mut self.spare.scratch[..case.pool.values.len()];
        let combiner = self.combiners.of(&self.settings, &step.names, record);
        widened!(simd => combiner.weigh(simd, &case.pool, weights));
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

    /// Checks a row, and adds it to the step that is being given.
    fn take_in(&mut self, row: &Row<'_>) -> Result<(), Error> {
        let (Spare { step, cases, intake, .. }, settings) = (&mut self.spare, &self.settings);
        let blank = || Case::new(Pool::default(), vec![0.0; settings.rule.notes()]);
        let mut case = cases.pop().unwrap_or_else(blank);
        let (numbered, known) = ((step.records.len(), row), self.names.list().len());
        intake.fill(&mut case.pool, numbered, known, settings.loss)?;
        step.push(row.series, (!case.pool.values.is_empty()).then_some(case));
        Ok(())
    }

    /// Takes the step that has been given, and returns its number.
    fn advance(&mut self) -> u64 {
        let now = self.steps().end;
        widened!(simd => {
            self.learn_what_is_due(simd, now);
            self.combine(simd, now);
        });
        let is_full = self.steps.len() as u64 >= self.delay() + u64::from(self.settings.wait);
        self.forgotten += u64::from(is_full);
        let oldest = self.steps.pop_front_if(|_| is_full).unwrap_or_default();
        self.steps.push_back(mem::replace(&mut self.spare.step, oldest));
        now
    }

    #[inline(always)]
    fn learn_what_is_due(&mut self, simd: impl Simd, now: u64) {
        let first_early = (now + 1).saturating_sub(self.delay());
        for step in self.first_unlearned.max(self.forgotten)..first_early {
            self.learn(simd, (step - self.forgotten) as usize);
        }
        self.first_unlearned = first_early;
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, place: usize) {
        let Self { settings, combiners, scale, spare, .. } = self;
        let (Step { records, names }, loss) = (&mut *self.steps[place], settings.loss);
        for records in groups(records, settings) {
            // The cases that are due become spare, once they have been this lesson.
            let first = spare.cases.len();
            for record in &mut *records {
                if let Some(outcome) = record.outcome
                    && let Some(mut case) = record.case.take()
                {
                    case.outcome = outcome;
                    spare.cases.push(case);
                }
            }
            let cases = &spare.cases[first..];
            let teams = cases.iter().map(|case| &case.pool.team);
            let Some(team) = spare.roll_call.take(teams) else { continue };
            let (gradient, scale) = (settings.uses_gradient(), scale.of(cases, loss));
            let lesson = Lesson { cases, team, loss, gradient, scale, skipped: 0 };
            combiners.of(settings, names, &records[0]).learn(simd, &lesson, &mut spare.scratch);
        }
    }

    #[inline(always)]
    fn combine(&mut self, simd: impl Simd, now: u64) {
        let Self { settings, combiners, spare, .. } = self;
        let Step { records, names } = &mut *spare.step;
        for records in groups(records, settings) {
            let teams = records.iter().filter_map(|record| Some(&record.case.as_ref()?.pool.team));
            let Some(team) = spare.roll_call.take(teams) else { continue };
            let combiner = combiners.of(settings, names, &records[0]);
            combiner.meet(simd, now, team);
            for Record { forecast, case, .. } in records {
                let Some(Case { pool, notes, .. }) = case.as_deref_mut() else { continue };
                notes[0] =
                    combiner.forecast(simd, pool, notes, &mut spare.scratch[..pool.values.len()]);
                *forecast = Some(notes[0]);
            }
        }
    }

    fn is_consistent(&self) -> bool {
        let (known, rule) = (self.names.list().len(), self.settings.rule);
        let kind = mem::discriminant(&rule.build(&self.settings));
        let mut combiners = self.combiners.by_series.values().chain([&self.combiners.shared]);
        self.forgotten < u64::MAX / 2
            && self.steps.iter().all(|step| step.is_consistent(known, rule.notes()))
            && combiners.all(|combiner| mem::discriminant(combiner) == kind)
    }
}

/// Splits rows into those that share weights.
fn groups<'a>(
    records: &'a mut [Record],
    settings: &Settings,
) -> impl Iterator<Item = &'a mut [Record]> + use<'a> {
    records.chunks_mut(if settings.per_series { 1 } else { usize::MAX })
}

impl Combiners {
    /// The combiner for a row of the step that has these names.
    #[inline(always)]
    fn of(&mut self, settings: &Settings, names: &str, record: &Record) -> &mut AnyCombiner {
        if settings.per_series { self.own(&names[record.series.clone()]) } else { &mut self.shared }
    }

    #[inline(never)]
    fn own(&mut self, series: &str) -> &mut AnyCombiner {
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
        ensemble.spare.scratch = vec![0.0; ensemble.names().len()];
        Some(ensemble)
            .filter(Self::is_consistent)
            .ok_or_else(|| de::Error::custom("the parts of the stored ensemble do not match"))
    }
}
