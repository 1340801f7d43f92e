//! Adversaries for the full-information game, in which experts leave for good.

mod adversary;
mod calendar;
mod games;
mod schedule;

pub use adversary::{Adversary, Deal, Dimensions};
pub use games::{
    ADVERSARIES, FairCoins, KnownOrder, Listed, Spoiler, Stochastic, Succession, TwoExperts,
    UnknownOrder,
};
pub use schedule::{Leavers, Schedule};
