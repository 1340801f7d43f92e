//! A family of games as an experiment describes it, and the regret of learners on one of them.

use std::sync::OnceLock;

use de_core::Availabilities;
use rand::SeedableRng;

use super::availability::Starter;
use super::oracle::{self, Actions};
use super::{
    Availability, AvailabilityRecipe, Environment, Game, Guarantee, Law, Player, Policy, Recipe,
    RoundError, Setting, Shape, bounds,
};
use crate::{Bernoulli, LossProcess, ParameterError, Parameters, RandomWalk, Stream, stream};

/// Actions, availability, losses, a length and a comparator: one game for each random stream.
pub struct Scenario {
    actions: Actions,
    availability: Starter,
    losses: Losses,
    shape: Shape,
    rounds: u64,
    /// Whether each component is an action by itself.
    plain: bool,
    comparator: Comparator,
    awake_chances: OnceLock<Vec<f64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Losses {
    RandomWalk { step: f64 },
    Iid { spread: f64 },
}

#[derive(Clone, Copy, PartialEq)]
enum Comparator {
    Policy,
    Ordering,
}

/// How one learner did in one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Its total loss.
    pub loss: f64,
    /// Its total loss less the comparator's.
    pub regret: f64,
    /// Its regret so far at each checkpoint, against the comparator of the whole game.
    pub curve: Vec<f64>,
    /// The ceiling on the mean of `regret`, if its guarantee covers this scenario.
    pub bound: Option<f64>,
}

impl Losses {
    const FAIR_COINS: Self = Self::Iid { spread: 0.0 };

    fn read(parameters: &Parameters, default: Self) -> Result<Self, ParameterError> {
        let (walk, iid) = (Self::RandomWalk { step: 0.002 }, Self::Iid { spread: 0.4 });
        let kinds = [("random-walk", walk), ("iid", iid), ("coins", Self::FAIR_COINS)];
        Ok(match parameters.choice("losses", &kinds)?.unwrap_or(default) {
            Self::FAIR_COINS => Self::FAIR_COINS,
            Self::RandomWalk { step } => {
                Self::RandomWalk { step: parameters.fraction("step")?.unwrap_or(step) }
            }
            Self::Iid { spread } => {
                Self::Iid { spread: parameters.fraction("spread")?.unwrap_or(spread) }
            }
        })
    }

    fn start(
        self,
        components: usize,
        stream: Stream,
    ) -> Result<Box<dyn LossProcess>, ParameterError> {
        Ok(match self {
            Self::RandomWalk { step } => Box::new(RandomWalk::new(components, step, stream)?),
            Self::Iid { spread } => Box::new(Bernoulli::evenly_spaced(components, spread, stream)?),
        })
    }
}

/// The best ordering is found from each expert's total loss on each distinct set.
fn check_room_for_ordering(
    availability: &dyn Availability,
    experts: usize,
    rounds: u64,
) -> Result<(), ParameterError> {
    const MAX_TOTALS: f64 = 2.5e7;
    let sets = availability.distinct_sets().map_or((experts as f64).exp2(), |sets| sets as f64);
    let width = if availability.pairs().is_some() { 2 } else { experts };
    let rule = format_args!(
        "\"policy\" here, as the best ordering of {experts} experts over {rounds} rounds could take more than {MAX_TOTALS} totals"
    );
    ParameterError::unless(
        sets.min(rounds as f64) * width as f64 <= MAX_TOTALS,
        "comparator",
        "\"ordering\"",
        rule,
    )
}

impl Scenario {
    /// Reads a scenario around one of the [`AVAILABILITIES`](super::AVAILABILITIES).
    pub fn read(
        availability: AvailabilityRecipe,
        parameters: &Parameters,
    ) -> Result<Self, ParameterError> {
        let (actions, plain) = oracle::read(parameters)?;
        let (shape, rounds) = (actions().shape(), parameters.rounds()?);
        let availability = availability(shape.components, parameters)?;
        let (law, paired) = (availability().law(), availability().pairs().is_some());

        let usual = if paired { Losses::FAIR_COINS } else { Losses::RandomWalk { step: 0.002 } };
        let losses = Losses::read(parameters, usual)?;
        let usual = if plain && (paired || law != Law::Iid) {
            Comparator::Ordering
        } else {
            Comparator::Policy
        };
        let comparators = [("policy", Comparator::Policy), ("ordering", Comparator::Ordering)];
        let comparator = parameters.choice("comparator", &comparators)?.unwrap_or(usual);
        let rule = "\"policy\", as only single experts have orderings";
        ParameterError::unless(
            plain || comparator == Comparator::Policy,
            "comparator",
            "\"ordering\"",
            rule,
        )?;
        if comparator == Comparator::Ordering {
            check_room_for_ordering(&*availability(), shape.components, rounds)?;
        }

        let awake_chances = OnceLock::new();
        Ok(Self { actions, availability, losses, shape, rounds, plain, comparator, awake_chances })
    }

