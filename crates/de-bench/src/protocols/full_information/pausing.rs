//! Stopping a game at a given round, whatever blocks its source deals.

use de_core::{Coins, Move, Source, View};

/// A source that runs dry at a chosen round, and then goes on where it stopped.
pub(super) struct Pausing {
    source: Box<dyn Source>,
    pause: u64,
    /// A block that spans a pause, and how much of it has been dealt.
    held: Vec<f64>,
    dealt: usize,
    /// Coins stay coins, so that a learner takes the same path and gives the same digits.
    coins: Option<Coins>,
}

impl Pausing {
    pub(super) fn new(source: Box<dyn Source>) -> Self {
        Self { source, pause: 0, held: Vec::new(), dealt: 0, coins: None }
    }

    pub(super) fn until(&mut self, round: u64) -> &mut Self {
        self.pause = round;
        self
    }
}

impl Source for Pausing {
    fn next_move(&mut self, view: &View<'_>) -> Option<Move<'_>> {
        let experts = view.present().len();
        let rounds = usize::try_from(self.pause - view.rounds()).unwrap_or(usize::MAX);
        let room = rounds.saturating_mul(experts);
        if room == 0 {
            return None;
        }
        if self.dealt == self.held.len() {
            let (block, are_coins) = match self.source.next_move(view)? {
                Move::Losses(losses) if losses.len() > room => (losses, false),
                Move::Coins(coins) if coins.losses().len() > room => (coins.losses(), true),
                whole => return Some(whole),
            };
            block.clone_into(&mut self.held);
            (self.dealt, self.coins) = (0, are_coins.then(Coins::default));
        }
        let rest = &self.held[self.dealt..];
        let piece = &rest[..room.min(rest.len())];
        self.dealt += piece.len();
        let Some(coins) = &mut self.coins else { return Some(Move::Losses(piece)) };
        let pack = |losses: &[f64]| losses.iter().rfold(0, |word, &loss| word << 1 | loss as u64);
        let mut words = piece.chunks(64).map(pack);
        coins.fill(experts, piece.len() / experts, || words.next().unwrap_or(0));
        Some(Move::Coins(coins))
    }
}
