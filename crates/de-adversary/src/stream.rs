//! Random streams that depend on a seed and a trial's index alone.

use rand::SeedableRng;

/// The generator behind every random game. Unlike `StdRng`, it gives the same numbers on every platform.
///
/// `SeedableRng::fork` splits off a stream for each independent part of a game.
pub type Stream = rand::rngs::Xoshiro256PlusPlus;

/// The random stream of one trial, so that neither threads nor shards change a digit.
///
/// ```
/// use de_adversary::stream;
///
/// assert_eq!(stream(7, 0), stream(7, 0));
/// assert_ne!(stream(7, 1), stream(8, 0));
/// ```
pub fn stream(seed: u64, trial: u64) -> Stream {
    // Scrambling the seed first keeps neighbouring seeds from sharing trials.
    let scrambled = rand::Rng::next_u64(&mut Stream::seed_from_u64(seed));
    Stream::seed_from_u64(scrambled ^ trial)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::Rng;

    use super::*;

    #[test]
    fn neighbouring_seeds_share_no_trial() {
        let firsts: HashSet<u64> = (0..64)
            .flat_map(|seed| (0..64).map(move |trial| stream(seed, trial).next_u64()))
            .collect();
        assert_eq!(firsts.len(), 64 * 64);
    }
}
