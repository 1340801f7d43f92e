//! What a learner under partial feedback is.

use super::{Feedback, Law, Menu, Seen};

/// A randomised learner that picks an action from each round's [`Menu`]. A [`Game`](super::Game)
/// drives it.
pub trait Learner: Send {
    /// The losses that it is shown.
    type Feedback: Feedback;

    /// Fills the empty `action` with the components to play. It is not called in an empty round.
    fn choose(&mut self, menu: &mut Menu, action: &mut Vec<usize>);

    /// Takes in the round's losses. It is called in empty rounds too.
    fn learn(&mut self, menu: &Menu, seen: Seen<'_, Self::Feedback>);

    /// What is proved of it after `rounds` rounds, at the parameters that it really uses.
    fn guarantee(&self, _rounds: u64) -> Option<Guarantee> {
        None
    }
}

/// A ceiling on expected regret, for losses that do not react to the learner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guarantee {
    /// The ceiling.
    pub regret: f64,
    /// What it assumes of availability. Under [`Law::Iid`] it bounds the regret to the best policy
    /// only; otherwise it bounds the regret to the best ordering too.
    pub assumes: Law,
}
