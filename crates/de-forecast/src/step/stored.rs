//! A step as it is stored: with the cases of all its rows end to end, or none.

use std::mem;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Case, Record, Step};
use crate::Expert;
use crate::pool::Pool;
use crate::team::Team;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    records: Vec<StoredRecord>,
    names: String,
    cells: Cells,
}

#[derive(Serialize, Deserialize)]
struct StoredRecord {
    name_end: usize,
    forecast: Option<f64>,
    outcome: Option<f64>,
    /// Whether it has no case.
    settled: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Cells {
    rows: Vec<Extent>,
    experts: Vec<Expert>,
    values: Vec<f64>,
    /// The same number for each row.
    notes: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Extent {
    cells: Range<usize>,
    least: f64,
    greatest: f64,
}

impl Cells {
    fn push(&mut self, Case { pool, notes, .. }: &Case) {
        let cells = self.values.len()..self.values.len() + pool.values.len();
        self.rows.push(Extent { cells, least: pool.least, greatest: pool.greatest });
        self.experts.extend(&*pool.team);
        self.values.extend(&pool.values);
        self.notes.extend(notes);
    }

    fn case(&self, row: usize) -> Option<Box<Case>> {
        let Extent { ref cells, least, greatest } = *self.rows.get(row)?;
        let team = Team::new(self.experts.get(cells.clone()).filter(|team| !team.is_empty())?);
        let values = self.values.get(cells.clone())?.to_vec();
        let width = self.notes.len() / self.rows.len();
        let notes = self.notes[row * width..][..width].to_vec();
        Some(Case::new(Pool { team, values, least, greatest }, notes))
    }
}

impl From<Step> for Stored {
    fn from(Step { records, names }: Step) -> Self {
        let mut cells = Cells::default();
        if let Some(any) = records.iter().find_map(|record| record.case.as_ref()) {
            let blank = Case::new(Pool::default(), vec![0.0; any.notes.len()]);
            records.iter().for_each(|record| cells.push(record.case.as_ref().unwrap_or(&blank)));
        }
        let store = |Record { series, forecast, outcome, case }| StoredRecord {
            name_end: series.end,
            forecast,
            outcome,
            settled: case.is_none(),
        };
        Self { records: records.into_iter().map(store).collect(), names, cells }
    }
}

impl TryFrom<Stored> for Step {
    type Error = &'static str;

    fn try_from(Stored { records, names, cells }: Stored) -> Result<Self, Self::Error> {
        let mut start = 0;
        let open = |(row, StoredRecord { name_end, forecast, outcome, settled })| {
            let series = mem::replace(&mut start, name_end)..name_end;
            names.get(series.clone())?;
            let case = if settled { None } else { Some(cells.case(row)?) };
            Some(Record { series, forecast, outcome, case })
        };
        let records = records.into_iter().enumerate().map(open).collect::<Option<_>>();
        Ok(Self { records: records.ok_or("the parts of a stored step do not match")?, names })
    }
}
