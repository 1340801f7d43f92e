use de_core::{Learner, Player, Rate, Setting};
use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::{AnyCombiner, Combiner, ROUNDING};
use crate::lesson::Lesson;
use crate::passes::{add, extremes};
use crate::pool::Pool;
use crate::team::Team;
use crate::{Expert, Settings};

/// One of de-core's learners, to which a lesson is one round.
///
/// An expert's loss in the round is what it lost beyond the rule's own forecast, summed over its
/// rows. It leaves the learner, and hands over, once all that it has forecast has come due.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hedged {
    rule: de_core::Rule,
    delay: u64,
    /// Under the gradient trick, late news makes a learner overshoot, so its rate is divided by
    /// the delay: its weights are raised to this power.
    damping: f64,
    /// Made when the first experts are met.
    player: Option<Player>,
    /// By expert: the player's number for it, which counts the experts in order of arrival.
    numbers: Vec<Option<usize>>,
    /// By the player's number.
    guests: Vec<Guest>,
    /// When all of the player's experts were last present, which spares a visit to each guest.
    full_house: Option<u64>,
    /// Whether a round has told the experts apart.
    started: bool,
    #[serde(skip)]
    seating: Seating,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Guest {
    expert: Expert,
    last_seen: u64,
}

/// The player's dense rows, and where each expert sits in them. All follows from the rest.
#[derive(Clone, Debug, Default)]
struct Seating {
    /// Empty after a restart.
    lineup: Team,
    /// By expert. An entry counts only if that seat holds the expert.
    seats: Vec<usize>,
    /// Empty when out of date.
    weights: Vec<f64>,
    losses: Vec<f64>,
    next: Vec<usize>,
}

impl Seating {
    #[inline(always)]
    fn find(&self, expert: Expert) -> Option<usize> {
        self.seats.get(expert).copied().filter(|&seat| self.lineup.get(seat) == Some(&expert))
    }
}

impl Hedged {
    pub(crate) fn namesake(settings: &Settings) -> AnyCombiner {
        AnyCombiner::Hedged(Box::new(Self::new(settings.rule.name(), settings)))
    }

    pub(crate) fn new(rule: &str, settings: &Settings) -> Self {
        let delay = settings.delay.get();
        Self {
            rule: rule.parse().expect("de-core has a rule of this name"),
            delay: delay.into(),
            damping: if settings.uses_gradient() { f64::from(delay).recip() } else { 1.0 },
            player: None,
            numbers: Vec::new(),
            guests: Vec::new(),
            full_house: None,
            started: false,
            seating: Seating::default(),
        }
    }

    /// Makes the seating after a restart.
    #[inline(always)]
    fn seat(&mut self) {
        if self.seating.lineup.is_empty() {
            self.reseat();
        }
    }

    #[inline(never)]
    fn reseat(&mut self) {
        let Self { player: Some(player), guests, seating, .. } = self else { return };
        let expert = |&number: &usize| guests.get(number).map_or(0, |guest| guest.expert);
        seating.lineup = player.present().iter().map(expert).collect();
        seating.weights.clear();
        seating.seats.resize(self.numbers.len(), 0);
        for (seat, &expert) in seating.lineup.iter().enumerate() {
            seating.seats.get_mut(expert).into_iter().for_each(|entry| *entry = seat);
        }
    }

    /// The pool's weights: the seating's own if it has the same experts, or else in `scratch`.
    #[inline(always)]
    fn weights<'a>(&'a mut self, pool: &Pool, scratch: &'a mut [f64]) -> &'a [f64] {
        self.seat();
        let seating = &mut self.seating;
        if let Some(player) = self.player.as_ref().filter(|_| seating.weights.is_empty()) {
            seating.weights.resize(seating.lineup.len(), 0.0);
            player.weights_into(&mut seating.weights);
            if self.damping != 1.0 {
                seating.weights.iter_mut().for_each(|weight| *weight = weight.powf(self.damping));
            }
        }
        if seating.lineup.is(&pool.team) {
            return &seating.weights;
        }
        for (weight, &expert) in scratch.iter_mut().zip(&*pool.team) {
            *weight = seating.find(expert).map_or(0.0, |seat| seating.weights[seat]);
        }
        scratch
    }

    #[inline(never)]
    fn turn_over(&mut self, step: u64, experts: &[Expert]) {
        self.call_roll(step, experts);
        match &mut self.player {
            Some(player) if player.present() == self.seating.next => return,
            // Only a damaged state is refused, and then those without a seat get no weight.
            Some(player) => drop(player.set_present(&self.seating.next)),
            None => {
                self.player = self.rule.build(&Setting::new(experts.len())).ok().map(Player::new);
            }
        }
        self.reseat();
    }

    /// Lists, by the player's numbers, those who are present and those whose news is not yet due.
    fn call_roll(&mut self, step: u64, experts: &[Expert]) {
        let Self { numbers, guests, seating: Seating { next, .. }, .. } = self;
        numbers.resize(numbers.len().max(experts[experts.len() - 1] + 1), None);
        next.clear();
        for &expert in experts {
            let number = numbers[expert].unwrap_or(usize::MAX).min(guests.len());
            guests.resize(guests.len().max(number + 1), Guest { expert, last_seen: step });
            (numbers[expert], guests[number].last_seen) = (Some(number), step);
            next.push(number);
        }
        let full_house = self.full_house.take().unwrap_or(0);
        for &number in self.player.iter().flat_map(Player::present) {
            if let Some(guest) = guests.get_mut(number).filter(|guest| guest.last_seen < step) {
                guest.last_seen = guest.last_seen.max(full_house);
                next.extend((step.saturating_sub(guest.last_seen) < self.delay).then_some(number));
            }
        }
    }
}

impl Combiner for Hedged {
    #[inline(always)]
    fn meet(&mut self, _: impl Simd, step: u64, team: &Team) {
        self.seat();
        if self.seating.lineup.is(team) {
            self.full_house = Some(step);
            return;
        }
        self.turn_over(step, team);
    }

    #[inline(always)]
    fn weigh(&mut self, _: impl Simd, pool: &Pool, weights: &mut [f64]) {
        let found = self.weights(pool, weights).to_vec();
        weights.copy_from_slice(&found);
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        _: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        pool.blend(simd, self.weights(pool, scratch))
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        self.seat();
        let (Some(player), seating) = (&mut self.player, &mut self.seating) else { return };
        seating.losses.clear();
        seating.losses.resize(seating.lineup.len(), 0.0);
        for example in lesson.examples() {
            let regrets = example.own_regrets(simd, scratch);
            if seating.lineup.is(&example.pool.team) {
                add(simd, [&mut seating.losses], [regrets], |[regret]| [-regret]);
                continue;
            }
            for (&expert, regret) in example.pool.team.iter().zip(&*regrets) {
                if let Some(seat) = seating.find(expert) {
                    seating.losses[seat] -= regret;
                }
            }
        }
        // An infinite rate would make much of a tie that rounding has broken: among all experts in
        // the first round, and later between a sole leader and the absent, who both lose nothing.
        if !self.started || player.learner().rate() == Some(Rate::INFINITE) {
            let (least, greatest) = extremes(simd, &seating.losses);
            let noise = ROUNDING * greatest.max(-least);
            self.started |= greatest - least > noise;
            seating
                .losses
                .iter_mut()
                .filter(|loss| loss.abs() < noise)
                .for_each(|loss| *loss = 0.0);
        }
        if self.started && player.observe(&seating.losses).is_ok() {
            seating.weights.clear();
        }
    }
}
