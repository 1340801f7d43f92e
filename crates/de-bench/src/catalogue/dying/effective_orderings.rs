//! Theorem 3.1: how many orderings behave differently.

use std::collections::BTreeSet;

use de_core::{Error, Expert, orderings};
use rayon::prelude::*;

use crate::catalogue::claim::largest;
use crate::{Axis, Claim, Effort, Evidence, Figure, Panel, Role, RunError, Series};

/// One schedule of deaths, counted in three ways.
struct Census {
    experts: usize,
    nights: usize,
    formula: f64,
    /// The distinct behaviours among all K! orderings.
    behaviours: usize,
    /// Whether [`orderings::enumerate`] gave each of them once.
    listed_once: bool,
}

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let most = effort.pick(8, 6);
    let mut censuses = Vec::new();
    for experts in 2..=most {
        let all = orderings::all(experts)?;
        let schedules = (0..1 << (experts - 1)).into_par_iter();
        censuses.extend(
            schedules.map(|cuts| census(experts, cuts, &all)).collect::<Result<Vec<_>, _>>()?,
        );
    }
    let found = |keep: &dyn Fn(&Census) -> bool| {
        largest(
            censuses.iter().filter(|census| keep(census)).map(|census| census.behaviours as f64),
        )
    };

    let (mut by_experts, mut by_nights) = (Vec::new(), Vec::new());
    for experts in 2..=most {
        let theory = formula(experts, &orderings::worst_given_survivors(experts, 1)?);
        by_experts.push((experts, theory, found(&|census| census.experts == experts)));
    }
    for nights in 0..most {
        let theory = formula(most, &orderings::worst_given_nights(most, nights)?);
        by_nights.push((
            nights,
            theory,
            found(&|census| (census.experts, census.nights) == (most, nights)),
        ));
    }

    let failures =
        |fails: fn(&Census) -> bool| censuses.iter().filter(|census| fails(census)).count() as f64;
    let missed = by_experts.iter().chain(&by_nights).filter(|(_, theory, found)| theory != found);
    let of_all = |what| {
        format!(
            "of all {} schedules for up to {most} experts, the number for which {what}",
            censuses.len()
        )
    };
    let claims = vec![
        Claim::at_most(
            &of_all("the formula is wrong"),
            failures(|census| census.formula != census.behaviours as f64),
            0.0,
        ),
        Claim::at_most(
            &of_all("the listing misses or repeats a behaviour"),
            failures(|census| !census.listed_once),
            0.0,
        ),
        Claim::at_most(
            "the number of maximising schedules that some other schedule beats",
            missed.count() as f64,
            0.0,
        ),
    ];

    let factorial = |experts: usize| (1..=experts).product::<usize>() as f64;
    let panel =
        |title: &str, x: &str, counts: &[(usize, f64, f64)], experts: &dyn Fn(usize) -> usize| {
            let series = [
                Series::new(
                    "found among all orderings",
                    Role::Measured,
                    counts.iter().map(|&(x, _, found)| (x as f64, found)),
                ),
                Series::new(
                    "Theorem 3.1",
                    Role::Theory,
                    counts.iter().map(|&(x, theory, _)| (x as f64, theory)),
                ),
                Series::new(
                    "K!",
                    Role::Theory,
                    counts.iter().map(|&(x, ..)| (x as f64, factorial(experts(x)))),
                ),
            ];
            Panel::new(title, Axis::linear(x), Axis::log("distinct behaviours"), series)
        };
    let figure = Figure {
        title: "Of the K! orderings, at most 2ᴷ⁻¹ behave differently (Theorem 3.1)".to_owned(),
        note: "The most behaviours that any schedule of deaths allows, by formula and by trying every ordering on every schedule.".to_owned(),
        panels: vec![
            panel("any number of nights", "experts K", &by_experts, &|experts| experts),
            panel(&format!("K = {most}"), "nights m", &by_nights, &|_| most),
        ],
    };
    Ok(Evidence { figure, claims })
}

/// The experts leave in the order of their numbers, and a night ends at each set bit of `cuts`.
fn census(experts: usize, cuts: u32, all: &[Vec<Expert>]) -> Result<Census, Error> {
    let mut first_alive = vec![0];
    first_alive.extend((1..experts).filter(|expert| cuts >> (expert - 1) & 1 == 1));
    let nights: Vec<Vec<Expert>> =
        first_alive.windows(2).map(|day| (day[0]..day[1]).collect()).collect();
    // The expert played on each day, as the digits of one number.
    let behaviour = |ordering: &Vec<Expert>| {
        let played =
            first_alive.iter().filter_map(|first| ordering.iter().find(|&expert| expert >= first));
        played.fold(0, |number, expert| number * experts + expert)
    };
    let behaviours: BTreeSet<usize> = all.iter().map(behaviour).collect();
    let mut listed: Vec<usize> =
        orderings::enumerate(experts, &nights)?.iter().map(behaviour).collect();
    listed.sort_unstable();
    Ok(Census {
        experts,
        nights: nights.len(),
        formula: formula(experts, &nights.iter().map(Vec::len).collect::<Vec<_>>()),
        behaviours: behaviours.len(),
        listed_once: listed.iter().eq(&behaviours),
    })
}

fn formula(experts: usize, night_sizes: &[usize]) -> f64 {
    let count = orderings::count(night_sizes, experts - night_sizes.iter().sum::<usize>());
    u32::try_from(count).map_or(f64::NAN, f64::from)
}
