//! The one loop of partial feedback: see who is awake, play, see some losses, learn.

use super::{Environment, Feedback, Guarantee, Learner, Menu, Oracle, RoundError, Seen};

/// Any [`Learner`], with its latest action and its loss so far.
pub struct Player {
    learner: Box<dyn AnyFeedback>,
    action: Vec<usize>,
    loss: f64,
}

impl Player {
    /// A learner that has not played yet.
    pub fn new(learner: impl Learner + 'static) -> Self {
        Self { learner: Box::new(learner), action: Vec::new(), loss: 0.0 }
    }

    /// The components that it plays in the round on offer, or played in the last. None in an empty
    /// round.
    pub fn action(&self) -> &[usize] {
        &self.action
    }

    /// The summed losses of all that it has played.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// See [`Learner::guarantee`].
    pub fn guarantee(&self, rounds: u64) -> Option<Guarantee> {
        self.learner.guarantee(rounds)
    }

    fn revealed<'a>(&'a self, all: &'a [usize], menu: &'a Menu) -> &'a [usize] {
        self.learner.revealed(all, menu.awake(), &self.action)
    }
}

/// [`Learner`] with its feedback type erased, so that learners of all kinds can share a game.
trait AnyFeedback: Send {
    fn choose(&mut self, menu: &mut Menu, action: &mut Vec<usize>);
    fn revealed<'a>(
        &self,
        all: &'a [usize],
        awake: &'a [usize],
        played: &'a [usize],
    ) -> &'a [usize];
    fn learn(&mut self, menu: &Menu, revealed: &[usize], row: &[f64]);
    fn guarantee(&self, rounds: u64) -> Option<Guarantee>;
}

impl<L: Learner> AnyFeedback for L {
    fn choose(&mut self, menu: &mut Menu, action: &mut Vec<usize>) {
        Learner::choose(self, menu, action);
    }

    fn revealed<'a>(
        &self,
        all: &'a [usize],
        awake: &'a [usize],
        played: &'a [usize],
    ) -> &'a [usize] {
        L::Feedback::revealed(all, awake, played)
    }

    fn learn(&mut self, menu: &Menu, revealed: &[usize], row: &[f64]) {
        Learner::learn(self, menu, Seen::new(revealed, row));
    }

    fn guarantee(&self, rounds: u64) -> Option<Guarantee> {
        Learner::guarantee(self, rounds)
    }
}

/// Learners facing the same rounds.
///
/// A round is [`offer`](Self::offer), then either [`settle`](Self::settle) with every loss, as in a
/// simulation, or [`report`](Self::report) with just the visible ones, as in real use.
/// A round with no available action is legal and costs nothing. A refused call changes nothing.
pub struct Game {
    menu: Menu,
    players: Vec<Player>,
    all: Vec<usize>,
    rounds: u64,
    offered: bool,
    reported: Vec<f64>,
    visible: Vec<bool>,
}

impl Game {
    /// A game over the actions of `oracle`, for players that were built for its shape.
    pub fn new(oracle: Box<dyn Oracle>, players: Vec<Player>) -> Self {
        let components = oracle.shape().components;
        Self {
            menu: Menu::new(oracle),
            players,
            all: (0..components).collect(),
            rounds: 0,
            offered: false,
            reported: Vec::new(),
            visible: vec![false; components],
        }
    }

    /// The players, in the order given.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The awake components of the round on offer, or of the last, ascending.
    pub fn awake(&self) -> &[usize] {
        self.menu.awake()
    }

