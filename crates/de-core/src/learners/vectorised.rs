use fearless_simd::Simd;

use crate::vector::vectorised;
use crate::{Rounds, Total};

/// A learner whose rounds are written once, as vector code. The instruction set is chosen once for
/// a block, and a single round is compiled apart, without the set-up of a loop.
pub(super) trait Vectorised {
    /// Plays the rounds and adds their losses to `paid`. It must be inlined.
    fn play<S: Simd>(&mut self, simd: S, rounds: Rounds<'_>, paid: &mut Total);

    #[inline]
    fn play_one(&mut self, losses: &[f64]) -> f64 {
        vectorised!(simd => {
            let mut paid = Total::default();
            self.play(simd, Rounds::one(losses), &mut paid);
            paid.only_term()
        })
    }

    #[inline]
    fn play_block(&mut self, rounds: Rounds<'_>, paid: &mut Total) {
        *paid = vectorised!(simd => {
            // A copy can stay in registers.
            let mut paid = *paid;
            self.play(simd, rounds, &mut paid);
            paid
        });
    }
}
