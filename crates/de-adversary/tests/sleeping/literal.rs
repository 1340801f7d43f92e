//! Learners and comparators against their definitions.

use de_adversary::sleeping::{
    DyingBandit, Ewsa, Fpl, Game, Kleinberg, Oracle, Player, Policy, Scenario, Singles,
};
use de_adversary::stream;
use de_core::{Rate, orderings};
use rand::RngExt;

use crate::{experts, scenario};

fn first_up(ordering: &[usize], up: &[bool]) -> Option<usize> {
    ordering.iter().copied().find(|&expert| up[expert])
}

/// Plays Hedge over all orderings beside `player`, on the same random numbers, and expects the same
/// draws.
fn assert_plays_all_orderings(scenario: &Scenario, player: Player, rate: f64, bandit: bool) {
    let orderings = orderings::all(5).unwrap();
    let (mut totals, mut draws) = (vec![0.0; orderings.len()], stream(1, 0));
    let (mut game, mut environment) =
        (scenario.game(vec![player]), scenario.environment(stream(2, 0)));
    for round in 0..scenario.rounds() {
        let (up, losses) = environment.next_round();
        game.offer(up).unwrap();
        if up.contains(&true) {
            let mut weights = [0.0; 5];
            for (ordering, total) in orderings.iter().zip(&totals) {
                weights[first_up(ordering, up).unwrap()] += f64::exp(-rate * total);
            }
            let mass: f64 = weights.iter().sum();
            let point = draws.random::<f64>() * mass;
            let drawn = (0..5).find(|&arm| weights[..=arm].iter().sum::<f64>() > point).unwrap();
            assert_eq!(game.players()[0].action(), [drawn], "round {round}");
            for (ordering, total) in orderings.iter().zip(&mut totals) {
                let arm = first_up(ordering, up).unwrap();
                let weighted = if arm == drawn { losses[arm] * mass / weights[arm] } else { 0.0 };
                *total += if bandit { weighted } else { losses[arm] };
            }
        }
        game.settle(losses).unwrap();
    }
}

#[test]
fn the_dying_bandit_is_exp4_over_all_orderings() {
    let scenario =
        scenario("mortal", &experts(5, 3000).with("alive", 5).with("lifetime", 1200)).unwrap();
    let learner = DyingBandit::new(5, Rate::nearest(0.01), stream(1, 0)).unwrap();
    assert_plays_all_orderings(&scenario, Player::new(learner), 0.01, true);
}

#[test]
fn kleinberg_is_hedge_over_all_orderings() {
    let scenario = scenario("markov", &experts(5, 2000).with("persistence", 0.8)).unwrap();
    let learner = Kleinberg::new(5, Rate::nearest(0.02), stream(1, 0)).unwrap();
    assert_plays_all_orderings(&scenario, Player::new(learner), 0.02, false);
}

#[test]
fn fpl_and_ewsa_play_a_laggard_as_often_as_they_should() {
    let (arms, rate) = (Singles(3), Rate::nearest(0.8));
    let players = vec![
        Player::new(Fpl::new(arms.shape(), rate, stream(1, 0))),
        Player::new(Ewsa::new(3, rate, stream(1, 0))),
    ];
    let mut game = Game::new(Box::new(arms), players);
    // Arm 0 leads by so much that, next to it, the others' weights underflow.
    for round in 0..2000 {
        game.offer(&[false; 3]).unwrap();
        game.settle(&[0.0, f64::from(round > 0), 1.0]).unwrap();
    }
    let mut laggard = [0.0; 2];
    for _ in 0..40_000 {
        game.offer(&[false, true, true]).unwrap();
        for (share, player) in laggard.iter_mut().zip(game.players()) {
            *share += f64::from(player.action() == [2]) / 40_000.0;
        }
        game.settle(&[0.0; 3]).unwrap();
    }
    // The difference of two Exp(1) draws is Laplace. The tolerance is four standard errors.
    let factor = f64::exp(-0.8);
    for (share, expected) in laggard.into_iter().zip([factor / 2.0, factor / (1.0 + factor)]) {
        assert!((share - expected).abs() < 0.0093, "{share}, not {expected}");
    }
}

#[test]
fn the_comparators_are_the_orderings_that_they_claim_to_be() {
    for (trial, availability) in (0..).zip(["independent", "markov", "mortal", "correlated"]) {
        let scenario = scenario(availability, &experts(5, 300).with("step", 0.2)).unwrap();
        let environment = || scenario.environment(stream(3, trial));
        let mut source = environment();
        let mut copy = |_| {
            let (up, losses) = source.next_round();
            (up.to_vec(), losses.to_vec())
        };
        let rounds: Vec<_> = (0..300).map(&mut copy).collect();
        let loss_of = |ordering: &Vec<usize>| -> f64 {
            rounds.iter().filter_map(|(up, losses)| Some(losses[first_up(ordering, up)?])).sum()
        };
        let total = |&expert: &usize| rounds.iter().map(|(_, losses)| losses[expert]).sum::<f64>();
        let mut by_total = Vec::from_iter(0..5);
        by_total.sort_by(|a, b| total(a).total_cmp(&total(b)));
        let least = orderings::all(5).unwrap().iter().map(loss_of).fold(f64::INFINITY, f64::min);

        let policies = [Policy::least_total_loss, Policy::best_ordering];
        let mut game =
            scenario.game(policies.map(|find| Player::new(find(environment(), 300))).into());
        game.run(&mut environment(), 300).unwrap();
        assert!((game.players()[0].loss() - loss_of(&by_total)).abs() < 1e-9, "{availability}");
        assert!((game.players()[1].loss() - least).abs() < 1e-9, "{availability}");
    }
}
