//! The rows of one step, kept until their outcomes are in.

use std::num::NonZeroU64;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::passes::{dot, extremes, finite_extremes, greater, lesser, sum};
use crate::team::{Lineup, Team};
use crate::{Error, Expert, Loss};

/// The experts' forecasts of one outcome.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// What is forecast, such as a region.
    pub series: &'a str,
    /// Who forecasts it. Ascending order is the fastest.
    pub experts: &'a [Expert],
    /// One for each of them. An expert whose value is NaN or infinite is absent from the row.
    pub values: &'a [f64],
}

impl<'a> Row<'a> {
    /// A row of the series without a name.
    pub fn new(experts: &'a [Expert], values: &'a [f64]) -> Self {
        Self { series: "", experts, values }
    }
}

/// A row that has been forecast.
#[derive(Clone, Copy, Debug)]
pub struct Issued<'a> {
    /// The number of its step.
    pub step: u64,
    /// Those who were present, ascending. They are dropped once the whole step has been learned.
    pub row: Row<'a>,
    /// The combined forecast, unless nobody was present.
    pub forecast: Option<f64>,
    /// The outcome, if it has been observed.
    pub outcome: Option<f64>,
}

/// A row as the rules see it: not empty, finite, and in ascending order of expert.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    pub(crate) team: Team<'a>,
    pub(crate) values: &'a [f64],
    pub(crate) least: f64,
    pub(crate) greatest: f64,
}

impl Pool<'_> {
    pub(crate) fn ends(self) -> (f64, f64) {
        (self.least, self.greatest)
    }

    /// The mean under weights of any total. If there is none, all count equally.
    #[inline(always)]
    pub(crate) fn blend(self, weights: &[f64]) -> f64 {
        let total = sum(weights);
        if total.is_normal() {
            self.confine(dot(weights, self.values) / total)
        } else {
            self.mean()
        }
    }

    #[inline(always)]
    pub(crate) fn mean(self) -> f64 {
        self.confine(sum(self.values) / self.values.len() as f64)
    }

    /// Rounding must not lead outside the experts' range, least of all when they agree.
    #[inline(always)]
    pub(crate) fn confine(self, forecast: f64) -> f64 {
        lesser(greater(forecast, self.least), self.greatest)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) records: Vec<Record>,
    /// The names of the series, end to end.
    names: String,
    pub(crate) cells: Cells,
}

/// What is remembered of a row for as long as its step is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    name_end: usize,
    pub(crate) forecast: Option<f64>,
    pub(crate) outcome: Option<f64>,
    /// Whether it has been learned, or has nothing to teach.
    pub(crate) settled: bool,
}

/// What is needed only to learn: all rows end to end, or nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cells {
    rows: Vec<Extent>,
    experts: Vec<Expert>,
    values: Vec<f64>,
    /// The same number of notes for each row, in which the rule says what it did.
    pub(crate) notes: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Extent {
    cells: Range<usize>,
    #[serde(skip)]
    stamp: Option<NonZeroU64>,
    least: f64,
    greatest: f64,
}

/// What was found out about the experts of earlier rows, whom the next row most likely has too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Latest {
    lineup: Lineup,
    /// Those of the last untidy row, ascending, each with its place in that row.
    order: Vec<(Expert, usize)>,
}

impl Extent {
    #[inline(always)]
    fn pool<'a>(&self, experts: &'a [Expert], values: &'a [f64]) -> Option<Pool<'a>> {
        let Self { cells, stamp, least, greatest } = self.clone();
        let (experts, values) = (&experts[cells.clone()], &values[cells]);
        (!experts.is_empty()).then_some(Pool {
            team: Team { experts, stamp },
            values,
            least,
            greatest,
        })
    }
}

