//! The files of `--output` and `--weights`.

use std::collections::HashMap;
use std::path::Path;

use de_forecast::Ensemble;

use super::period::{Entry, Period, time_key};
use super::{Inputs, OutputOptions};
use crate::error::{Error, Result};
use crate::output::CsvFile;
use crate::table::{Decimal, Layout, ReadOptions, Table};

pub(super) struct Tables {
    has_series: bool,
    forecasts: Option<CsvFile>,
    /// The forecasts in the file that is being replaced, by time and series.
    earlier: HashMap<(String, String), f64>,
    weights: Option<CsvFile>,
    /// The models that head the columns of weights. The long layout has none.
    columns: Option<Vec<String>>,
    /// For each of the ensemble's experts so far, its column if it has one.
    places: Vec<Option<usize>>,
    row: Vec<f64>,
}

impl Tables {
    /// If the state `has_forgotten` forecasts, they are kept from the output of earlier runs.
    pub(super) fn create(
        inputs: &Inputs<'_>,
        options: &OutputOptions,
        has_forgotten: bool,
    ) -> Result<Self> {
        let create = |path: &Path, header: &[&str]| {
            let mut file = CsvFile::create(path)?;
            file.text_row(header).map(|()| file)
        };
        let names = inputs.key_columns();
        let keys = &names[..names.len() - 1];
        // The combined forecast's column has a fixed name, to which any other must give way.
        let renamed =
            names.iter().map(|&name| if name == "forecast" { "forecast_input" } else { name });
        let header = Vec::from_iter(renamed.chain(["forecast"]));

        let columns = inputs.options.model.is_none().then(|| inputs.cast.experts.clone());
        let models = match &columns {
            Some(columns) => Vec::from_iter(columns.iter().map(String::as_str)),
            None => vec!["model", "weight"],
        };
        let (output, weights) = (options.output.as_deref(), options.weights.as_deref());
        let earlier = output.filter(|path| has_forgotten && path.is_file());
        Ok(Self {
            has_series: inputs.options.series.is_some(),
            forecasts: output.map(|path| create(path, &header)).transpose()?,
            earlier: earlier.and_then(|path| read(path, &header, inputs)).unwrap_or_default(),
            weights: weights.map(|path| create(path, &[keys, &models].concat())).transpose()?,
            columns,
            places: Vec::new(),
            row: Vec::new(),
        })
    }

    /// Writes an entry, whose step and row are its `ticket` if the ensemble remembers it.
    pub(super) fn write(
        &mut self,
        period: &Period,
        entry: &Entry,
        ensemble: &mut Ensemble,
        ticket: Option<(u64, usize)>,
    ) -> Result<()> {
        let has_series = self.has_series;
        let begin = |file: &mut CsvFile| {
            file.text(&period.label)?;
            if has_series { file.text(&entry.series) } else { Ok(()) }
        };
        if let Some(file) = &mut self.forecasts {
            let issued = ticket.and_then(|(step, row)| ensemble.issued(step, row).ok());
            let key = || (time_key(&period.label, period.time), entry.series.clone());
            let forecast = issued.map_or_else(|| self.earlier.get(&key()).copied(), |i| i.forecast);
            begin(file)?;
            file.number(entry.outcome.map_or(f64::NAN, |(outcome, _)| outcome))?;
            file.number(forecast.unwrap_or(f64::NAN))?;
            file.end_row()?;
        }

        let Some(file) = &mut self.weights else { return Ok(()) };
        self.row.clear();
        let mut experts = &[][..];
        if let Some((step, row)) = ticket.filter(|&(step, _)| step + 1 == ensemble.steps().end) {
            self.row.extend(ensemble.weights(row).map_err(Error::failed)?);
            experts = ensemble.issued(step, row).map_err(Error::failed)?.row.experts;
        }
        let Some(columns) = &self.columns else {
            return experts.iter().zip(&self.row).try_for_each(|(&expert, &weight)| {
                begin(file)?;
                file.text(&ensemble.names()[expert])?;
                file.number(weight)?;
                file.end_row()
            });
        };
        if self.places.len() < ensemble.names().len() {
            self.places.resize(ensemble.names().len(), None);
            for (place, expert) in columns.iter().map(|name| ensemble.find(name)).enumerate() {
                expert.into_iter().for_each(|expert| self.places[expert] = Some(place));
            }
        }
        // The cells follow the weights in one buffer. An absent expert has weight 0.
        let absent = if experts.is_empty() { f64::NAN } else { 0.0 };
        self.row.resize(experts.len() + columns.len(), absent);
        let (weights, cells) = self.row.split_at_mut(experts.len());
        for (&expert, &weight) in experts.iter().zip(&*weights) {
            self.places[expert].into_iter().for_each(|place| cells[place] = weight);
        }
        begin(file)?;
        cells.iter().try_for_each(|&weight| file.number(weight))?;
        file.end_row()
    }

    pub(super) fn commit(self) -> Result<()> {
        let mut files = Vec::from_iter([self.forecasts, self.weights].into_iter().flatten());
        files.iter_mut().try_for_each(CsvFile::flush)?;
        files.into_iter().try_for_each(CsvFile::commit)
    }
}

/// The forecasts in a file, if it is an earlier output with this header.
fn read(
    path: &Path,
    header: &[&str],
    inputs: &Inputs<'_>,
) -> Option<HashMap<(String, String), f64>> {
    let (time, dates) = (Some(header[0].to_owned()), inputs.options.read.dates);
    let decimal = Some(Decimal::Point);
    let options = ReadOptions { time, dates, decimal, ..ReadOptions::default() };
    let table = Table::open(path, &options).ok().filter(|table| table.columns() == header)?;
    let texts = Vec::from_iter(inputs.options.series.as_ref().map(|_| 1));
    let layout = Layout { texts, numbers: vec![header.len() - 1], lasting_times: true };
    let read = table.read(
        &layout,
        || Ok(HashMap::new()),
        |earlier, block| {
            earlier.extend(block.rows().map(|row| {
                let series = if layout.texts.is_empty() { "" } else { row.text(0) };
                ((time_key(row.label(), row.time()), series.to_owned()), row.numbers()[0])
            }));
            Ok(())
        },
    );
    read.ok()
}
