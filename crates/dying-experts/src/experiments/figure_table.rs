//! The table behind a figure of the catalogue: one row for each point.

use std::path::Path;

use de_bench::{Figure, Role};

use crate::error::Result;
use crate::output::CsvFile;

const HEADER: [&str; 9] = ["panel", "series", "source", "x_is", "y_is", "x", "y", "low", "high"];

/// Other instruction sets round differently, by far less than this.
const RELATIVE_TOLERANCE: f64 = 1e-6;
const ABSOLUTE_TOLERANCE: f64 = 1e-9;

/// Each point's words and numbers. A missing number is NaN.
fn rows(figure: &Figure) -> impl Iterator<Item = ([&str; 5], [f64; 4])> {
    let series = figure
        .panels
        .iter()
        .flat_map(|panel| panel.series.iter().map(move |series| (panel, series)));
    series.flat_map(|(panel, series)| {
        let source = match series.role {
            Role::Measured | Role::Variant => "measured",
            Role::Theory => "theory",
            Role::Published => "published",
        };
        let words = [panel.title.as_str(), &series.label, source, &panel.x.label, &panel.y.label];
        series.points.iter().map(move |point| {
            let (low, high) = point.interval.unwrap_or((f64::NAN, f64::NAN));
            (words, [point.x, point.y, low, high])
        })
    })
}

pub(crate) fn write_table(figure: &Figure, path: &Path) -> Result<()> {
    let mut file = CsvFile::create(path)?;
    file.text_row(HEADER)?;
    for (words, numbers) in rows(figure) {
        words.into_iter().try_for_each(|word| file.text(word))?;
        numbers.into_iter().try_for_each(|number| file.number(number))?;
        file.end_row()?;
    }
    file.commit()
}

/// Describes the first difference between the figure and the table at `path`.
pub(crate) fn compare_table(figure: &Figure, path: &Path) -> Result<(), String> {
    let stored = csv::Reader::from_path(path)
        .and_then(|reader| reader.into_records().collect::<Result<Vec<_>, _>>());
    let stored = stored.map_err(|error| format!("{}: {error}", path.display()))?;
    if stored.len() != rows(figure).count() {
        return Err(format!(
            "{} has {} rows, this run {}",
            path.display(),
            stored.len(),
            rows(figure).count()
        ));
    }
    for (line, (stored, (words, numbers))) in (2..).zip(stored.iter().zip(rows(figure))) {
        for (column, name) in HEADER.into_iter().enumerate() {
            let cell = stored.get(column).unwrap_or_default();
            let fresh = match column.checked_sub(words.len()).map(|column| numbers[column]) {
                None if cell != words[column] => words[column].to_owned(),
                Some(number) if !agrees(cell, number) => number.to_string(),
                _ => continue,
            };
            return Err(format!(
                "{}, line {line}: {name} is `{cell}`, this run gave `{fresh}`",
                path.display()
            ));
        }
    }
    Ok(())
}

fn agrees(cell: &str, fresh: f64) -> bool {
    let tolerance = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * fresh.abs();
    cell.parse().map_or(cell.is_empty() && fresh.is_nan(), |stored: f64| {
        (stored - fresh).abs() <= tolerance
    })
}
