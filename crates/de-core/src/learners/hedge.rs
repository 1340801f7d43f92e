use serde::{Deserialize, Serialize};

use super::certificate::Presence;
use super::kernel::Kernel;
use crate::standings::Bequest;
use crate::vector::{self, Column};
use crate::{
    Error, Guarantee, Learner, LossRange, Prior, Rate, Rounds, Standings, Stint, Total, Turnover,
    bounds,
};

/// Hedge over orderings at a fixed rate, in O(K) a round and a night, for losses in `[0, 1]`.
///
/// With [`Prior::uniform`] this is the paper's HPU (Theorem 5.1), and plain Hedge while nobody
/// leaves. With [`Prior::known_order`] it is HPK (Theorem 5.2), with the shares of Algorithm 2
/// corrected and nights of any size. Its ranking regret is at most [`bounds::hedge`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hedge {
    standings: Standings,
    kernel: Kernel,
    /// The losses since the weights were last anchored to the scores.
    recent: Column,
    rounds: u64,
    hands_over: bool,
    presence: Presence,
}

impl Hedge {
    /// Hedge over the orderings that the prior weighs.
    pub fn new(prior: Prior, rate: Rate) -> Self {
        Self {
            kernel: rate.into(),
            recent: Column::filled(0.0, prior.experts()),
            rounds: 0,
            hands_over: true,
            presence: Presence::new(prior.experts(), rate),
            standings: Standings::new(prior, rate),
        }
    }

    /// A baseline: Hedge over the experts themselves, renormalised over those present. Once an
    /// expert leaves it has no bound on its ranking regret.
    pub fn renormalised(experts: usize, rate: Rate) -> Result<Self, Error> {
        Ok(Self { hands_over: false, ..Self::new(Prior::uniform(experts)?, rate) })
    }
}

impl Learner for Hedge {
    fn experts(&self) -> usize {
        self.standings.experts()
    }

    fn weights_into(&self, out: &mut [f64]) {
        let weights = self.standings.raw_weights();
        let scale = vector::sum(weights).recip();
        out.iter_mut().zip(weights.iter()).for_each(|(out, weight)| *out = weight * scale);
    }

    fn learn(&mut self, losses: &[f64]) -> f64 {
        let mut paid = Total::default();
        self.learn_block(Rounds::one(losses), &mut paid);
        paid.get()
    }

    fn learn_block(&mut self, mut rounds: Rounds<'_>, paid: &mut Total) {
        while rounds.count > 0 {
            let (stretch, due) = rounds.take_stretch(&mut self.rounds, self.kernel.stretch());
            self.kernel.play(stretch, self.standings.raw_weights_mut(), &mut self.recent, paid);
            if due {
                self.standings.anchor(&mut self.recent);
            }
        }
    }

    fn turn_over(&mut self, change: &Turnover) {
        let rate = self.standings.rate();
        self.standings.anchor(&mut self.recent);
        let bequest = if self.hands_over { Bequest::Masses } else { Bequest::Lost };
        self.standings.bequeath(change, bequest);
        self.standings.weigh(rate);
        self.recent.resize(self.experts());
        self.recent.fill(0.0);
        self.presence.turn_over(change, self.hands_over, rate);
    }

    fn loss_range(&self) -> LossRange {
        LossRange::Unit
    }

    fn check(&self, change: &Turnover) -> Result<(), Error> {
        self.standings.check(change)
    }

    fn rate(&self) -> Option<Rate> {
        Some(self.standings.rate())
    }

    fn guarantee(&self, best: &[Stint]) -> Option<Guarantee> {
        let (prior, rate) = (self.standings.prior(), self.standings.rate());
        let guarantee = if !self.presence.covers_ranking() {
            Guarantee::EachExpert(bounds::hedge(0.0, self.rounds, rate) + self.presence.ceiling())
        } else if self.hands_over && prior.is_even() {
            Guarantee::Ranking(bounds::hedge(prior.ln_orderings(), self.rounds, rate))
        } else {
            Guarantee::Ranking(bounds::hedge(self.standings.surprise(best), self.rounds, rate))
        };
        guarantee.if_finite()
    }

    fn is_consistent(&self, seen: usize) -> bool {
        self.standings.prior().experts() == seen && self.recent.len() == self.experts()
    }
}
