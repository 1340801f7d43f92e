//! What handing a leaver's weight over gains, and what it costs.

use super::bounded::{mean, under_upper_bounds};
use crate::catalogue::claim::largest;
use crate::{
    Axis, Claim, Effort, Entry, Evidence, Experiment, Figure, Panel, Results, Role, Row, RunError,
    Series,
};

const LEARNERS: &[&str] = &[
    "adahedge",
    "either",
    "adahedge-renormalised",
    "hedge-renormalised",
    "adahedge-reset",
    "fixed-share",
];
const TUNED: &str = "fixed-share, best rate for the game";
const RATES: [f64; 6] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0];
const EXPERTS: usize = 32;
const NIGHTS: usize = 15;

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let (trials, rounds) = effort.pick((48, 16_000), (4, 8000));
    let games = [
        Entry::new("unknown-order").labelled("Theorem 4.2's construction"),
        Entry::new("succession").labelled("succession: each leader was poor before"),
        Entry::new("iid").with("leavers", "laggard").labelled("i.i.d., laggards leave"),
        Entry::new("iid").with("leavers", "leader").labelled("i.i.d., leaders leave"),
    ];
    let play = |game: Entry| -> Result<Results, RunError> {
        let experiment = |learners: Vec<Entry>, trials| {
            Experiment::new(learners, [game.clone()], trials)
                .with("experts", EXPERTS)
                .with("rounds", rounds)
                .with("nights", NIGHTS)
        };
        // The baseline may pick its rate for each game, on other seeds than those shown.
        let candidates = RATES.map(|rate| Entry::new("fixed-share").with("rate", rate));
        let tuning =
            Experiment { seed: 1, ..experiment(candidates.to_vec(), effort.pick(8, 1)) }.run()?;
        let best = tuning
            .rows
            .iter()
            .zip(candidates)
            .min_by(|a, b| a.0.regret.mean.total_cmp(&b.0.regret.mean));
        let learners = LEARNERS
            .iter()
            .copied()
            .map(Entry::new)
            .chain(best.map(|(_, entry)| entry.labelled(TUNED)));
        experiment(learners.collect(), trials).with_curve(80).run()
    };
    let results = games.into_iter().map(play).collect::<Result<Vec<_>, _>>()?;

    let ratio = |game: usize, a, b| mean(&results[game].rows, a) / mean(&results[game].rows, b);
    let claims = vec![
        under_upper_bounds(
            results.iter().flat_map(|game| &game.rows),
            &["adahedge", "either", "adahedge-reset", "fixed-share"],
        ),
        Claim::at_least(
            "on Theorem 4.2's game, the regret of renormalising over adahedge's",
            ratio(0, "adahedge-renormalised", "adahedge"),
            1.5,
        ),
        Claim::at_least(
            "on succession, the regret of renormalising over adahedge's",
            ratio(1, "adahedge-renormalised", "adahedge"),
            10.0,
        ),
        Claim::at_least(
            "when laggards leave, the regret of resetting over adahedge's",
            ratio(2, "adahedge-reset", "adahedge"),
            3.0,
        ),
        Claim::at_least(
            "when leaders leave, adahedge's regret over that of renormalising",
            ratio(3, "adahedge", "adahedge-renormalised"),
            1.5,
        ),
        Claim::at_most(
            "when leaders leave, either's regret over adahedge's",
            ratio(3, "either", "adahedge"),
            0.67,
        ),
        Claim::at_most(
            "on each of the other three games, either's regret over adahedge's",
            largest((0..3).map(|game| ratio(game, "either", "adahedge"))),
            1.15,
        ),
    ];

    let panel = |game: &Results| {
        let role = |row: &Row| if row.learner == TUNED { Role::Variant } else { Role::Measured };
        let series = game.rows.iter().map(|row| Series::curve(row).in_role(role(row)));
        Panel::new(
            &game.rows[0].adversary,
            Axis::linear("round"),
            Axis::log("ranking regret"),
            series,
        )
    };
    let figure = Figure {
        title:
            "Handing over guards against successors, and loses when the stayers keep their ranks"
                .to_owned(),
        note: format!(
            "K = {EXPERTS}, m = {NIGHTS}, {trials} trials. adahedge hands over; either is a top layer over it and adahedge-renormalised."
        ),
        panels: results.iter().map(panel).collect(),
    };
    Ok(Evidence { figure, claims })
}
