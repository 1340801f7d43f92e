//! The game that de-core's learners and their C baselines are timed on.

use de_core::{AnyLearner, Error, Order, Player, Rate, Rule, Setting};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Bench, Failure, Program, Run};

/// Days of equal length. Each cycles through the whole rows that its own losses hold for the
/// experts then living, and at night the first experts leave. baselines/schedule.h reads the same game.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// How many experts there are at first.
    pub experts: usize,
    /// The length of a day.
    pub rounds: usize,
    /// How many nights there are.
    pub nights: usize,
    /// How many experts leave on each.
    pub leavers: usize,
    /// How many losses each day cycles through.
    pub stored: usize,
    /// Whether the later rows of a cycle mirror the earlier ones. Repeating a cycle that favours
    /// some experts would drive the weights of hedge.c to 0 for good.
    pub mirrored: bool,
}

impl Schedule {
    /// Half of the experts leave over four nights, in a game of about `cells` losses that cycles
    /// through 128 KiB of them, or through one row if that is more.
    pub fn in_cache(experts: usize, cells: usize) -> Self {
        let rounds = (cells / experts / 4).max(1);
        Self {
            experts,
            rounds,
            nights: 4,
            leavers: experts / 8,
            stored: experts.max(1 << 14),
            mirrored: true,
        }
    }

    /// The same exits over so many rounds, with enough rows that a rule which adapts to the losses
    /// does not meet a few rounds repeated.
    pub fn varied(experts: usize, rounds: usize) -> Self {
        let stored = (4 * experts).max(1 << 19);
        Self { rounds: rounds / 5, stored, mirrored: false, ..Self::in_cache(experts, 0) }
    }

    /// Nobody leaves, and 256 MiB of losses are each read once.
    pub fn from_memory(experts: usize) -> Self {
        let stored = 1 << 25;
        Self { experts, rounds: stored / experts, nights: 0, leavers: 0, stored, mirrored: false }
    }

    /// The number of losses of living experts.
    pub fn cells(&self) -> usize {
        (0..=self.nights).map(|night| (self.experts - night * self.leavers) * self.rounds).sum()
    }

    /// The losses for each day to cycle through, uniform on `[0, 1]`.
    pub fn losses(&self) -> Vec<f64> {
        let draws = Xoshiro256PlusPlus::seed_from_u64(1).random_iter();
        let mut losses: Vec<f64> = draws.take(self.stored * (self.nights + 1)).collect();
        for (day, losses) in losses.chunks_mut(self.stored).enumerate().filter(|_| self.mirrored) {
            let living = self.experts - day * self.leavers;
            let (earlier, later) = losses.split_at_mut(self.stored / living / 2 * living);
            later.iter_mut().zip(&*earlier).for_each(|(mirror, loss)| *mirror = 1.0 - loss);
            later[earlier.len()..]
                .iter_mut()
                .filter(|_| !earlier.is_empty())
                .for_each(|odd| *odd = 0.5);
        }
        losses
    }

    /// A new player of a rule, which is told the order if it needs one.
    pub fn player(&self, rule: Rule, rate: Option<f64>, exact: bool) -> Result<Player, Error> {
        let nights = (0..self.nights).map(|night| self.night(night)).collect();
        let setting = Setting {
            horizon: Some((self.rounds * (self.nights + 1)) as u64),
            nights: Some(self.nights),
            order: if rule.needs_order() { Order::Known(nights) } else { Order::Unknown },
            rate: rate.map(Rate::new).transpose()?,
            exact,
            ..Setting::new(self.experts)
        };
        rule.build(&setting).map(Player::new)
    }

    /// Plays the game in blocks of up to so many rounds, and returns the player's loss.
    pub fn play(
        &self,
        mut player: Player<AnyLearner>,
        losses: &[f64],
        block: usize,
    ) -> Result<f64, Error> {
        for (day, losses) in losses.chunks(self.stored).enumerate() {
            let living = player.present().len();
            let mut cells = self.rounds * living;
            while cells > 0 {
                let cycle = &losses[..cells.min(losses.len() / living * living)];
                for rows in cycle.chunks(living.saturating_mul(block)) {
                    if block == 1 {
                        player.observe(rows).map(drop)
                    } else {
                        player.observe_block(rows)
                    }?;
                }
                cells -= cycle.len();
            }
            if day < self.nights {
                player.retire(&self.night(day))?;
            }
        }
        Ok(player.loss())
    }

    /// A closure that runs a C baseline on this game.
    pub fn baseline(
        &self,
        bench: &Bench,
        program: Program,
        mode: &str,
        rate: Option<f64>,
    ) -> Result<impl FnMut() -> Result<Run, Failure> + use<>, Failure> {
        let mut arguments = vec![bench.write_doubles("losses", &self.losses())?];
        arguments
            .extend([self.experts, self.rounds, self.nights, self.leavers].map(|n| n.to_string()));
        arguments.extend([mode.to_owned(), rate.unwrap_or_default().to_string()]);
        Ok(move || program.run(&arguments))
    }

    fn night(&self, night: usize) -> Vec<usize> {
        (night * self.leavers..(night + 1) * self.leavers).collect()
    }
}
