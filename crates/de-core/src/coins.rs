use crate::Rounds;
use crate::vector::{Column, vectorised};

/// Starts on a cache line, so that no vector straddles two.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Aligned<T>(T);

/// The four losses that each nibble stands for, lowest bit first. A table of bytes would take
/// half of the nearest cache.
static NIBBLES: Aligned<[[f64; 4]; 16]> = {
    let (mut table, mut cell) = ([[0.0; 4]; 16], 0);
    while cell < 16 * 4 {
        table[cell / 4][cell % 4] = ((cell / 4) >> (cell % 4) & 1) as f64;
        cell += 1;
    }
    Aligned(table)
};

/// Rows of losses that are each 0 or 1, drawn 64 to a word. They need no check, and
/// [`Hedge`](crate::Hedge) needs no exponential for them.
#[derive(Clone, Debug, Default)]
pub struct Coins {
    losses: Column,
    experts: usize,
    rounds: usize,
}

impl Coins {
    /// Refills with `rounds` rows of `experts` losses. Row after row takes the next bits of the
    /// words, lowest first; what is left of the last word is dropped.
    #[inline]
    pub fn fill(&mut self, experts: usize, rounds: usize, mut word: impl FnMut() -> u64) {
        (self.experts, self.rounds) = (experts, rounds);
        self.losses.resize((experts * rounds).next_multiple_of(64));
        vectorised!(_ => for losses in self.losses.as_chunks_mut::<64>().0 {
            let word = word();
            for (nibble, losses) in losses.as_chunks_mut().0.iter_mut().enumerate() {
                *losses = NIBBLES.0[(word >> (4 * nibble)) as usize % 16];
            }
        });
    }

    /// Sets one expert's loss, by its position in the row, to 0 or 1 in every round.
    pub fn fix(&mut self, slot: usize, lose: bool) {
        assert!(slot < self.experts, "slot {slot} of {}", self.experts);
        let losses = self.losses.iter_mut();
        losses.skip(slot).step_by(self.experts).for_each(|loss| *loss = f64::from(lose));
    }

    /// The losses, row after row.
    pub fn losses(&self) -> &[f64] {
        &self.rounds().losses[..self.experts * self.rounds]
    }

    pub(crate) fn rounds(&self) -> Rounds<'_> {
        let losses = &self.losses;
        Rounds { losses, experts: self.experts, count: self.rounds, coins: true }
    }
}