    /// The size of the problem.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The length of a game.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// What regret is measured against, in words.
    pub fn comparator(&self) -> &'static str {
        let availability = (self.availability)();
        let exact =
            self.shape.components <= Availabilities::MAX_EXACT || availability.pairs().is_some();
        match self.comparator {
            Comparator::Policy if availability.law() == Law::Iid => "best policy",
            Comparator::Policy => "policy of least total loss",
            Comparator::Ordering if exact => "best ordering",
            Comparator::Ordering => "best ordering (estimate)",
        }
    }

    /// A floor under every learner's expected regret, if one is known.
    pub fn lower_bound(&self) -> Option<f64> {
        let applies = self.losses == Losses::FAIR_COINS && self.comparator == Comparator::Ordering;
        let pairs = (self.availability)().pairs().filter(|_| applies)?;
        Some(bounds::paired_coins(pairs, self.rounds))
    }

    /// Builds one of the [`LEARNERS`](super::LEARNERS) for these games.
    pub fn player(
        &self,
        recipe: Recipe,
        parameters: &Parameters,
        stream: Stream,
    ) -> Result<Player, ParameterError> {
        let awake_chances =
            &|| self.awake_chances.get_or_init(|| self.find_awake_chances()).clone();
        recipe(
            &Setting { shape: self.shape, rounds: self.rounds, awake_chances },
            parameters,
            stream,
        )
    }

    /// A game over its actions that has not begun.
    pub fn game(&self, players: Vec<Player>) -> Game {
        Game::new((self.actions)(), players)
    }

    /// The rounds of one game. The same stream gives the same rounds.
    pub fn environment(&self, mut stream: Stream) -> Environment {
        let losses = self.losses.start(self.shape.components, stream.fork());
        Environment::new(
            (self.availability)(),
            losses.expect("they were read as fractions"),
            stream,
        )
    }

    /// Plays one game, and records regret after each of the ascending `checkpoints`.
    pub fn play(
        &self,
        mut players: Vec<Player>,
        stream: Stream,
        checkpoints: &[u64],
    ) -> Result<Vec<Outcome>, RoundError> {
        let find = match self.comparator {
            Comparator::Policy => Policy::least_total_loss,
            Comparator::Ordering => Policy::best_ordering,
        };
        let learners = players.len();
        players.push(Player::new(find(self.environment(stream.clone()), self.rounds)));
        let (mut game, mut environment) = (self.game(players), self.environment(stream));

        let regret = |game: &Game, seat: usize| {
            game.players()[seat].loss() - game.players()[learners].loss()
        };
        let mut curves = vec![Vec::new(); learners];
        for &checkpoint in checkpoints {
            game.run(&mut environment, checkpoint.min(self.rounds).saturating_sub(game.rounds()))?;
            curves.iter_mut().enumerate().for_each(|(seat, curve)| curve.push(regret(&game, seat)));
        }
        game.run(&mut environment, self.rounds - game.rounds())?;

        let outcome = |(seat, curve): (usize, _)| {
            let player = &game.players()[seat];
            let bound = player.guarantee(self.rounds).and_then(|guarantee| self.honours(guarantee));
            Outcome { loss: player.loss(), regret: regret(&game, seat), curve, bound }
        };
        Ok(curves.into_iter().enumerate().map(outcome).collect())
    }

    fn honours(&self, Guarantee { regret, assumes }: Guarantee) -> Option<f64> {
        let law_fits = assumes == Law::Any || assumes == (self.availability)().law();
        let comparator_fits = assumes != Law::Iid || self.comparator == Comparator::Policy;
        (law_fits && comparator_fits && regret.is_finite()).then_some(regret)
    }

    /// Exact for single experts with steady chances. An edge that is up may still lie on no path,
    /// so otherwise they are counted over separate games.
    fn find_awake_chances(&self) -> Vec<f64> {
        const GAMES: u64 = 10;
        let (availability, components) = ((self.availability)(), self.shape.components);
        let exact: Option<Vec<f64>> =
            (0..components).map(|component| availability.chance(component)).collect();
        exact.filter(|_| self.plain).unwrap_or_else(|| {
            let (mut oracle, rounds) = ((self.actions)(), self.rounds.min(100_000));
            let (mut counts, mut up, mut awake) =
                (vec![0.0; components], vec![false; components], Vec::new());
            for game in 0..GAMES {
                let (mut availability, mut stream) =
                    ((self.availability)(), stream(u64::MAX / 3, game));
                for _ in 0..rounds {
                    availability.draw(&mut stream, &mut up);
                    oracle.open(&up, &mut awake);
                    awake.drain(..).for_each(|component| counts[component] += 1.0);
                }
            }
            counts.into_iter().map(|count| count / (GAMES * rounds) as f64).collect()
        })
    }
}
