use serde::{Deserialize, Serialize};

use crate::{Error, Guarantee, Learner, Prior, Rate, Standings, Stint, Turnover};

/// The constants that minimise the bound of de Rooij et al.
const PHI: f64 = 2.37;
const ALPHA: f64 = 1.243;
/// The rounds after which the waiting regime counts its scores from their least again.
const PATIENCE: u32 = 256;

/// FlipFlop over orderings (Corollary 5.1): Follow the Leader while that does well, AdaHedge
/// while it does not. It takes losses of any scale and sign, at O(K) a round.
///
/// While experts only leave, both forms keep a bound on their ranking regret, and under a uniform
/// prior or a known order they meet [`bounds::flipflop`](crate::bounds::flipflop). AdaHedge's rate
/// uses the number of orderings, where the paper prints the number of experts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FlipFlop {
    leader: Regime,
    hedge: Regime,
    hedging: bool,
    rounds_waited: u32,
    /// The sum of `1 / rate` at the end of each finished spell of hedging.
    spells: f64,
    only_exits: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Regime {
    standings: Standings,
    /// Summed over the rounds that this regime played.
    gap: f64,
}

impl FlipFlop {
    /// The streaming form.
    pub fn new(prior: Prior) -> Self {
        let leader = Regime { standings: Standings::new(prior, Rate::INFINITE), gap: 0.0 };
        Self {
            hedge: leader.clone(),
            leader,
            hedging: false,
            rounds_waited: 0,
            spells: 0.0,
            only_exits: true,
        }
    }

    /// The form that equals FlipFlop over the listed orderings. See [`Standings::exact`].
    pub fn exact(prior: Prior) -> Self {
        let mut learner = Self::new(prior);
        learner.hedge.standings = learner.hedge.standings.exact();
        learner
    }

    fn playing(&self) -> &Standings {
        if self.hedging { &self.hedge.standings } else { &self.leader.standings }
    }

    fn hedge_rate(&self) -> Rate {
        Rate::nearest(self.hedge.standings.prior().complexity() / self.hedge.gap)
    }

    fn open_spell(&self) -> f64 {
        if self.hedging { self.hedge_rate().get().recip() } else { 0.0 }
    }

    fn catch_up(&mut self) {
        if self.hedging { &mut self.leader } else { &mut self.hedge }.standings.catch_up();
        self.rounds_waited = 0;
    }

    fn weigh(&mut self) {
        if self.hedging {
            self.hedge.standings.weigh(self.hedge_rate());
        } else {
            self.leader.standings.weigh(Rate::INFINITE);
        }
    }
}

impl Learner for FlipFlop {
    fn experts(&self) -> usize {
        self.playing().experts()
    }

    fn weights_into(&self, out: &mut [f64]) {
        self.playing().weights_into(out);
    }

    fn learn(&mut self, losses: &[f64]) -> f64 {
        let (playing, waiting) = match self.hedging {
            true => (&mut self.hedge, &mut self.leader),
            false => (&mut self.leader, &mut self.hedge),
        };
        let outcome = playing.standings.play(losses);
        playing.gap += outcome.gap;
        waiting.standings.follow(losses, outcome);
        self.rounds_waited += 1;
        let switches = match self.hedging {
            true => self.hedge.gap > ALPHA * self.leader.gap,
            false => self.leader.gap > PHI / ALPHA * self.hedge.gap,
        };
        self.weigh();
        if switches || self.rounds_waited >= PATIENCE {
            self.catch_up();
        }
        if switches {
            self.spells += self.open_spell();
            self.hedging = !self.hedging;
            self.weigh();
        }
        outcome.loss
    }

    fn turn_over(&mut self, change: &Turnover) {
        self.only_exits &= change.joiners().next().is_none();
        self.catch_up();
        self.leader.standings.turn_over(change);
        self.hedge.standings.turn_over(change);
        self.leader.standings.weigh(Rate::INFINITE);
        self.hedge.standings.weigh(self.hedge_rate());
    }

    fn check(&self, change: &Turnover) -> Result<(), Error> {
        self.hedge.standings.check(change)
    }

    fn rate(&self) -> Option<Rate> {
        Some(self.playing().rate())
    }

    fn guarantee(&self, _best: &[Stint]) -> Option<Guarantee> {
        let hedging_cost =
            self.hedge.standings.prior().ln_rarest() * (self.spells + self.open_spell());
        let bound = self.leader.gap + self.hedge.gap + hedging_cost;
        Guarantee::Ranking(bound).if_finite().filter(|_| self.only_exits)
    }

    fn is_consistent(&self, seen: usize) -> bool {
        let fits = |s: &Standings| (s.experts(), s.prior().experts()) == (self.experts(), seen);
        fits(&self.leader.standings) && fits(&self.hedge.standings)
    }
}
