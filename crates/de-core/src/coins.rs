use crate::Rounds;

/// The eight losses that each byte stands for, lowest bit first.
static BYTES: [[f64; 8]; 256] = {
    let (mut table, mut cell) = ([[0.0; 8]; 256], 0);
    while cell < 256 * 8 {
        table[cell / 8][cell % 8] = ((cell / 8) >> (cell % 8) & 1) as f64;
        cell += 1;
    }
    table
};

/// Rows of losses that are each 0 or 1, drawn 64 to a word. They need no check, and
/// [`Hedge`](crate::Hedge) needs no exponential for them.
#[derive(Clone, Debug, Default)]
pub struct Coins {
    words: Vec<[[f64; 8]; 8]>,
    experts: usize,
    rounds: usize,
}

impl Coins {
    /// Refills with `rounds` rows of `experts` losses. Row after row takes the next bits of the
    /// words, lowest first; what is left of the last word is dropped.
    #[inline]
    pub fn fill(&mut self, experts: usize, rounds: usize, mut word: impl FnMut() -> u64) {
        (self.experts, self.rounds) = (experts, rounds);
        self.words.resize((experts * rounds).div_ceil(64), [[0.0; 8]; 8]);
        crate::vector::vectorised!(_ => for losses in &mut self.words {
            for (losses, byte) in losses.iter_mut().zip(word().to_le_bytes()) {
                *losses = BYTES[usize::from(byte)];
            }
        });
    }

    /// Sets one expert's loss, by its position in the row, to 0 or 1 in every round.
    pub fn fix(&mut self, slot: usize, lose: bool) {
        assert!(slot < self.experts, "slot {slot} of {}", self.experts);
        let losses = self.words.as_flattened_mut().as_flattened_mut().iter_mut();
        losses.skip(slot).step_by(self.experts).for_each(|loss| *loss = f64::from(lose));
    }

    /// The losses, row after row.
    pub fn losses(&self) -> &[f64] {
        &self.rounds().losses[..self.experts * self.rounds]
    }

    pub(crate) fn rounds(&self) -> Rounds<'_> {
        let losses = self.words.as_flattened().as_flattened();
        Rounds { losses, experts: self.experts, count: self.rounds, coins: true }
    }
}