impl Step {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.records.clear();
        self.names.clear();
        self.cells.clear();
    }

    /// Checks and appends a row of experts numbered below `known`.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        row: Row<'_>,
        known: usize,
        loss: Loss,
        latest: &mut Latest,
    ) -> Result<(), Error> {
        let settled = self.cells.push(row, known, loss, latest)? == 0;
        self.names.push_str(row.series);
        let name_end = self.names.len();
        self.records.push(Record { name_end, forecast: None, outcome: None, settled });
        Ok(())
    }

    pub(crate) fn series(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.records[before].name_end);
        &self.names[start..self.records[row].name_end]
    }

    pub(crate) fn issued(&self, step: u64, row: usize) -> Issued<'_> {
        let Record { forecast, outcome, .. } = self.records[row];
        let cells = self.cells.rows.get(row).map_or(0..0, |extent| extent.cells.clone());
        let (experts, values) = (&self.cells.experts[cells.clone()], &self.cells.values[cells]);
        Issued { step, row: Row { series: self.series(row), experts, values }, forecast, outcome }
    }

    /// Whether a stored step can be used without looking past the end of anything.
    pub(crate) fn is_consistent(&self, known: usize, notes: usize) -> bool {
        let (Self { records, names, cells }, rows) = (self, self.records.len());
        let sound = |(extent, record): (&Extent, &Record)| {
            cells.experts.get(extent.cells.clone()).is_some_and(|experts| {
                is_ascending_below(experts, known) && (record.settled || !experts.is_empty())
            })
        };
        let dropped = cells.rows.is_empty() && records.iter().all(|record| record.settled);
        records.is_sorted_by_key(|record| record.name_end)
            && records.iter().all(|record| names.is_char_boundary(record.name_end))
            && (dropped || (cells.rows.len(), cells.notes.len()) == (rows, rows * notes))
            && cells.experts.len() == cells.values.len()
            && cells.rows.iter().zip(records).all(sound)
    }
}

impl Cells {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.experts.clear();
        self.values.clear();
        self.notes.clear();
    }

    /// The experts of a row, unless it has none or they have been dropped.
    #[inline(always)]
    pub(crate) fn pool(&self, row: usize) -> Option<Pool<'_>> {
        self.rows.get(row)?.pool(&self.experts, &self.values)
    }

    /// The same, with the row's notes, of which each row has `width`.
    #[inline(always)]
    pub(crate) fn pool_and_notes(
        &mut self,
        row: usize,
        width: usize,
    ) -> Option<(Pool<'_>, &mut [f64])> {
        let pool = self.rows.get(row)?.pool(&self.experts, &self.values)?;
        Some((pool, &mut self.notes[row * width..][..width]))
    }

    /// Returns how many are present.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        row: Row<'_>,
        known: usize,
        loss: Loss,
        Latest { lineup: latest, order }: &mut Latest,
    ) -> Result<usize, Error> {
        let (Row { experts, values, .. }, row, start) = (row, self.rows.len(), self.values.len());
        if experts.len() != values.len() {
            return Err(Error::WrongLength { row, experts: experts.len(), values: values.len() });
        }
        let ends = finite_extremes(values);
        let is_repeat = ends.is_some() && latest.team().experts == experts;
        let (least, greatest) = match ends {
            Some(ends) if is_repeat || is_ascending_below(experts, known) => {
                self.experts.extend_from_slice(experts);
                self.values.extend_from_slice(values);
                ends
            }
            _ => self.push_untidy(experts, values, known, order)?,
        };
        let (experts, values) = (&self.experts[start..], &self.values[start..]);
        if !is_repeat && latest.team().experts != experts {
            latest.restamp(experts);
        }
        if !(loss.admits(least) && loss.admits(greatest))
            && let Some(cell) = values.iter().position(|&value| !loss.admits(value))
        {
            return Err(Error::BadForecast {
                row,
                expert: experts[cell],
                value: values[cell],
                loss,
            });
        }
        self.rows.push(Extent {
            cells: start..self.values.len(),
            stamp: latest.team().stamp,
            least,
            greatest,
        });
        Ok(values.len())
    }

    /// Sorts the cells and drops the absent. Returns the extremes.
    #[inline(never)]
    fn push_untidy(
        &mut self,
        experts: &[Expert],
        values: &[f64],
        known: usize,
        order: &mut Vec<(Expert, usize)>,
    ) -> Result<(f64, f64), Error> {
        let (row, start) = (self.rows.len(), self.values.len());
        if order.len() != experts.len() || order.iter().any(|&(e, place)| experts[place] != e) {
            order.clear();
            order.extend(experts.iter().copied().zip(0..));
            // The stable sort is quick on a few ascending runs, which is what late joiners make.
            order.sort_by_key(|&(expert, _)| expert);
        }
        if let Some(&(expert, _)) = order.last().filter(|(expert, _)| *expert >= known) {
            return Err(Error::UnknownExpert { row, expert });
        }
        if let Some(pair) = order.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::RepeatedExpert { row, expert: pair[0].0 });
        }
        for &(expert, place) in order.iter().filter(|&&(_, place)| values[place].is_finite()) {
            self.experts.push(expert);
            self.values.push(values[place]);
        }
        let values = &self.values[start..];
        Ok(if values.is_empty() { (0.0, 0.0) } else { extremes(values) })
    }
}

fn is_ascending_below(experts: &[Expert], known: usize) -> bool {
    experts.is_sorted_by(|a, b| a < b) && experts.last().is_none_or(|&last| last < known)
}
