//! The partial-feedback learners on games where experts leave for good.

use de_adversary::sleeping::bounds;
use de_core::bounds::ln_factorial;

use super::tunings::{beside_theory, parameter, role, theory, tuned};
use crate::catalogue::claim::largest;
use crate::catalogue::dying::bounded::mean;
use crate::{Axis, Claim, Effort, Evidence, Figure, Panel, Results, Role, Row, RunError, Series};

fn play(figure: &str, trials: u64, others: &[&str]) -> Result<Vec<Results>, RunError> {
    let games = tuned(figure, trials).into_iter();
    games.map(|game| beside_theory(game, others).with_curve(80).run()).collect()
}

fn panel(game: &Results) -> Panel {
    let series = game.rows.iter().map(|row: &Row| Series::curve(row).in_role(role(row)));
    Panel::new(&game.rows[0].adversary, Axis::linear("round"), Axis::log("ranking regret"), series)
}

fn note(game: &Results) -> String {
    let [experts, nights] = ["experts", "nights"].map(|name| parameter(&game.experiment, name));
    let trials = game.experiment.trials;
    format!(
        "K = {experts}, m = {nights}. Mean of {trials} trials, with its 95% confidence interval."
    )
}

fn ratio(game: &Results, a: &str, b: &str) -> f64 {
    mean(&game.rows, a) / mean(&game.rows, b)
}

pub(in crate::catalogue) fn make_bandits(effort: Effort) -> Result<Evidence, RunError> {
    let results = play("dying-bandits", effort.pick(32, 2), &["uniform"])?;
    let succession = &results[0];
    let (arms, rounds) =
        (parameter(&succession.experiment, "experts") as usize, succession.rows[0].terms.rounds);
    let rate = bounds::bandit_rate(ln_factorial(arms), arms, rounds);
    let bound = |round| bounds::dying_bandit(arms, round, rate);

    let by_theory = theory("dying-bandit");
    let claims = vec![
        Claim::at_most(
            "dying-bandit's regret over its upper bound, at the theory tuning,",
            largest(results.iter().map(|game| mean(&game.rows, &by_theory) / bound(rounds))),
            1.0,
        ),
        Claim::at_least(
            "on succession, uniform's regret over that bound",
            mean(&succession.rows, "uniform") / bound(rounds),
            1.0,
        ),
        Claim::at_least(
            "on succession, exp3's regret over dying-bandit's",
            ratio(succession, "exp3", "dying-bandit"),
            1.0,
        ),
        Claim::at_least(
            "on succession, sleeping-cat-bandit's regret over dying-bandit's",
            ratio(succession, "sleeping-cat-bandit", "dying-bandit"),
            1.0,
        ),
    ];

    let with_bound = |game: &Results| {
        let points = game.rows[0].curve.iter().map(|&(round, _)| (round as f64, bound(round)));
        let mut panel = panel(game);
        panel.series.push(
            Series::new("upper bound of dying-bandit", Role::Theory, points).about("dying-bandit"),
        );
        panel
    };
    let figure = Figure {
        title: "With bandit feedback too, handing over guards against successors".to_owned(),
        note: note(succession),
        panels: results.iter().map(with_bound).collect(),
    };
    Ok(Evidence { figure, claims })
}

pub(in crate::catalogue) fn make_fpl(effort: Effort) -> Result<Evidence, RunError> {
    let results = play("dying-fpl", effort.pick(24, 2), &["adahedge", "hpu"])?;
    let over_default = |game: usize| ratio(&results[game], "fpl", "adahedge");
    let claims = vec![
        Claim::at_most(
            "on Theorem 4.2's game, where the stayers end level, fpl's regret over adahedge's",
            over_default(0),
            1.0,
        ),
        Claim::at_least("on succession, fpl's regret over adahedge's", over_default(1), 10.0),
        Claim::at_most(
            "when leaders leave i.i.d. losses, fpl's regret over adahedge's",
            over_default(2),
            1.0,
        ),
    ];
    let figure = Figure {
        title: "FPL assumes i.i.d. availability: tuned it does well, until a leader's heir was poor before"
            .to_owned(),
        note: note(&results[0]),
        panels: results.iter().map(panel).collect(),
    };
    Ok(Evidence { figure, claims })
}
