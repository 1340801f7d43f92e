//! The figures that `reproduce` makes, each with claims that its run can refute.

#[allow(dead_code)]
mod claim;

pub use claim::Claim;

use crate::{Figure, RunError};

/// Every figure, in the order of the gallery.
pub const CATALOGUE: &[Exhibit] = &[];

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

#[allow(dead_code)]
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

#[allow(dead_code)]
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
