use serde::{Deserialize, Serialize};

use crate::team::Team;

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
    focus: Team,
    dense: [Vec<f64>; N],
}

impl<const N: usize> Columns<N> {
    /// The numbers of this team's experts.
    #[inline(always)]
    pub(crate) fn of(&mut self, team: &Team) -> [&mut [f64]; N] {
        self.focus_on(team);
        self.dense.each_mut().map(|column| &mut column[..team.len()])
    }

    /// Just one of those columns.
    #[inline(always)]
    pub(crate) fn one_of(&mut self, column: usize, team: &Team) -> &mut [f64] {
        self.focus_on(team);
        &mut self.dense[column][..team.len()]
    }

    #[inline(always)]
    fn focus_on(&mut self, team: &Team) {
        if !self.focus.is(team) {
            self.refocus(team);
        }
    }

    #[inline(never)]
    fn refocus(&mut self, team: &Team) {
        let Self { stored, focus, dense } = self;
        stored.resize(stored.len().max(team.last().map_or(0, |last| last + 1)), [0.0; N]);
        let columns = dense.each_ref().map(|column| &column[..focus.len()]);
        for (place, &expert) in focus.iter().enumerate() {
            stored[expert] = columns.map(|column| column[place]);
        }
        dense.iter_mut().for_each(|column| column.resize(column.len().max(team.len()), 0.0));
        let mut columns = dense.each_mut().map(|column| &mut column[..team.len()]);
        for (place, &expert) in team.iter().enumerate() {
            columns.iter_mut().zip(stored[expert]).for_each(|(column, x)| column[place] = x);
        }
        focus.set(team);
    }
}

impl<const N: usize> Default for Columns<N> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<const N: usize> From<Vec<[f64; N]>> for Columns<N> {
    fn from(stored: Vec<[f64; N]>) -> Self {
        Self { stored, focus: Team::default(), dense: [const { Vec::new() }; N] }
    }
}

impl<const N: usize> From<Columns<N>> for Vec<[f64; N]> {
    fn from(mut columns: Columns<N>) -> Self {
        columns.refocus(&Team::default());
        columns.stored
    }
}
