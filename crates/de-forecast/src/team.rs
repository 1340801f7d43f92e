//! Lists of experts that can be told equal at a glance. Most rows have the experts of the row
//! before, and comparing the lists again in every part of a rule costs as much as its arithmetic.

use std::num::NonZeroU64;

use crate::Expert;
use crate::step::Cells;

/// Experts in ascending order. Within one ensemble, teams with the same stamp are equal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Team<'a> {
    pub(crate) experts: &'a [Expert],
    pub(crate) stamp: Option<NonZeroU64>,
}

impl PartialEq for Team<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.stamp.is_some() && self.stamp == other.stamp) || self.experts == other.experts
    }
}

/// A team that is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineup {
    experts: Vec<Expert>,
    stamp: Option<NonZeroU64>,
}

impl Lineup {
    #[inline(always)]
    pub(crate) fn team(&self) -> Team<'_> {
        Team { experts: &self.experts, stamp: self.stamp }
    }

    /// Whether it has the team's experts, whose stamp it then takes.
    #[inline(always)]
    pub(crate) fn is(&mut self, team: Team<'_>) -> bool {
        let is_equal = self.team() == team;
        if is_equal {
            self.stamp = team.stamp;
        }
        is_equal
    }

    pub(crate) fn set(
        &mut self,
        experts: impl IntoIterator<Item = Expert>,
        stamp: Option<NonZeroU64>,
    ) {
        self.experts.clear();
        self.experts.extend(experts);
        self.stamp = stamp;
    }

    /// Becomes these experts, under the next stamp. An ensemble has one lineup that does this.
    pub(crate) fn restamp(&mut self, experts: &[Expert]) {
        let next = self.stamp.map_or(NonZeroU64::MIN, |stamp| stamp.saturating_add(1));
        self.set(experts.iter().copied(), Some(next));
    }
}

/// Finds everyone who is present in some rows, none of which is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct RollCall {
    present: Vec<Expert>,
    /// By expert. All false between calls.
    answered: Vec<bool>,
}

impl RollCall {
    #[inline(always)]
    pub(crate) fn take<'a>(&'a mut self, cells: &'a Cells, rows: &[usize]) -> Team<'a> {
        let typical = if let &[only] = rows { Some(only) } else { self.unite(cells, rows) };
        match typical.and_then(|row| cells.pool(row)) {
            Some(pool) => pool.team,
            None => Team { experts: &self.present, stamp: None },
        }
    }

    /// A row that has everyone, if all are alike. Otherwise it lists everyone in `present`.
    fn unite(&mut self, cells: &Cells, rows: &[usize]) -> Option<usize> {
        let mut teams = rows.iter().filter_map(|&row| cells.pool(row)).map(|pool| pool.team);
        let first = teams.next().unwrap_or_default();
        let mut others = teams.filter(|&team| team != first).peekable();
        if others.peek().is_none() {
            return rows.first().copied();
        }
        self.present.clear();
        for Team { experts, .. } in others.chain([first]) {
            self.answered.resize(self.answered.len().max(experts[experts.len() - 1] + 1), false);
            let unheard = |&&expert: &&Expert| !std::mem::replace(&mut self.answered[expert], true);
            self.present.extend(experts.iter().filter(unheard));
        }
        self.present.iter().for_each(|&expert| self.answered[expert] = false);
        self.present.sort_unstable();
        None
    }
}
