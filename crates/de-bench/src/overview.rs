//! The figures that any experiment gets.

use std::collections::BTreeMap;

use crate::experiment::with_settings;
use crate::{Axis, Figure, Panel, Results, Role, Row, Series};

impl Results {
    /// Regret against the swept number, with a panel for each adversary and each value of the other
    /// swept parameters. There is none if no number is swept.
    pub fn sweep_figure(&self) -> Option<Figure> {
        let x = self.experiment.x_axis()?;
        let learners = self.experiment.learners.len();
        let panel = |rows: &[Row]| {
            let of_learner =
                |seat| Series::regret(rows.iter().skip(seat).step_by(learners), |row| row.at(x));
            let mut series: Vec<Series> = (0..learners).map(of_learner).collect();
            let mut floor: Vec<_> = rows
                .iter()
                .step_by(learners)
                .filter_map(|row| Some((row.at(x), row.terms.lower_bound?)))
                .collect();
            floor.sort_by(|a, b| a.0.total_cmp(&b.0));
            series.extend(
                (!floor.is_empty()).then(|| Series::new("lower bound", Role::Theory, floor)),
            );

            let points = || series.iter().flat_map(|series| &series.points);
            let log_x = spans_magnitudes(points().map(|point| point.x));
            let log_y = log_x && spans_magnitudes(points().map(|point| point.y));
            let title = with_settings(&rows[0].adversary, without(&rows[0].point, x));
            let (x, y) = (
                Axis { label: x.to_owned(), log: log_x },
                Axis { log: log_y, ..regret_axis(&rows[0]) },
            );
            Panel::new(&title, x, y, series)
        };
        let same_panel = |a: &Row, b: &Row| {
            a.adversary == b.adversary && without(&a.point, x).eq(without(&b.point, x))
        };
        Some(self.figure(self.rows.chunk_by(same_panel).map(panel)))
    }

    /// Regret against the round, with a panel for each adversary and point of the sweep. There is
    /// none if no curve was recorded.
    pub fn curve_figure(&self) -> Option<Figure> {
        self.rows.first()?.curve.first()?;
        let panel = |rows: &[Row]| {
            let title = with_settings(&rows[0].adversary, &rows[0].point);
            Panel::new(
                &title,
                Axis::linear("round"),
                regret_axis(&rows[0]),
                rows.iter().map(Series::curve),
            )
        };
        Some(self.figure(self.cells().map(panel)))
    }

    fn figure(&self, panels: impl Iterator<Item = Panel>) -> Figure {
        let experiment = &self.experiment;
        let played = match experiment.trials {
            1 => "One trial".to_owned(),
            trials => format!("Mean of {trials} trials, with its 95% confidence interval"),
        };
        Figure {
            title: experiment.title.clone().unwrap_or_else(|| "Regret".to_owned()),
            note: with_settings(&played, &experiment.parameters),
            panels: panels.collect(),
        }
    }
}

fn without<'a, T>(
    point: &'a BTreeMap<String, T>,
    x: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    point.iter().filter(move |&(name, _)| name != x)
}

fn regret_axis(row: &Row) -> Axis {
    Axis::linear(&format!("regret to the {}", row.terms.comparator))
}

/// Whether the values are positive and spread too widely for a linear scale.
fn spans_magnitudes(values: impl Iterator<Item = f64> + Clone) -> bool {
    let least = values.clone().fold(f64::INFINITY, f64::min);
    least > 0.0 && values.fold(0.0, f64::max) >= 8.0 * least
}
