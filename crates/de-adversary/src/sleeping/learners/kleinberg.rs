use de_core::Rate;
use de_core::bounds::{hedge, ln_factorial, tight_rate};

use super::lattice::{self, ByExpert, Lattice, Set};
use super::sampling::draw;
use super::{Built, Setting, finite, read_rate};
use crate::sleeping::{Guarantee, Law, Learner, Menu, Player, Restricted, Seen};
use crate::{ParameterError, Parameters, Stream};

/// Hedge over all K! orderings, each playing its first awake expert (Kleinberg, Niculescu-Mizil and
/// Sharma, 2010).
///
/// Under any availability it has Hedge's bound for K! experts, of order `sqrt(T K ln K)`. A round
/// costs O(K 2^s) if s of the experts sleep.
#[derive(Clone, Debug)]
pub struct Kleinberg {
    hedge: Lattice,
    rate: Rate,
    stream: Stream,
}

impl Kleinberg {
    /// The most experts that it takes. They have 40,320 orderings.
    pub const MAX_EXPERTS: usize = lattice::MAX_EXPERTS;

    /// Theory suggests [`de_core::bounds::tight_rate`] for ln K!.
    pub fn new(experts: usize, rate: Rate, stream: Stream) -> Result<Self, ParameterError> {
        let rule = format_args!("from 1 to {} for Hedge over all orderings", Self::MAX_EXPERTS);
        ParameterError::unless(
            (1..=Self::MAX_EXPERTS).contains(&experts),
            "experts",
            experts,
            rule,
        )?;
        Ok(Self { hedge: Lattice::new(experts, finite(rate)), rate, stream })
    }

    fn asleep(&self, menu: &Menu) -> Set {
        let everyone = (1 << self.hedge.experts()) - 1;
        menu.awake().iter().fold(everyone, |asleep, expert| asleep & !(1 << expert))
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
        action.push(draw(&self.hedge.weights(self.asleep(menu)), &mut self.stream));
    }

    fn learn(&mut self, menu: &Menu, seen: Seen<'_, Restricted>) {
        if !menu.awake().is_empty() {
            let mut losses = ByExpert::default();
            seen.losses().for_each(|(expert, loss)| losses[expert] = loss);
            self.hedge.learn(self.asleep(menu), &losses);
        }
    }

    fn guarantee(&self, rounds: u64) -> Option<Guarantee> {
        let regret = hedge(ln_factorial(self.hedge.experts()), rounds, self.rate);
        Some(Guarantee { regret, assumes: Law::Any })
    }
}
