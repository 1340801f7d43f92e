//! The figures for Neu and Valko's sleeping experts and bandits, and for their learners among dying
//! experts.

pub(super) mod bandits;
pub(super) mod beyond_iid;
pub(super) mod dying;
pub(super) mod grids;
mod published;
pub(super) mod restricted;
mod tunings;
