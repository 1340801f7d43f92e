//! Corollary 5.1: FlipFlop follows the leader where it can, and hedges where it must.

use super::bounded::{mean, under_upper_bounds};
use crate::catalogue::claim::largest;
use crate::{
    Axis, Claim, Effort, Entry, Evidence, Experiment, Figure, Panel, Role, Row, RunError, Series,
};

const LEARNERS: [&str; 4] = ["ftl", "hpu-tight", "adahedge", "flipflop"];
const EXACT: [(&str, &str); 2] = [("adahedge", "adahedge, exact"), ("flipflop", "flipflop, exact")];
const SEQUENCES: [&str; 4] =
    ["1: worst for FTL", "2: best for FTL", "3: a lead of t^0.4", "4: a lead of t^0.6"];
const EXPERTS: usize = 16;
const NIGHTS: usize = 7;

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let sequences = (1..)
        .zip(SEQUENCES)
        .map(|(number, label)| Entry::new("two-experts").with("sequence", number).labelled(label));
    let published =
        Experiment::new(LEARNERS, sequences, 1).with("rounds", 1000).with_curve(100).run()?;

    let (trials, rounds) = effort.pick((40, 4000), (16, 2000));
    let exact = EXACT.map(|(rule, label)| Entry::new(rule).with("exact", true).labelled(label));
    let games = [
        Entry::new("iid").with("leavers", "laggard").labelled("easy: i.i.d., laggards leave"),
        Entry::new("succession").labelled("easy each day: succession"),
        Entry::new("unknown-order").labelled("hard: Theorem 4.2"),
        Entry::new("spoiler").labelled("hard: the favourite loses"),
    ];
    let dying = Experiment::new(LEARNERS.map(Entry::new).into_iter().chain(exact), games, trials)
        .with("experts", EXPERTS)
        .with("rounds", rounds)
        .with("nights", NIGHTS)
        .with_curve(80)
        .run()?;

    let cells: Vec<&[Row]> = published.cells().chain(dying.cells()).collect();
    let (worst_case, easy, spoiled) = (cells[0], cells[4], cells[7]);
    // The spoiler plays each learner a different game, so FTL's regret there is no yardstick.
    let beyond_ftl = cells[..7].iter().map(|rows| {
        let flipflop = if rows.len() > LEARNERS.len() { EXACT[1].1 } else { "flipflop" };
        mean(rows, flipflop) - 5.64 * mean(rows, "ftl")
    });
    let streaming = dying
        .cells()
        .flat_map(|rows| EXACT.map(|(rule, exact)| mean(rows, rule) / mean(rows, exact)));
    let claims = vec![
        under_upper_bounds(cells.iter().copied().flatten(), &["hpu-tight", "adahedge"]),
        Claim::at_most(
            "exact FlipFlop's regret less 5.64 times FTL's on the same games",
            largest(beyond_ftl),
            3.73,
        ),
        Claim::at_least(
            "on sequence 1, FTL's regret over FlipFlop's",
            mean(worst_case, "ftl") / mean(worst_case, "flipflop"),
            10.0,
        ),
        Claim::at_least(
            "when the favourite loses, FTL's regret over FlipFlop's",
            mean(spoiled, "ftl") / mean(spoiled, "flipflop"),
            2.0,
        ),
        Claim::at_most(
            "on the i.i.d. game, FlipFlop's regret over that of Hedge at a fixed rate",
            mean(easy, "flipflop") / mean(easy, "hpu-tight"),
            1.0,
        ),
        Claim::at_most("a streaming rule's regret over its exact form's", largest(streaming), 1.5),
    ];

    let panel = |(index, rows): (usize, &&[Row])| {
        let role = |row: &Row| {
            if LEARNERS.contains(&row.learner.as_str()) { Role::Measured } else { Role::Variant }
        };
        // Where FTL's regret is linear it would flatten the others.
        let y = Axis { log: index == 0 || index == 7, ..Axis::linear("ranking regret") };
        Panel::new(
            &rows[0].adversary,
            Axis::linear("round"),
            y,
            rows.iter().map(|row| Series::curve(row).in_role(role(row))),
        )
    };
    let figure = Figure {
        title: "FlipFlop follows the leader where it can, and hedges where it must (Corollary 5.1)"
            .to_owned(),
        note: format!(
            "Above, the four two-expert sequences of de Rooij et al. (2014). Below, K = {EXPERTS} and m = {NIGHTS}, over {trials} trials."
        ),
        panels: cells.iter().enumerate().map(panel).collect(),
    };
    Ok(Evidence { figure, claims })
}
