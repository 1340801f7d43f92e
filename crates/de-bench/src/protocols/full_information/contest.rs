//! Playing one trial.

use std::sync::Arc;

use de_adversary::{Adversary, Deal, Parameters};
use de_core::{Game, Guarantee, Learner};

use super::pausing::Pausing;
use super::{Briefing, MakeLearner};
use crate::{AnyError, Contest, Score, Terms, Trial};

/// An adversary and the learners that face it.
pub(super) struct Table {
    pub(super) adversary: Box<dyn Adversary>,
    pub(super) contestants: Vec<Contestant>,
}

pub(super) struct Contestant {
    pub(super) make: MakeLearner,
    pub(super) parameters: Arc<Parameters>,
}

impl Contest for Table {
    fn terms(&self) -> Terms {
        let (rounds, lower_bound) =
            (self.adversary.dimensions().rounds(), self.adversary.lower_bound());
        Terms { rounds, comparator: "best ordering".to_owned(), lower_bound }
    }

    fn play(&self, trial: &Trial) -> Result<Vec<Score>, AnyError> {
        // An adversary that watches the play needs a game of its own with each learner.
        let together = if self.adversary.is_oblivious() { self.contestants.len() } else { 1 };
        let mut scores = Vec::with_capacity(self.contestants.len());
        for contestants in self.contestants.chunks(together) {
            scores.extend(self.play_together(contestants, trial)?);
        }
        Ok(scores)
    }
}

impl Table {
    pub(super) fn brief(
        &self,
        contestant: &Contestant,
        deal: &Deal,
        trial: &Trial,
    ) -> Result<Box<dyn Learner>, AnyError> {
        let dimensions = self.adversary.dimensions();
        let (order, stream) = (deal.order.as_deref(), trial.learners_stream());
        (contestant.make)(Briefing {
            dimensions,
            order,
            parameters: &contestant.parameters,
            stream,
        })
    }

    fn play_together(
        &self,
        contestants: &[Contestant],
        trial: &Trial,
    ) -> Result<Vec<Score>, AnyError> {
        let deal = self.adversary.deal(trial.stream());
        let learners = contestants.iter().map(|contestant| self.brief(contestant, &deal, trial));
        let mut game = Game::new(learners.collect::<Result<_, _>>()?)?;
        let mut source = Pausing::new(deal.source);

        let mut curves = vec![Vec::new(); contestants.len()];
        for &checkpoint in trial.checkpoints {
            game.run(source.until(checkpoint))?;
            let best = best_loss(&game)?;
            curves
                .iter_mut()
                .zip(game.players())
                .for_each(|(curve, player)| curve.push(player.loss() - best));
        }
        // One round past the end is enough to show a source that would never stop.
        let rounds = self.adversary.dimensions().rounds();
        game.run(source.until(rounds + 1))?;
        if game.view().rounds() != rounds {
            return Err(format!(
                "the adversary did not play the {rounds} rounds that it announced"
            )
            .into());
        }

        let (best, stints) = (best_loss(&game)?, game.hindsight().stints());
        let scores = game.players().iter().zip(curves).map(|(player, curve)| {
            let bound = player.learner().guarantee(&stints).and_then(Guarantee::ranking);
            Score { loss: player.loss(), regret: player.loss() - best, bound, curve }
        });
        Ok(scores.collect())
    }
}

fn best_loss(game: &Game<impl Learner>) -> Result<f64, AnyError> {
    let hindsight = game.hindsight();
    let searched = || hindsight.best_ordering().filter(|best| best.exact).map(|best| best.loss);
    let best = hindsight.best_loss().or_else(searched);
    Ok(best.ok_or("too many experts join or return for the best ordering to be found exactly")?)
}
