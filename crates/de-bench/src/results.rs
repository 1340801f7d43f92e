//! From the scores of single games to a table of summaries.

use std::collections::BTreeMap;

use de_adversary::Value;
use serde::{Deserialize, Serialize};

use crate::experiment::with_settings;
use crate::{Experiment, Score, Summary, Terms};

/// A finished experiment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    /// What was played.
    pub experiment: Experiment,
    /// By adversary, then point of the sweep, then learner.
    pub rows: Vec<Row>,
}

impl Results {
    /// The rows of the learner with this label.
    pub fn of<'a>(&'a self, learner: &'a str) -> impl Iterator<Item = &'a Row> + Clone {
        self.rows.iter().filter(move |row| row.learner == learner)
    }

    /// The rows in groups that faced the same games, with one row for each learner.
    pub fn cells(&self) -> impl Iterator<Item = &[Row]> + Clone {
        self.rows.chunks(self.experiment.learners.len())
    }
}

/// One learner against one adversary at one point of the sweep.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// The adversary's label.
    pub adversary: String,
    /// The swept parameters.
    pub point: BTreeMap<String, Value>,
    /// The learner's label.
    pub learner: String,
    /// The learner's name in its protocol's list.
    pub rule: String,
    /// The length of the games, the comparator and the lower bound.
    #[serde(flatten)]
    pub terms: Terms,
    /// Its mean total loss.
    pub loss: f64,
    /// Its regret at the end of a game.
    pub regret: Summary,
    /// The mean of its upper bounds, if every trial had one.
    pub upper_bound: Option<f64>,
    /// The largest regret less upper bound in any trial, if every trial had one.
    pub worst_excess: Option<f64>,
    /// Its regret so far at each recorded round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<(u64, Summary)>,
}

impl Row {
    /// The value of a swept parameter, or NaN if it is not a swept number.
    pub fn at(&self, parameter: &str) -> f64 {
        self.point.get(parameter).and_then(Value::number).unwrap_or(f64::NAN)
    }
}

/// All that it takes to summarise scores, with no learner or adversary at hand.
///
/// Games are numbered cell by cell, and within a cell by trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub(crate) experiment: Experiment,
    pub(crate) cells: Vec<Cell>,
}

/// One adversary at one point of the sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) adversary: String,
    pub(crate) point: BTreeMap<String, Value>,
    pub(crate) terms: Terms,
}

impl Cell {
    pub(crate) fn caption(&self) -> String {
        with_settings(&self.adversary, &self.point)
    }
}

impl Layout {
    pub(crate) fn games(&self) -> u64 {
        self.experiment.trials.saturating_mul(self.cells.len() as u64)
    }

    /// A game's cell and trial.
    pub(crate) fn locate(&self, game: u64) -> (usize, u64) {
        ((game / self.experiment.trials) as usize, game % self.experiment.trials)
    }

    fn points_on_curve(&self, cell: usize) -> u64 {
        self.experiment.curve.unwrap_or(0).min(self.cells[cell].terms.rounds)
    }

    pub(crate) fn checkpoints(&self, cell: usize) -> Vec<u64> {
        let (points, rounds) = (self.points_on_curve(cell), self.cells[cell].terms.rounds);
        let round = |point| (u128::from(rounds) * u128::from(point) / u128::from(points)) as u64;
        (1..=points).map(round).collect()
    }

    /// Whether `scores` could be those of `game`.
    pub(crate) fn fits(&self, game: u64, scores: &[Score]) -> bool {
        let whole = |score: &Score| {
            let mut numbers =
                [&score.loss, &score.regret].into_iter().chain(&score.bound).chain(&score.curve);
            score.curve.len() as u64 == self.points_on_curve(self.locate(game).0)
                && numbers.all(|x| x.is_finite())
        };
        game < self.games()
            && scores.len() == self.experiment.learners.len()
            && scores.iter().all(whole)
    }

    /// Summarises the scores of every game.
    pub(crate) fn summarise(&self, games: &[impl AsRef<[Score]>]) -> Results {
        let mut rows = Vec::new();
        for (index, games) in games.chunks(self.experiment.trials as usize).enumerate() {
            let (cell, checkpoints) = (&self.cells[index], self.checkpoints(index));
            for (seat, learner) in self.experiment.learners.iter().enumerate() {
                let scores = || games.iter().map(|scores| &scores.as_ref()[seat]);
                let trials = games.len() as f64;
                let excess =
                    |worst: f64, score: &Score| Some(worst.max(score.regret - score.bound?));
                let at = |(point, &round): (usize, _)| {
                    (round, Summary::of(scores().map(|score| score.curve[point])))
                };
                rows.push(Row {
                    adversary: cell.adversary.clone(),
                    point: cell.point.clone(),
                    learner: learner.caption(),
                    rule: learner.name.trim().to_ascii_lowercase(),
                    terms: cell.terms.clone(),
                    loss: scores().map(|score| score.loss).sum::<f64>() / trials,
                    regret: Summary::of(scores().map(|score| score.regret)),
                    upper_bound: scores()
                        .map(|score| score.bound)
                        .sum::<Option<f64>>()
                        .map(|sum| sum / trials),
                    worst_excess: scores().try_fold(f64::NEG_INFINITY, excess),
                    curve: checkpoints.iter().enumerate().map(at).collect(),
                });
            }
        }
        Results { experiment: self.experiment.clone(), rows }
    }
}
