//! What can be wrong with a round or a graph.

/// A refused round. The game is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoundError {
    /// A row does not have one entry for each component.
    #[error(
        "round {round}: expected {expected} entries, one for each component, but found {found}"
    )]
    WrongLength {
        /// The round, counted from 1.
        round: u64,
        /// The number of components.
        expected: usize,
        /// The length of the row.
        found: usize,
    },
    /// A loss is NaN or outside `[0, 1]`.
    #[error("round {round}: component {component} has loss {loss}, outside [0, 1]")]
    LossOutOfRange {
        /// The round, counted from 1.
        round: u64,
        /// Whose loss it is.
        component: usize,
        /// The rejected loss.
        loss: f64,
    },
    /// A learner chose something that is not an available action.
    #[error("round {round}: learner {player} chose {action:?}, which is not an available action")]
    UnavailableAction {
        /// The round, counted from 1.
        round: u64,
        /// The learner's position in the game.
        player: usize,
        /// The components that it chose.
        action: Vec<usize>,
    },
    /// Feedback for a component that no learner may see, such as an arm that was not played.
    #[error("round {round}: feedback for component {component}, which was not played or is hidden")]
    HiddenFeedback {
        /// The round, counted from 1.
        round: u64,
        /// The component whose loss was given.
        component: usize,
    },
    /// No feedback for a component that a learner must see.
    #[error("round {round}: no feedback for component {component}")]
    MissingFeedback {
        /// The round, counted from 1.
        round: u64,
        /// The component whose loss is missing.
        component: usize,
    },
    /// Two losses for one component.
    #[error("round {round}: feedback for component {component} was given twice")]
    RepeatedFeedback {
        /// The round, counted from 1.
        round: u64,
        /// The component that was named twice.
        component: usize,
    },
    /// Losses came before the round was offered.
    #[error("round {round}: losses were given before the round was offered")]
    NotOffered {
        /// The round, counted from 1.
        round: u64,
    },
    /// A round was offered while the last one still waits for its losses.
    #[error("round {round} still waits for its losses")]
    NotSettled {
        /// The round, counted from 1.
        round: u64,
    },
}

/// A graph whose paths cannot serve as actions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphError {
    /// The graph is not acyclic.
    #[error("the graph has a cycle through node {node}, but must be acyclic")]
    Cycle {
        /// A node on the cycle.
        node: usize,
    },
    /// Even with every edge up there is nothing to play.
    #[error("no path of one or more edges leads from node {from} to node {to}")]
    NoPath {
        /// Where paths start.
        from: usize,
        /// Where paths end.
        to: usize,
    },
}
