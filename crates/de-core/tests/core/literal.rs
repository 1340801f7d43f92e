//! The algorithms as the papers state them, with one number for each ordering.

use crate::games::{Table, present};

pub(crate) fn permutations(experts: usize) -> Vec<Vec<usize>> {
    let Some(last) = experts.checked_sub(1) else { return vec![vec![]] };
    let mut all = Vec::new();
    for shorter in permutations(last) {
        all.extend((0..experts).map(|at| [&shorter[..at], &[last], &shorter[at..]].concat()));
    }
    all
}

pub(crate) fn choice(ordering: &[usize], row: &[Option<f64>]) -> usize {
    *ordering.iter().find(|&&i| row[i].is_some()).unwrap()
}

pub(crate) fn behaviour(ordering: &[usize], table: &Table) -> Vec<usize> {
    table.iter().map(|row| choice(ordering, row)).collect()
}

pub(crate) fn loss(ordering: &[usize], table: &Table) -> f64 {
    table.iter().map(|row| row[choice(ordering, row)].unwrap()).sum()
}

/// Orderings, each with its prior mass.
pub(crate) type Listed = Vec<(Vec<usize>, f64)>;

pub(crate) fn plackett_luce(shares: &[f64]) -> Listed {
    let mass = |order: &[usize]| -> f64 {
        let rest = |from: usize| order[from..].iter().map(|&i| shares[i]).sum::<f64>();
        (0..order.len()).map(|place| shares[order[place]] / rest(place)).product()
    };
    permutations(shares.len()).into_iter().map(|order| (order.clone(), mass(&order))).collect()
}

/// One ordering for each distinct behaviour, found by trying them all.
pub(crate) fn effective(table: &Table) -> Listed {
    let mut all = permutations(table[0].len());
    all.sort_by_cached_key(|order| behaviour(order, table));
    all.dedup_by_key(|order| behaviour(order, table));
    all.iter().map(|order| (order.clone(), 1.0 / all.len() as f64)).collect()
}

/// Exponential weights and the potential, `-ln(sum of mass * exp(-rate * loss)) / rate`.
fn mix(masses: &[f64], losses: &[f64], rate: f64) -> (Vec<f64>, f64) {
    let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
    let factor = |loss: f64| if loss == least { 1.0 } else { (-rate * (loss - least)).exp() };
    let weights: Vec<f64> = masses.iter().zip(losses).map(|(m, &loss)| m * factor(loss)).collect();
    let total: f64 = weights.iter().sum();
    (weights.iter().map(|weight| weight / total).collect(), least - total.ln() / rate)
}

/// Hedge over the listed orderings. `next_rate` gets the last round's gap, at first 0.
pub(crate) fn hedge(
    listed: &Listed,
    table: &Table,
    mut next_rate: impl FnMut(f64) -> f64,
) -> Vec<Vec<f64>> {
    let masses: Vec<f64> = listed.iter().map(|(_, mass)| *mass).collect();
    let (mut totals, mut gap) = (vec![0.0; listed.len()], 0.0);
    let round = |row: &Vec<Option<f64>>| {
        let rate = next_rate(gap);
        let (weights, before) = mix(&masses, &totals, rate);
        let (mut played, mut paid) = (vec![0.0; row.len()], 0.0);
        for (((order, _), weight), total) in listed.iter().zip(weights).zip(&mut totals) {
            let expert = choice(order, row);
            played[expert] += weight;
            paid += weight * row[expert].unwrap();
            *total += row[expert].unwrap();
        }
        gap = paid - (mix(&masses, &totals, rate).1 - before);
        // A gap that is only the rounding of the sum over orderings is none.
        gap = if gap < 1e-13 { 0.0 } else { gap };
        played
    };
    table.iter().map(round).collect()
}

pub(crate) fn adahedge_rates(ln_orderings: f64) -> impl FnMut(f64) -> f64 {
    let mut total = 0.0;
    move |gap| {
        total += gap;
        ln_orderings / total
    }
}

pub(crate) fn flipflop_rates(ln_orderings: f64) -> impl FnMut(f64) -> f64 {
    let (mut following, mut leader_gap, mut hedge_gap) = (true, 0.0, 0.0);
    move |gap| {
        if following {
            leader_gap += gap;
            following = leader_gap <= 2.37 / 1.243 * hedge_gap;
        } else {
            hedge_gap += gap;
            following = hedge_gap > 1.243 * leader_gap;
        }
        if following { f64::INFINITY } else { ln_orderings / hedge_gap }
    }
}

