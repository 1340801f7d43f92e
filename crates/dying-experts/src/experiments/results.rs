//! The files and the report of a finished experiment.

use std::fmt::Write;
use std::path::Path;

use de_bench::{Figure, Results, Row, Summary};

use super::draw;
use crate::error::Result;
use crate::output::{self, CsvFile};

/// All that `publish` may write.
pub(crate) const RESULT_FILES: [&str; 4] =
    ["summary.csv", "curves.csv", "regret.png", "curves.png"];

const MOST_PANELS: usize = 12;
const MOST_ROWS_SHOWN: usize = 60;
const STATISTICS: [&str; 7] = ["regret", "low", "high", "q05", "median", "q95", "max"];

/// Writes the tables and figures into `folder`, and prints the report.
pub(crate) fn publish(results: &Results, folder: &Path, json: bool) -> Result<()> {
    let [summary, curves, sweep_picture, curve_picture] = RESULT_FILES;
    output::create_dir(folder)?;
    write_summary(results, &folder.join(summary))?;
    let mut written = vec![summary];
    if let Some(figure) = results.curve_figure() {
        write_curves(results, &folder.join(curves))?;
        write_picture(figure, &folder.join(curve_picture))?;
        written.extend([curves, curve_picture]);
    }
    if let Some(figure) = results.sweep_figure() {
        write_picture(figure, &folder.join(sweep_picture))?;
        written.push(sweep_picture);
    }
    for name in RESULT_FILES
        .into_iter()
        .filter(|name| !written.contains(name) && folder.join(name).exists())
    {
        output::notice(format_args!("{} is not from this experiment", folder.join(name).display()));
    }
    if json {
        return output::print_json(results);
    }
    output::print(format_args!(
        "{}\nWrote {} to {}",
        report(results),
        written.join(", "),
        folder.display()
    ))
}

fn write_picture(mut figure: Figure, path: &Path) -> Result<()> {
    if figure.panels.len() > MOST_PANELS {
        let (path, panels) = (path.display(), figure.panels.len());
        output::notice(format_args!(
            "{path} shows {MOST_PANELS} of {panels} panels; the tables have them all"
        ));
        figure.panels.truncate(MOST_PANELS);
    }
    output::write_file(path, &draw(&figure)?)
}

fn write_summary(results: &Results, path: &Path) -> Result<()> {
    let mut file = start_table(results, path, "trials", &["loss", "lower_bound", "upper_bound"])?;
    for row in &results.rows {
        start_row(&mut file, row, results.experiment.trials, &row.regret)?;
        for number in [Some(row.loss), row.terms.lower_bound, row.upper_bound] {
            file.number(number.unwrap_or(f64::NAN))?;
        }
        file.end_row()?;
    }
    file.commit()
}

fn write_curves(results: &Results, path: &Path) -> Result<()> {
    let mut file = start_table(results, path, "round", &[])?;
    for row in &results.rows {
        for (round, regret) in &row.curve {
            start_row(&mut file, row, *round, regret)?;
            file.end_row()?;
        }
    }
    file.commit()
}

fn start_table(results: &Results, path: &Path, count: &str, more: &[&str]) -> Result<CsvFile> {
    let mut file = CsvFile::create(path)?;
    let mut header = vec!["adversary"];
    header.extend(swept(&results.rows[0]).map(|(name, _)| name));
    header.extend(["learner", "comparator", count].iter().chain(&STATISTICS).chain(more));
    file.text_row(header).map(|()| file)
}

fn start_row(file: &mut CsvFile, row: &Row, count: u64, regret: &Summary) -> Result<()> {
    file.text(&row.adversary)?;
    swept(row).try_for_each(|(_, value)| file.text(&value))?;
    file.text(&row.learner)?;
    file.text(&row.terms.comparator)?;
    let (low, high) = regret.interval.unwrap_or((f64::NAN, f64::NAN));
    let numbers =
        [count as f64, regret.mean, low, high, regret.q05, regret.median, regret.q95, regret.max];
    numbers.into_iter().try_for_each(|number| file.number(number))
}

/// The swept parameters. The comparator has a column whether it is swept or not.
fn swept(row: &Row) -> impl Iterator<Item = (&str, String)> {
    let swept = row.point.iter().map(|(name, value)| (name.as_str(), value.to_string()));
    swept.filter(|&(name, _)| name != "comparator")
}

fn report(results: &Results) -> String {
    let swept_names = Vec::from_iter(swept(&results.rows[0]).map(|(name, _)| format!("<{name}")));
    let mut header = vec!["<adversary"];
    header.extend(swept_names.iter().map(String::as_str));
    // An empty column sets the numbers apart.
    header.extend(["<learner", "<against", "", "regret", "± 95%", "lower bound", "upper bound"]);
    let lines = results.rows.iter().take(MOST_ROWS_SHOWN).map(|row| {
        let mut line = vec![row.adversary.clone()];
        line.extend(swept(row).map(|(_, value)| value));
        line.extend([row.learner.clone(), row.terms.comparator.clone(), String::new()]);
        let margin = row.regret.interval.map(|(low, high)| (high - low) / 2.0);
        let numbers = [Some(row.regret.mean), margin, row.terms.lower_bound, row.upper_bound];
        line.extend(
            numbers.map(|number| number.map_or("-".to_owned(), |number| format!("{number:.2}"))),
        );
        line.iter().map(|cell| output::printable(cell)).collect()
    });

    let mut report = format!("Mean regret, with trials = {}\n", results.experiment.trials);
    let _ = output::table(&mut report, &header, lines);
    if let Some(more @ 1..) = results.rows.len().checked_sub(MOST_ROWS_SHOWN) {
        let _ = writeln!(report, "and {more} more rows");
    }
    report
}
