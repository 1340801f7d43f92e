use de_core::{Player, Setting};
use serde::{Deserialize, Serialize};

use super::{AnyCombiner, Combiner, ROUNDING};
use crate::lesson::Lesson;
use crate::passes::{extremes, widened};
use crate::step::Pool;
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
    /// By the player's numbers, which count the experts in the order in which they came.
    guests: Vec<Guest>,
    /// The last step at which the player's experts were all present, if they still are its experts.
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
    numbers: std::collections::HashMap<Expert, usize>,
    experts: Vec<Expert>,
    /// By expert. An entry counts only if that seat holds the expert.
    seats: Vec<usize>,
    /// Empty when out of date.
    weights: Vec<f64>,
    losses: Vec<f64>,
    next: Vec<usize>,
}

impl Seating {
    #[inline(always)]
    fn seat(&self, expert: Expert) -> Option<usize> {
        self.seats.get(expert).copied().filter(|&seat| self.experts.get(seat) == Some(&expert))
    }

    /// Seats those of the experts who have no seat yet. Only experts that a row has named are
    /// looked up, so a damaged state cannot ask for memory.
    #[inline(always)]
    fn find(&mut self, experts: &[Expert]) {
        let needed = experts[experts.len() - 1] + 1;
        if self.seats.len() < needed {
            self.seats.resize(needed, 0);
            self.index();
        }
    }

    fn index(&mut self) {
        for (seat, &expert) in self.experts.iter().enumerate() {
            if let Some(entry) = self.seats.get_mut(expert) {
                *entry = seat;
            }
        }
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
            guests: Vec::new(),
            full_house: None,
            started: false,
            seating: Seating::default(),
        }
    }

    /// Brings the seating up to date with the player, as after a change or a restart.
    fn reseat(&mut self) {
        let Self { seating, guests, .. } = self;
        let present = self.player.as_ref().map_or(&[][..], Player::present);
        seating.experts.clear();
        seating.experts.extend(present.iter().map(|&n| guests.get(n).map_or(0, |g| g.expert)));
        seating.weights.clear();
        seating.index();
    }

    #[inline(always)]
    fn ensure_seated(&mut self, experts: &[Expert]) {
        if self.seating.experts.is_empty() {
            self.reseat();
        }
        self.seating.find(experts);
    }
}

impl Combiner for Hedged {
    fn meet(&mut self, step: u64, experts: &[Expert]) {
        self.ensure_seated(experts);
        if self.seating.experts == experts {
            self.full_house = Some(step);
            return;
        }
        let Self { guests, seating: Seating { numbers, next, .. }, .. } = self;
        if numbers.is_empty() {
            numbers.extend(guests.iter().map(|guest| guest.expert).zip(0..));
        }
        next.clear();
        for &expert in experts {
            let number = *numbers.entry(expert).or_insert(guests.len());
            guests.resize(guests.len().max(number + 1), Guest { expert, last_seen: step });
            guests[number].last_seen = step;
            next.push(number);
        }
        let build = || self.rule.build(&Setting::new(experts.len())).ok().map(Player::new);
        self.player = self.player.take().or_else(build);
        let Some(player) = &mut self.player else { return };
        let full_house = self.full_house.take().unwrap_or(0);
        for &number in player.present() {
            let Some(guest) = guests.get_mut(number).filter(|guest| guest.last_seen < step) else {
                continue;
            };
            guest.last_seen = guest.last_seen.max(full_house);
            if step.saturating_sub(guest.last_seen) < self.delay {
                next.push(number);
            }
        }
        // Only a damaged state is refused, and then those without a seat get no weight.
        let _ = player.set_present(next);
        self.reseat();
    }

    #[inline(always)]
    fn weigh(&mut self, pool: Pool<'_>, weights: &mut [f64]) {
        self.ensure_seated(pool.experts);
        let seating = &mut self.seating;
        if let Some(player) = self.player.as_ref().filter(|_| seating.weights.is_empty()) {
            seating.weights.resize(seating.experts.len(), 0.0);
            player.weights_into(&mut seating.weights);
            if self.damping != 1.0 {
                seating.weights.iter_mut().for_each(|weight| *weight = weight.powf(self.damping));
            }
        }
        if seating.experts == pool.experts {
            return weights.copy_from_slice(&seating.weights);
        }
        for (weight, &expert) in weights.iter_mut().zip(pool.experts) {
            *weight = seating.seat(expert).map_or(0.0, |seat| seating.weights[seat]);
        }
    }

    fn learn(&mut self, lesson: Lesson<'_>, scratch: &mut [f64]) {
        self.ensure_seated(lesson.experts);
        let (Some(player), seating) = (&mut self.player, &mut self.seating) else { return };
        seating.losses.clear();
        seating.losses.resize(seating.experts.len(), 0.0);
        widened!(for example in lesson.examples() {
            let regrets = example.own_regrets(scratch).iter();
            if seating.experts == example.pool.experts {
                seating.losses.iter_mut().zip(regrets).for_each(|(loss, regret)| *loss -= regret);
                continue;
            }
            for (&expert, regret) in example.pool.experts.iter().zip(regrets) {
                if let Some(seat) = seating.seat(expert) {
                    seating.losses[seat] -= regret;
                }
            }
        });
        // The first rate is infinite, and would make much of a tie that rounding has broken.
        self.started = self.started || {
            let (least, greatest) = extremes(&seating.losses);
            greatest - least > ROUNDING * greatest.max(-least)
        };
        if self.started && player.observe(&seating.losses).is_ok() {
            seating.weights.clear();
        }
    }
}