/// The streaming rule under a uniform prior, with one score for each expert, counted from the
/// learner's mix loss. `rate_of` gets the nights with a hand-over, the experts seen and the gaps.
pub(crate) fn streaming(table: &Table, rate_of: impl Fn(f64, f64, f64) -> f64) -> Vec<Vec<f64>> {
    let mut here = present(&table[0]);
    let (mut scores, mut has_left) = (vec![0.0; table[0].len()], vec![false; table[0].len()]);
    let (mut nights, mut seen, mut gap) = (0.0, here.len(), 0.0);
    let round = |row: &Vec<Option<f64>>| {
        let (stayers, leavers): (Vec<usize>, Vec<usize>) =
            here.iter().partition(|&&i| row[i].is_some());
        let donors: Vec<usize> = leavers.iter().copied().filter(|&i| !has_left[i]).collect();
        leavers.iter().for_each(|&i| has_left[i] = true);
        if !donors.is_empty() && !stayers.is_empty() {
            let share = 1.0 / (stayers.len() + donors.len()) as f64;
            let masses = [vec![stayers.len() as f64 * share], vec![share; donors.len()]].concat();
            for &i in &stayers {
                let parts: Vec<f64> = [i].iter().chain(&donors).map(|&j| scores[j]).collect();
                scores[i] = mix(&masses, &parts, rate_of(nights, seen as f64, gap)).1;
            }
            nights += 1.0;
        }
        here = present(row);
        seen = seen.max(here.last().unwrap() + 1);
        let (rate, ones) = (rate_of(nights, seen as f64, gap), vec![1.0; here.len()]);
        let before: Vec<f64> = here.iter().map(|&i| scores[i]).collect();
        let after: Vec<f64> = here.iter().map(|&i| scores[i] + row[i].unwrap()).collect();
        let (weights, potential) = mix(&ones, &before, rate);
        let mix_loss = mix(&ones, &after, rate).1 - potential;
        let (mut played, mut paid) = (vec![0.0; row.len()], 0.0);
        for (&i, weight) in here.iter().zip(weights) {
            played[i] = weight;
            paid += weight * row[i].unwrap();
            scores[i] += row[i].unwrap() - mix_loss;
        }
        gap += if paid - mix_loss < 1e-15 { 0.0 } else { paid - mix_loss };
        played
    };
    table.iter().map(round).collect()
}

/// Hedge on top of members whose weights are given, at the rate `2 sqrt(ln n / t)`.
pub(crate) fn on_top(members: &[Vec<Vec<f64>>], table: &Table) -> Vec<Vec<f64>> {
    let (ones, mut totals) = (vec![1.0; members.len()], vec![0.0; members.len()]);
    let round = |(t, row): (usize, &Vec<Option<f64>>)| {
        let rate = 2.0 * ((members.len() as f64).ln() / (t + 1) as f64).sqrt();
        let mut played = vec![0.0; row.len()];
        for (j, share) in mix(&ones, &totals, rate).0.into_iter().enumerate() {
            for i in present(row) {
                played[i] += share * members[j][t][i];
                totals[j] += members[j][t][i] * row[i].unwrap();
            }
        }
        played
    };
    table.iter().enumerate().map(round).collect()
}

/// Fixed share, renormalised over those present.
pub(crate) fn fixed_share(table: &Table, rate: f64, share: f64) -> Vec<Vec<f64>> {
    let mut weights = vec![1.0; table[0].len()];
    let round = |row: &Vec<Option<f64>>| {
        let here = present(row);
        let total: f64 = here.iter().map(|&i| weights[i]).sum();
        let played = (0..row.len()).map(|i| row[i].map_or(0.0, |_| weights[i] / total)).collect();
        here.iter().for_each(|&i| weights[i] *= (-rate * row[i].unwrap()).exp());
        let total: f64 = here.iter().map(|&i| weights[i]).sum();
        for &i in &here {
            weights[i] = (1.0 - share) * weights[i] / total + share / here.len() as f64;
        }
        played
    };
    table.iter().map(round).collect()
}
