//! The figures that `reproduce` makes, each with claims that its run can refute.

mod claim;
mod dying;
mod sleeping;

pub use claim::Claim;

use crate::{Figure, RunError};

/// Every figure, in the order of the gallery.
pub const CATALOGUE: &[Exhibit] = &[
    Exhibit::new("effective-orderings", dying::effective_orderings::make),
    Exhibit::new("minimax", dying::minimax::make),
    Exhibit::new("unknown-order", dying::unknown_order::make),
    Exhibit::new("known-order", dying::known_order::make),
    Exhibit::new("exact-simulation", dying::exact_simulation::make),
    Exhibit { timed: true, ..Exhibit::new("cost-per-round", dying::cost_per_round::make) },
    Exhibit::new("switches", dying::switches::make),
    Exhibit::new("adaptivity", dying::adaptivity::make),
    Exhibit::new("hand-over", dying::hand_over::make),
    Exhibit::new("partial-order", dying::partial_order::make),
    Exhibit::new("sleeping-restricted", sleeping::restricted::make),
    Exhibit::new("sleeping-bandits", sleeping::bandits::make),
    Exhibit::new("sleeping-grid-3", sleeping::grids::make_small),
    Exhibit::new("sleeping-grid-10", sleeping::grids::make_large),
    Exhibit::new("sleeping-beyond-iid", sleeping::beyond_iid::make),
    Exhibit::new("dying-bandits", sleeping::dying::make_bandits),
    Exhibit::new("dying-fpl", sleeping::dying::make_fpl),
];

/// A figure of the catalogue.
#[derive(Clone, Copy, Debug)]
pub struct Exhibit {
    /// The name of its files.
    pub name: &'static str,
    /// Whether it shows times, which no two runs share.
    pub timed: bool,
    /// Runs its experiments.
    pub make: fn(Effort) -> Result<Evidence, RunError>,
}

impl Exhibit {
    const fn new(name: &'static str, make: fn(Effort) -> Result<Evidence, RunError>) -> Self {
        Self { name, timed: false, make }
    }
}

/// How much work to put into a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The sizes of the published figures.
    Full,
    /// Smaller games and fewer trials, with the tolerances that they need.
    Quick,
}

impl Effort {
    fn pick<T>(self, full: T, quick: T) -> T {
        if self == Self::Full { full } else { quick }
    }
}

/// A figure and what it is claimed to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The numbers.
    pub figure: Figure,
    /// The claims, decided by those numbers.
    pub claims: Vec<Claim>,
}
