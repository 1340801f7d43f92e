use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::Expert;
use crate::team::{Lineup, Team};

/// `N` numbers for each expert, at first 0.
///
/// The numbers of the experts last asked for lie side by side, so a rule works on dense slices,
/// and rows that have the same experts as the one before cost no gathering.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<[f64; N]>", into = "Vec<[f64; N]>")]
#[serde(bound(serialize = "[f64; N]: Serialize", deserialize = "[f64; N]: Deserialize<'de>"))]
pub(crate) struct Columns<const N: usize> {
    /// By expert. Out of date for those in focus.
    stored: Vec<[f64; N]>,
    focus: Lineup,
    dense: [Vec<f64>; N],
}

impl<const N: usize> Columns<N> {
    /// The numbers of this team's experts.
    #[inline(always)]
    pub(crate) fn of(&mut self, team: Team<'_>) -> [&mut [f64]; N] {
        if !self.focus.is(team) {
            self.refocus(team.experts, team.stamp);
        }
        self.dense.each_mut().map(|column| &mut column[..team.experts.len()])
    }

    /// The team comes in parts, which stay in registers.
    #[inline(never)]
    fn refocus(&mut self, experts: &[Expert], stamp: Option<NonZeroU64>) {
        let needed = experts.last().map_or(0, |last| last + 1);
        self.stored.resize(needed.max(self.stored.len()), [0.0; N]);
        for (index, column) in self.dense.iter_mut().enumerate() {
            for (&expert, &number) in self.focus.team().experts.iter().zip(&*column) {
                self.stored[expert][index] = number;
            }
            column.clear();
            column.extend(experts.iter().map(|&expert| self.stored[expert][index]));
        }
        self.focus.set(experts.iter().copied(), stamp);
    }
}

impl<const N: usize> Default for Columns<N> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<const N: usize> From<Vec<[f64; N]>> for Columns<N> {
    fn from(stored: Vec<[f64; N]>) -> Self {
        Self { stored, focus: Lineup::default(), dense: [const { Vec::new() }; N] }
    }
}

impl<const N: usize> From<Columns<N>> for Vec<[f64; N]> {
    fn from(mut columns: Columns<N>) -> Self {
        columns.refocus(&[], None);
        columns.stored
    }
}
