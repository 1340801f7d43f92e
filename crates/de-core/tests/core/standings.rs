//! Standings in the hands of a learner from outside the crate.

use de_core::{Learner, Player, Prior, Rate, Standings, Turnover};

use crate::games::assert_within;

fn standings(experts: usize, rate: f64) -> Standings {
    Standings::new(Prior::uniform(experts).unwrap(), Rate::new(rate).unwrap())
}

#[test]
fn a_weight_comes_back_when_the_rate_falls_in_small_steps_between_rounds() {
    let mut standings = standings(2, 1.0);
    standings.play(&[0.0, 1000.0]);
    for step in (10..=10_000).rev() {
        standings.weigh(Rate::new(f64::from(step) / 1e4).unwrap());
    }
    // At the last rate, 0.001, a lag of 1000 leaves the masses 1 and 1/e.
    assert_within!(standings.weights().last().unwrap() - 1.0 / (1.0 + 1f64.exp()), 1e-12, "");
}

struct FixedRate(Standings);

impl Learner for FixedRate {
    fn experts(&self) -> usize {
        self.0.experts()
    }

    fn weights_into(&self, out: &mut [f64]) {
        self.0.weights_into(out);
    }

    fn learn(&mut self, losses: &[f64]) -> f64 {
        let outcome = self.0.play(losses);
        self.0.weigh(self.0.rate());
        outcome.loss
    }

    fn turn_over(&mut self, change: &Turnover) {
        self.0.turn_over(change);
        self.0.weigh(self.0.rate());
    }
}

#[test]
fn a_hand_over_to_the_scores_gives_the_closed_form_at_any_rate() {
    for rate in [5e-324, 1e-300, 0.7, 1e300, f64::INFINITY] {
        let mut player = Player::new(FixedRate(standings(3, rate)));
        player.observe(&[0.0, 1.0, 0.5]).unwrap();
        player.retire(&[0]).unwrap();
        // Each stayer gains half of the leaver's weight of 1.
        let (first, second) = ((-rate).exp() + 0.5, (-rate / 2.0).exp() + 0.5);
        assert_within!(player.weights()[0] - first / (first + second), 1e-14, "rate {rate}");
    }
}
