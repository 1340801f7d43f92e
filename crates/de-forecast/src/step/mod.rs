//! The rows of one step, kept until their outcomes are in.

mod stored;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Row;
use crate::pool::{Pool, is_ascending_below};
use stored::Stored;

/// A row that has been forecast.
#[derive(Clone, Copy, Debug)]
pub struct Issued<'a> {
    /// The number of its step.
    pub step: u64,
    /// Those who were present, ascending. They are dropped once the row has been learned.
    pub row: Row<'a>,
    /// The combined forecast, unless nobody was present.
    pub forecast: Option<f64>,
    /// The outcome, if it has been observed.
    pub outcome: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct Step {
    pub(crate) records: Vec<Record>,
    /// The names of the series, end to end.
    pub(crate) names: String,
}

/// What is remembered of a row for as long as its step is.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// Its place in the step's names.
    pub(crate) series: Range<usize>,
    pub(crate) forecast: Option<f64>,
    pub(crate) outcome: Option<f64>,
    /// `None` once it has been learned, or if it has nothing to teach.
    pub(crate) case: Option<Box<Case>>,
}

/// What is needed only to learn from a row.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) pool: Pool,
    /// The rule's forecast, then whatever else it says about what it did.
    pub(crate) notes: Vec<f64>,
    /// Set when it is learned.
    pub(crate) outcome: f64,
}

impl Case {
    pub(crate) fn new(pool: Pool, notes: Vec<f64>) -> Box<Self> {
        Box::new(Self { pool, notes, outcome: 0.0 })
    }
}

impl Step {
    #[inline(always)]
    pub(crate) fn push(&mut self, series: &str, case: Option<Box<Case>>) {
        let start = self.names.len();
        if !series.is_empty() {
            self.names.push_str(series);
        }
        let series = start..self.names.len();
        self.records.push(Record { series, forecast: None, outcome: None, case });
    }

    /// Empties the step, and hands back the cases that it still has.
    #[inline(always)]
    #[expect(clippy::vec_box, reason = "each is moved to a row and back")]
    pub(crate) fn clear(&mut self, cases: &mut Vec<Box<Case>>) {
        self.names.clear();
        while let Some(record) = self.records.pop() {
            record.case.into_iter().for_each(|case| cases.push(case));
        }
    }

    pub(crate) fn issued(&self, step: u64, row: usize) -> Issued<'_> {
        let Record { ref series, forecast, outcome, ref case } = self.records[row];
        let row =
            case.as_ref().map_or(Row::new(&[], &[]), |c| Row::new(&c.pool.team, &c.pool.values));
        Issued { step, row: Row { series: &self.names[series.clone()], ..row }, forecast, outcome }
    }

    /// Whether a stored step can be used without looking past the end of anything.
    pub(crate) fn is_consistent(&self, known: usize, notes: usize) -> bool {
        let mut cases = self.records.iter().flat_map(|record| &record.case);
        cases.all(|case| case.notes.len() == notes && is_ascending_below(&case.pool.team, known))
    }
}