    /// How many rounds have been settled.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Opens a round in which only the components that are `up` can be used. Every player picks its
    /// action. If one picks what is not available the round is not opened, though the learners have
    /// used their random draws.
    pub fn offer(&mut self, up: &[bool]) -> Result<(), RoundError> {
        if self.offered {
            return Err(RoundError::NotSettled { round: self.rounds + 1 });
        }
        self.check_length(up.len())?;
        self.menu.open(up);
        for (player, Player { learner, action, .. }) in self.players.iter_mut().enumerate() {
            action.clear();
            if self.menu.awake().is_empty() {
                continue;
            }
            learner.choose(&mut self.menu, action);
            // Or it could see hidden losses by "playing" them all, or pay nothing by playing none.
            if !self.menu.offers(action) {
                let (round, action) = (self.rounds + 1, std::mem::take(action));
                return Err(RoundError::UnavailableAction { round, player, action });
            }
        }
        self.offered = true;
        Ok(())
    }

    /// Closes the round with a loss in `[0, 1]` for every component. Each learner sees only its
    /// share.
    pub fn settle(&mut self, losses: &[f64]) -> Result<(), RoundError> {
        self.check_offered()?;
        self.check_length(losses.len())?;
        // The first pass has no early exit, so it is vectorised.
        if !losses.iter().fold(true, |all, &loss| all & in_range(loss)) {
            losses
                .iter()
                .enumerate()
                .try_for_each(|(place, &loss)| self.check_loss(place, loss))?;
        }
        self.teach(losses);
        Ok(())
    }

    /// Closes the round with (component, loss) for exactly the components that some learner may
    /// see.
    pub fn report(&mut self, feedback: &[(usize, f64)]) -> Result<(), RoundError> {
        self.check_offered()?;
        let round = self.rounds + 1;
        self.visible.fill(false);
        for player in &self.players {
            player
                .revealed(&self.all, &self.menu)
                .iter()
                .for_each(|&seen| self.visible[seen] = true);
        }
        self.reported.clear();
        self.reported.resize(self.all.len(), f64::NAN);
        for &(component, loss) in feedback {
            if self.visible.get(component) != Some(&true) {
                return Err(RoundError::HiddenFeedback { round, component });
            }
            self.check_loss(component, loss)?;
            if !std::mem::replace(&mut self.reported[component], loss).is_nan() {
                return Err(RoundError::RepeatedFeedback { round, component });
            }
        }
        let missing =
            |&&component: &&usize| self.visible[component] && self.reported[component].is_nan();
        if let Some(&component) = self.all.iter().find(missing) {
            return Err(RoundError::MissingFeedback { round, component });
        }
        let row = std::mem::take(&mut self.reported);
        self.teach(&row);
        self.reported = row;
        Ok(())
    }

    /// Plays `rounds` more rounds of `environment`.
    pub fn run(&mut self, environment: &mut Environment, rounds: u64) -> Result<(), RoundError> {
        (0..rounds).try_for_each(|_| {
            let (up, losses) = environment.next_round();
            self.offer(up)?;
            self.settle(losses)
        })
    }

    /// Takes back the round on offer, so that another can be offered in its place.
    pub(super) fn withdraw(&mut self) {
        self.offered = false;
    }

    fn teach(&mut self, row: &[f64]) {
        for Player { learner, action, loss } in &mut self.players {
            *loss += action.iter().map(|&component| row[component]).sum::<f64>();
            let revealed = learner.revealed(&self.all, self.menu.awake(), action);
            learner.learn(&self.menu, revealed, row);
        }
        self.rounds += 1;
        self.offered = false;
    }

    fn check_offered(&self) -> Result<(), RoundError> {
        self.offered.then_some(()).ok_or(RoundError::NotOffered { round: self.rounds + 1 })
    }

    fn check_length(&self, found: usize) -> Result<(), RoundError> {
        let (round, expected) = (self.rounds + 1, self.all.len());
        (found == expected).then_some(()).ok_or(RoundError::WrongLength { round, expected, found })
    }

    fn check_loss(&self, component: usize, loss: f64) -> Result<(), RoundError> {
        let round = self.rounds + 1;
        in_range(loss).then_some(()).ok_or(RoundError::LossOutOfRange { round, component, loss })
    }
}

fn in_range(loss: f64) -> bool {
    (0.0..=1.0).contains(&loss)
}
