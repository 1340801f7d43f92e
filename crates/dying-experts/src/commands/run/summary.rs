//! The result of a run, as `--json` prints it.

use de_core::{Game, Guarantee, Rule};
use serde::Serialize;

use super::plan::Plan;
use super::report::MOST_LISTED;
use crate::output::foremost;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    pub(super) rule: Rule,
    pub(super) rate: Option<f64>,
    /// The table's length, if the rule was told it.
    pub(super) tuned_to_rows: Option<u64>,
    pub(super) rounds: u64,
    pub(super) empty_rows: u64,
    pub(super) experts: usize,
    pub(super) nights: usize,
    pub(super) only_exits: bool,
    pub(super) learner_loss: f64,
    pub(super) best_ordering: Option<Vec<&'a str>>,
    pub(super) best_ordering_loss: Option<f64>,
    pub(super) best_ordering_exact: bool,
    pub(super) ranking_regret: Option<f64>,
    pub(super) regret_bound: Option<f64>,
    pub(super) classical_regret: Option<f64>,
    pub(super) expert_regret: f64,
    pub(super) expert_regret_bound: Option<f64>,
    /// The heaviest first, then the absent. Without `--json`, only those that are listed.
    pub(super) standings: Vec<Standing<'a>>,
    /// The first label and the last.
    #[serde(skip)]
    pub(super) span: [String; 2],
}

#[derive(Serialize)]
pub(super) struct Standing<'a> {
    pub(super) name: &'a str,
    pub(super) rounds: u64,
    pub(super) loss: f64,
    pub(super) regret: f64,
    /// For the next round; `None` if the expert was absent from the last.
    pub(super) weight: Option<f64>,
}

impl<'a> Summary<'a> {
    /// What the game knows. `names` and `rounds` are by expert.
    pub(super) fn new(plan: &Plan, game: &Game, names: &[&'a str], rounds: &[u64]) -> Self {
        let (player, hindsight, report) = (&game.players()[0], game.hindsight(), game.report(0));
        let mut weights = vec![None; names.len()];
        for (&expert, weight) in player.present().iter().zip(player.weights()) {
            weights[expert] = Some(weight);
        }
        let (losses, regrets) = (hindsight.expert_losses(), &report.expert_regrets);
        let rank = |expert: usize| weights[expert].unwrap_or(-1.0);
        let order = |a, b| rank(b).total_cmp(&rank(a)).then(regrets[b].total_cmp(&regrets[a]));
        let most = if plan.args.json { usize::MAX } else { MOST_LISTED };
        let standing = |expert: usize| Standing {
            name: names[expert],
            rounds: rounds[expert],
            loss: losses[expert],
            regret: regrets[expert],
            weight: weights[expert],
        };
        let standings = foremost(names.len(), most, order).into_iter().map(standing).collect();

        let (regret_bound, expert_regret_bound) = match report.guarantee {
            Some(Guarantee::Ranking(bound)) => (Some(bound), None),
            Some(Guarantee::EachExpert(bound)) => (None, Some(bound)),
            None => (None, None),
        };
        let best = report.best_ordering.as_ref();
        Self {
            rule: plan.args.rule,
            rate: None,
            tuned_to_rows: plan.horizon,
            rounds: player.rounds(),
            empty_rows: 0,
            experts: names.len(),
            nights: hindsight.nights(),
            only_exits: hindsight.only_exits(),
            learner_loss: report.learner_loss,
            best_ordering: best
                .map(|best| best.order.iter().map(|&expert| names[expert]).collect()),
            best_ordering_loss: best.map(|best| best.loss),
            best_ordering_exact: best.is_some_and(|best| best.exact),
            ranking_regret: report.ranking_regret,
            regret_bound,
            classical_regret: report.classical_regret,
            expert_regret: report.expert_regrets.iter().copied().fold(f64::MIN, f64::max),
            expert_regret_bound,
            standings,
            span: Default::default(),
        }
    }
}
