//! Small seeded games, held in full, and a way to play them.

use de_core::{Expert, Game, Learner, Move, Order, Report, Rule, Setting};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// By round and expert: a loss, or `None` if the expert is absent.
pub(crate) type Table = Vec<Vec<Option<f64>>>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Losses {
    Real,
    /// 0 or 1, so that ties are common.
    Coins,
}

impl Losses {
    pub(crate) fn for_seed(seed: u64) -> Self {
        if seed.is_multiple_of(2) { Self::Real } else { Self::Coins }
    }

    fn draw(self, rng: &mut impl Rng, skill: f64) -> f64 {
        match self {
            Self::Real => rng.random::<f64>().powf(0.5 + skill),
            Self::Coins => f64::from(rng.random_bool(0.7 - 0.4 * skill)),
        }
    }
}

/// Experts only leave, often several on one night.
pub(crate) fn dying(seed: u64, experts: usize, rounds: usize, losses: Losses) -> Table {
    let rng = &mut rng(seed);
    let ends: Vec<usize> = (0..experts.min(12)).map(|_| rng.random_range(1..=rounds)).collect();
    let mut end: Vec<usize> = (0..experts).map(|_| *ends.choose(rng).unwrap()).collect();
    end[rng.random_range(0..experts)] = rounds;
    let skills: Vec<f64> = (0..experts).map(|_| rng.random()).collect();
    let mut cell = |round, i: usize| (round < end[i]).then(|| losses.draw(rng, skills[i]));
    (0..rounds).map(|round| (0..experts).map(|i| cell(round, i)).collect()).collect()
}

/// Experts join in the order of their numbers, leave and return.
pub(crate) fn open(seed: u64, experts: usize, rounds: usize, losses: Losses) -> Table {
    let rng = &mut rng(seed);
    let mut here = vec![true; rng.random_range(1..=experts)];
    let restlessness = rng.random_range(0.02..0.5);
    let skills: Vec<f64> = (0..experts).map(|_| rng.random()).collect();
    let round = |_| {
        let present = |i: usize| here.get(i) == Some(&true);
        let row = (0..experts).map(|i| present(i).then(|| losses.draw(rng, skills[i]))).collect();
        here.iter_mut().for_each(|here| *here ^= rng.random_bool(restlessness));
        if here.len() < experts && rng.random_bool(0.3) {
            here.push(true);
        }
        if !here.contains(&true) {
            *here.choose_mut(rng).unwrap() = true;
        }
        row
    };
    (0..rounds).map(round).collect()
}

pub(crate) fn present(row: &[Option<f64>]) -> Vec<Expert> {
    (0..row.len()).filter(|&i| row[i].is_some()).collect()
}

pub(crate) fn dense(row: &[Option<f64>]) -> Vec<f64> {
    row.iter().flatten().copied().collect()
}

pub(crate) fn nights(table: &Table) -> Vec<Vec<Expert>> {
    let leavers = |pair: &[Vec<Option<f64>>]| -> Vec<Expert> {
        present(&pair[0]).into_iter().filter(|&i| pair[1][i].is_none()).collect()
    };
    table.windows(2).map(leavers).filter(|night| !night.is_empty()).collect()
}

pub(crate) fn setting(table: &Table, order: Order, exact: bool) -> Setting {
    let (horizon, nights) = (Some(table.len() as u64), Some(nights(table).len()));
    Setting { horizon, nights, order, exact, ..Setting::new(present(&table[0]).len()) }
}

/// Every rule in every form that it has, for a table on which experts only leave.
pub(crate) fn every_form(table: &Table) -> Vec<(Rule, Setting)> {
    let mut wrong: Vec<_> = nights(table);
    wrong.reverse();
    let orders = [Order::Unknown, Order::Known(nights(table)), Order::Predicted(wrong)];
    let mut forms = Vec::new();
    for (&rule, order) in Rule::all().iter().flat_map(|r| orders.iter().map(move |o| (r, o))) {
        if if *order == Order::Unknown { !rule.needs_order() } else { rule.uses_order() } {
            forms.push((rule, setting(table, order.clone(), false)));
            forms
                .extend(rule.has_exact_form().then(|| (rule, setting(table, order.clone(), true))));
        }
    }
    forms
}

/// Every rule that admits experts that join and return.
pub(crate) fn open_forms(table: &Table) -> Vec<(Rule, Setting)> {
    let rules = Rule::all().iter().filter(|rule| !rule.needs_order());
    rules.map(|&rule| (rule, setting(table, Order::Unknown, false))).collect()
}

/// The weights by round and expert, with 0 for the absent, and the report.
pub(crate) fn play(learner: impl Learner, table: &Table) -> (Vec<Vec<f64>>, Report) {
    let mut game = Game::new(vec![learner]).unwrap();
    let round = |row: &Vec<Option<f64>>| {
        game.apply(Move::Present(&present(row))).unwrap();
        let mut weights = vec![0.0; row.len()];
        let player = &game.players()[0];
        player.present().iter().zip(player.weights()).for_each(|(&i, w)| weights[i] = w);
        game.apply(Move::Losses(&dense(row))).unwrap();
        weights
    };
    (table.iter().map(round).collect(), game.report(0))
}

/// The greatest difference between two weights, or NaN if there is one.
pub(crate) fn distance(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
    assert_eq!(a.concat().len(), b.concat().len());
    let gaps = a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| (a - b).abs());
    gaps.fold(0.0, |worst, gap| if gap > worst || gap.is_nan() { gap } else { worst })
}

/// Asserts that a distance is within a tolerance.
macro_rules! assert_within {
    ($distance:expr, $tolerance:expr, $($context:tt)*) => {{
        let distance: f64 = $distance;
        assert!(distance.abs() <= $tolerance, "off by {distance:e}: {}", format!($($context)*));
    }};
}
pub(crate) use assert_within;
