//! Theorems 4.4 and 4.5: the price of deaths in a known order, and what knowing it saves.

use super::bounded::{
    Sweep, above_lower_bound, ladder, mean, under_upper_bounds, within_a_constant,
};
use crate::catalogue::claim::smallest;
use crate::{Claim, Effort, Evidence, Experiment, Figure, RunError};

const LEARNERS: [&str; 3] = ["hpu", "hpk", "resetting"];

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let (trials, length) = effort.pick((100, 8192), (12, 2048));
    let experiment = Experiment::new(LEARNERS, ["known-order"], trials);
    let rounds = Sweep::run(
        &experiment,
        &[("experts", 32), ("deaths", 16)],
        "rounds",
        ladder(512, 4 * length, 2),
    )?;
    let deaths = Sweep::run(
        &experiment,
        &[("experts", 64), ("rounds", length)],
        "deaths",
        [2, 4, 8, 16, 32, 62],
    )?;
    let experts = Sweep::run(
        &experiment,
        &[("deaths", 6), ("rounds", length)],
        "experts",
        ladder(8, 128, 2),
    )?;
    // Unless told otherwise, the adversary leaves two survivors.
    let crowds = effort.pick(ladder(8, 512, 2), ladder(8, 128, 4));
    let mut saving = Sweep::run(&experiment, &[("rounds", length)], "experts", crowds)?;
    saving.title.insert_str(0, "m = K − 2, ");

    let rows =
        || [&rounds, &deaths, &experts, &saving].into_iter().flat_map(|sweep| &sweep.results.rows);
    let mut claims = vec![above_lower_bound(rows(), effort), under_upper_bounds(rows(), &LEARNERS)];
    // Resetting-Hedge pays a fixed price each day to find the pair, which hides its √T at these sizes.
    claims.extend(rounds.exponents(&["hpu", "hpk"], effort));
    claims.push(within_a_constant(&[&deaths, &experts, &saving], "hpk"));
    let ratios: Vec<f64> =
        saving.results.cells().map(|rows| mean(rows, "hpu") / mean(rows, "hpk")).collect();
    let steps = ratios.windows(2).map(|pair| pair[1] / pair[0]);
    claims.extend([
        Claim::at_least(
            "with m = K − 2, hpu's regret over hpk's at every K",
            smallest(ratios.clone()),
            1.0,
        ),
        Claim::at_least(
            "the factor by which that ratio grows from each K to the next",
            smallest(steps),
            1.0,
        ),
    ]);
    let figure = Figure {
        title: "With deaths in a known order, regret is of order √(mT) (Theorems 4.4 and 4.5)"
            .to_owned(),
        note: format!(
            "Theorem 4.4's construction: each day two experts toss coins and then leave, and the others always lose. {trials} trials a point."
        ),
        panels: vec![
            rounds.panel(&["hpk"]),
            deaths.ratio_panel(&["hpk"]),
            experts.ratio_panel(&["hpk"]),
            saving.ratio_panel(&["hpk"]),
        ],
    };
    Ok(Evidence { figure, claims })
}
