//! Theorems 4.2 and 4.3: the price of deaths in an unknown order.

use super::bounded::{Sweep, above_lower_bound, ladder, under_upper_bounds, within_a_constant};
use crate::{Effort, Evidence, Experiment, Figure, RunError};

const LEARNERS: [&str; 3] = ["hpu", "resetting", "adahedge"];

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let (trials, length) = effort.pick((100, 8192), (12, 2048));
    let experiment = || Experiment::new(LEARNERS, ["unknown-order"], trials);
    let horizons = ladder(512, effort.pick(32_768, 8192), 2);
    let rounds = Sweep {
        title: "K = 32, m = 7".to_owned(),
        swept: ("rounds", "rounds T"),
        results: experiment()
            .with("experts", 32)
            .with("nights", 7)
            .sweeping("rounds", horizons)
            .run()?,
    };
    let nights = Sweep {
        title: format!("K = 64, T = {length}"),
        swept: ("nights", "nights m"),
        results: experiment()
            .with("experts", 64)
            .with("rounds", length)
            .sweeping("nights", [1, 3, 7, 15, 31, 63])
            .run()?,
    };
    let crowds = ladder(8, effort.pick(256, 128), 2);
    let experts = Sweep {
        title: format!("m = 7, T = {length}"),
        swept: ("experts", "experts K"),
        results: experiment()
            .with("nights", 7)
            .with("rounds", length)
            .sweeping("experts", crowds)
            .run()?,
    };

    let rows = || [&rounds, &nights, &experts].into_iter().flat_map(|sweep| &sweep.results.rows);
    let mut claims = vec![above_lower_bound(rows(), effort), under_upper_bounds(rows(), &LEARNERS)];
    claims.extend(rounds.exponents(&LEARNERS, effort));
    claims.push(within_a_constant(&[&nights, &experts], "resetting"));
    let figure = Figure {
        title:
            "With deaths in an unknown order, regret is of order √(mT ln K) (Theorems 4.2 and 4.3)"
                .to_owned(),
        note: format!(
            "Theorem 4.2's construction: each day's winner leaves. {trials} trials a point."
        ),
        panels: vec![
            rounds.panel(&["hpu", "resetting"]),
            nights.ratio_panel(&["resetting"]),
            experts.ratio_panel(&["resetting"]),
        ],
    };
    Ok(Evidence { figure, claims })
}
