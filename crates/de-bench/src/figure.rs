//! The numbers behind a figure and what they mean. Nothing here says how they are drawn.

use crate::{Row, Summary};

/// Panels of series.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// What the figure shows.
    pub title: String,
    /// The setting, and what the intervals mean.
    pub note: String,
    /// In reading order.
    pub panels: Vec<Panel>,
}

/// Series over one pair of quantities.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// What sets it apart from the figure's other panels.
    pub title: String,
    /// The quantity that is varied.
    pub x: Axis,
    /// The quantity that is measured.
    pub y: Axis,
    /// Each has a label of its own.
    pub series: Vec<Series>,
}

impl Panel {
    /// A panel of `series`.
    pub fn new(title: &str, x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self { title: title.to_owned(), x, y, series: series.into_iter().collect() }
    }
}

/// A quantity and its scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Its name.
    pub label: String,
    /// Whether ratios matter, not differences.
    pub log: bool,
}

impl Axis {
    /// A quantity on a linear scale.
    pub fn linear(label: &str) -> Self {
        Self { label: label.to_owned(), log: false }
    }

    /// A positive quantity on a logarithmic scale.
    pub fn log(label: &str) -> Self {
        Self { label: label.to_owned(), log: true }
    }
}

/// Where a series comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// This run.
    Measured,
    /// This run, for a second form of a learner that is shown beside the first.
    Variant,
    /// A formula.
    Theory,
    /// Values read from a paper.
    Published,
}

/// One quantity against another.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the legend and the table.
    pub label: String,
    /// The name of the learner that it is about, which looks the same in every figure.
    pub rule: Option<String>,
    /// Where it comes from.
    pub role: Role,
    /// In ascending order of x.
    pub points: Vec<Point>,
}

/// A value, with its confidence interval if it is a mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// What was varied.
    pub x: f64,
    /// What came out.
    pub y: f64,
    /// The 95% confidence interval for `y`.
    pub interval: Option<(f64, f64)>,
}

impl Point {
    fn mean(x: f64, summary: &Summary) -> Self {
        Self { x, y: summary.mean, interval: summary.interval }
    }
}

impl Series {
    /// Values without intervals, about no learner in particular.
    pub fn new(label: &str, role: Role, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().map(|(x, y)| Point { x, y, interval: None }).collect();
        Self { label: label.to_owned(), rule: None, role, points }
    }

    /// The mean regret in the rows of one learner, each placed at `x(row)`.
    pub fn regret<'a>(rows: impl IntoIterator<Item = &'a Row>, x: impl Fn(&Row) -> f64) -> Self {
        let mut rows = rows.into_iter().peekable();
        let blank =
            rows.peek().map_or_else(|| Self::new("", Role::Measured, []), |row| Self::blank(row));
        let mut points: Vec<Point> = rows.map(|row| Point::mean(x(row), &row.regret)).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { points, ..blank }
    }

    /// A row's mean regret against the round.
    pub fn curve(row: &Row) -> Self {
        let points = row.curve.iter().map(|(round, regret)| Point::mean(*round as f64, regret));
        Self { points: points.collect(), ..Self::blank(row) }
    }

    fn blank(row: &Row) -> Self {
        Self::new(&row.learner, Role::Measured, []).about(&row.rule)
    }

    /// Ties the series to a learner.
    pub fn about(self, rule: &str) -> Self {
        Self { rule: Some(rule.to_owned()), ..self }
    }

    /// Changes where the series is said to come from.
    pub fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Divides each value and its interval by the positive `unit(x)`.
    pub fn per(mut self, unit: impl Fn(f64) -> f64) -> Self {
        for point in &mut self.points {
            let unit = unit(point.x);
            point.y /= unit;
            point.interval = point.interval.map(|(low, high)| (low / unit, high / unit));
        }
        self
    }

    /// The least-squares slope of ln y against ln x.
    pub fn exponent(&self) -> f64 {
        let logs = || self.points.iter().map(|point| (point.x.ln(), point.y.ln()));
        let centre = logs().map(|(x, _)| x).sum::<f64>() / self.points.len() as f64;
        let covariance: f64 = logs().map(|(x, y)| (x - centre) * y).sum();
        covariance / logs().map(|(x, _)| (x - centre).powi(2)).sum::<f64>()
    }
}
