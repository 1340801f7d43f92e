//! Panels and claims that set regret beside its bounds.

use crate::catalogue::claim::largest;
use crate::{Axis, Claim, Effort, Experiment, Panel, Results, Role, Row, RunError, Series};

/// `from`, `from * factor` and so on, up to `to`.
pub(in crate::catalogue) fn ladder(from: u64, to: u64, factor: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), move |step| Some(step * factor))
        .take_while(move |&step| step <= to)
}

/// The mean regret of each learner against the swept parameter.
pub(in crate::catalogue) fn regrets(results: &Results, swept: &str) -> Vec<Series> {
    let series = |first: &Row| Series::regret(results.of(&first.learner), |row| row.at(swept));
    results.cells().take(1).flatten().map(series).collect()
}

/// A learner's upper bound against the swept parameter.
pub(in crate::catalogue) fn upper_bound(results: &Results, learner: &str, swept: &str) -> Series {
    let points =
        results.of(learner).map(|row| (row.at(swept), row.upper_bound.unwrap_or(f64::NAN)));
    let series = Series::new(&format!("upper bound of {learner}"), Role::Theory, points);
    Series { rule: results.of(learner).next().map(|row| row.rule.clone()), ..series }
}

pub(in crate::catalogue) fn floor(row: &Row) -> f64 {
    row.terms.lower_bound.unwrap_or(f64::NAN)
}

/// A sweep along one parameter of a game that has an exact lower bound.
pub(super) struct Sweep {
    pub(super) title: String,
    swept: &'static str,
    pub(super) results: Results,
}

/// The paper's letter for a parameter.
fn letter(parameter: &str) -> &str {
    match parameter {
        "experts" => "K",
        "rounds" => "T",
        _ => "m",
    }
}

impl Sweep {
    /// Plays the experiment with the `fixed` parameters, at each value of the `swept` one.
    pub(super) fn run(
        experiment: &Experiment,
        fixed: &[(&str, u64)],
        swept: &'static str,
        values: impl IntoIterator<Item = u64>,
    ) -> Result<Self, RunError> {
        let settings: Vec<_> =
            fixed.iter().map(|(name, value)| format!("{} = {value}", letter(name))).collect();
        let experiment = fixed
            .iter()
            .fold(experiment.clone(), |experiment, &(name, value)| experiment.with(name, value));
        Ok(Self {
            title: settings.join(", "),
            swept,
            results: experiment.sweeping(swept, values).run()?,
        })
    }

    fn x_axis(&self) -> Axis {
        Axis::log(&format!("{} {}", self.swept, letter(self.swept)))
    }

    /// Regret between the lower bound and the upper bounds of the `bounded` learners.
    pub(super) fn panel(&self, bounded: &[&str]) -> Panel {
        Panel::new(&self.title, self.x_axis(), Axis::log("ranking regret"), self.series(bounded))
    }

    /// The same, in units of the lower bound.
    pub(super) fn ratio_panel(&self, bounded: &[&str]) -> Panel {
        let unit = |x| {
            self.results.rows.iter().find(|row| row.at(self.swept) == x).map_or(f64::NAN, floor)
        };
        let series = self.series(bounded).into_iter().map(|series| series.per(unit));
        Panel::new(&self.title, self.x_axis(), Axis::linear("regret / lower bound"), series)
    }

    fn series(&self, bounded: &[&str]) -> Vec<Series> {
        let (results, swept) = (&self.results, self.swept);
        let mut series = regrets(results, swept);
        series.extend(bounded.iter().map(|learner| upper_bound(results, learner, swept)));
        let lower = results.cells().map(|rows| (rows[0].at(swept), floor(&rows[0])));
        series.push(Series::new("exact lower bound", Role::Theory, lower));
        series
    }

    /// For a sweep over the rounds: each of these learners' regret grows as their square root.
    pub(super) fn exponents(&self, learners: &[&str], effort: Effort) -> Vec<Claim> {
        let claim = |learner: &&str| {
            let exponent =
                Series::regret(self.results.of(learner), |row| row.at("rounds")).exponent();
            Claim::near(
                &format!("the exponent in T of {learner}'s regret"),
                exponent,
                0.5,
                effort.pick(0.05, 0.1),
            )
        };
        learners.iter().map(claim).collect()
    }
}

/// How many standard errors are put down to chance. Fewer trials give heavier tails.
pub(super) fn chance(effort: Effort) -> f64 {
    effort.pick(4.0, 5.0)
}

/// By how many standard errors the mean regret falls short of the lower bound.
pub(super) fn shortfall(row: &Row) -> f64 {
    (floor(row) - row.regret.mean) / row.regret.standard_error.unwrap_or(f64::NAN)
}

pub(super) fn above_lower_bound<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    effort: Effort,
) -> Claim {
    let quantity =
        "the largest shortfall of a mean regret from the lower bound, in standard errors,";
    Claim::at_most(quantity, largest(rows.into_iter().map(shortfall)), chance(effort))
}

/// No game took one of these rules over its guarantee, and each of them had one.
pub(super) fn under_upper_bounds<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    rules: &[&str],
) -> Claim {
    let rows = rows.into_iter().filter(|row| rules.contains(&row.rule.as_str()));
    let quantity =
        format!("regret less its upper bound, in the worst game of {},", rules.join(", "));
    // A bound can be attained, and then rounding decides the sign.
    Claim::at_most(&quantity, largest(rows.map(|row| row.worst_excess.unwrap_or(f64::NAN))), 1e-9)
}

/// A learner stays within the constant that the two bounds imply on these games.
pub(super) fn within_a_constant(sweeps: &[&Sweep], learner: &str) -> Claim {
    let rows = || sweeps.iter().flat_map(|sweep| sweep.results.of(learner));
    let constant = largest(rows().map(|row| row.upper_bound.unwrap_or(f64::NAN) / floor(row)));
    let quantity = format!("{learner}'s regret over the lower bound, at every m and K,");
    Claim::at_most(&quantity, largest(rows().map(|row| row.regret.mean / floor(row))), constant)
}

/// The mean regret of one learner among rows that faced the same games.
pub(in crate::catalogue) fn mean(rows: &[Row], learner: &str) -> f64 {
    rows.iter().find(|row| row.learner == learner).map_or(f64::NAN, |row| row.regret.mean)
}
