use de_core::bounds::{hedge, ln_factorial, tight_rate};
use de_core::{ExplicitHedge, Rate, orderings};

use super::sampling::Sampled;
use super::{Built, Setting, read_rate};
use crate::sleeping::{Guarantee, Law, Learner, Menu, Player, Restricted, Seen};
use crate::{ParameterError, Parameters, Stream};

/// Hedge over all K! orderings, each playing its first awake expert (Kleinberg, Niculescu-Mizil and
/// Sharma, 2010).
///
/// Under any availability it has Hedge's bound for K! experts, of order `sqrt(T K ln K)`. A round
/// costs O(K!).
#[derive(Clone, Debug)]
pub struct Kleinberg {
    hedge: Sampled<ExplicitHedge>,
    rate: Rate,
}

impl Kleinberg {
    /// The most experts that it takes. They have 40,320 orderings.
    pub const MAX_EXPERTS: usize = 8;

    /// Theory suggests [`de_core::bounds::tight_rate`] for ln K!.
    pub fn new(experts: usize, rate: Rate, stream: Stream) -> Result<Self, ParameterError> {
        let rule = format_args!("from 1 to {} for Hedge over all orderings", Self::MAX_EXPERTS);
        ParameterError::unless(
            (1..=Self::MAX_EXPERTS).contains(&experts),
            "experts",
            experts,
            rule,
        )?;
        let hedge = orderings::all(experts).and_then(|all| ExplicitHedge::new(all, rate));
        Ok(Self { hedge: Sampled::new(hedge.expect("the experts are few"), stream), rate })
    }
}

pub(super) fn read(setting: &Setting<'_>, parameters: &Parameters, stream: Stream) -> Built {
    let experts = setting.singles()?;
    let rate = read_rate(parameters, tight_rate(ln_factorial(experts), setting.rounds))?;
    Ok(Player::new(Kleinberg::new(experts, rate, stream)?))
}

impl Learner for Kleinberg {
    type Feedback = Restricted;

    fn choose(&mut self, menu: &mut Menu, action: &mut Vec<usize>) {
        action.push(menu.awake()[self.hedge.draw(menu.awake()).0]);
    }

    fn learn(&mut self, menu: &Menu, seen: Seen<'_, Restricted>) {
        if !menu.awake().is_empty() {
            self.hedge.learn(seen.losses().map(|(_, loss)| loss).enumerate());
        }
    }

    fn guarantee(&self, rounds: u64) -> Option<Guarantee> {
        let regret = hedge(ln_factorial(self.hedge.experts()), rounds, self.rate);
        Some(Guarantee { regret, assumes: Law::Any })
    }
}
