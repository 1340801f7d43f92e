//! Days, nights, and the blocks that days are cut into.

use de_core::View;

use crate::Dimensions;

/// The losses in a block. They stay in the nearest cache while each learner reads them.
const BLOCK: usize = 2048;

/// The rounds in the next block of a stretch that has `left` to go.
pub(crate) fn block(left: u64, experts: usize) -> usize {
    // de-core sweeps four rounds at a time where it can.
    left.min((BLOCK / experts).max(1).next_multiple_of(4) as u64) as usize
}

/// The same for coins, which take so little room that a block can be longer.
pub(crate) fn coin_block(left: u64, experts: usize) -> usize {
    block(left, experts.div_ceil(8))
}

/// What comes next.
pub(crate) enum Step {
    /// The day, counted from 0, has had `played` rounds and has `left` to go.
    Day { day: usize, played: u64, left: u64 },
    /// The night after that day.
    Night(usize),
}

/// When each day ends.
#[derive(Clone, Debug)]
pub(crate) struct Calendar {
    /// The rounds played at the start of each day, and at the end of the last.
    marks: Vec<u64>,
    nights: usize,
    day: usize,
}

impl Calendar {
    /// A night after each of the `nights` rounds, which ascend.
    pub(crate) fn with_nights_after(nights: impl Iterator<Item = u64>, rounds: u64) -> Self {
        let marks: Vec<u64> = [0].into_iter().chain(nights).chain([rounds]).collect();
        Self { nights: marks.len() - 2, marks, day: 0 }
    }

    /// Days whose lengths differ by at most one round.
    pub(crate) fn even(Dimensions { rounds, nights, .. }: Dimensions) -> Self {
        Self::with_nights_after(ends(rounds, nights + 1).take(nights), rounds)
    }

    /// The length of each day.
    pub(crate) fn days(&self) -> impl Iterator<Item = u64> {
        self.marks.windows(2).map(|day| day[1] - day[0])
    }

    /// The next step of the game that `view` shows, or `None` at its end.
    pub(crate) fn step(&mut self, view: &View<'_>) -> Option<Step> {
        let (day, now) = (self.day, view.rounds());
        let end = *self.marks.get(day + 1)?;
        if now < end {
            return Some(Step::Day { day, played: now - self.marks[day], left: end - now });
        }
        self.day += 1;
        (day < self.nights).then_some(Step::Night(day))
    }
}

/// Where each of `parts` even parts of `whole` ends.
pub(crate) fn ends(whole: u64, parts: usize) -> impl Iterator<Item = u64> {
    (1..=parts as u128).map(move |part| (u128::from(whole) * part / parts as u128) as u64)
}
