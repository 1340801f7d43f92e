//! Lists of experts that can be told equal at a glance. Most rows have the experts of the row
//! before, and copying or comparing the list in every part of a rule costs as much as its
//! arithmetic.

use std::mem;
use std::ops::Deref;
use std::sync::Arc;

use crate::Expert;

/// A list of experts that its copies share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Team(Arc<[Expert]>);

impl Team {
    pub(crate) fn new(experts: impl Into<Arc<[Expert]>>) -> Self {
        Self(experts.into())
    }

    /// Whether it has the other's experts, whose list it then shares.
    #[inline(always)]
    pub(crate) fn is(&mut self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.share_if_equal(other)
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.0, &other.0) {
            *self = other.clone();
        }
    }

    #[inline(never)]
    fn share_if_equal(&mut self, other: &Self) -> bool {
        (self.0 == other.0).then(|| self.set(other)).is_some()
    }
}

impl FromIterator<Expert> for Team {
    fn from_iter<I: IntoIterator<Item = Expert>>(experts: I) -> Self {
        Self(experts.into_iter().collect())
    }
}

impl Deref for Team {
    type Target = [Expert];

    #[inline(always)]
    fn deref(&self) -> &[Expert] {
        &self.0
    }
}

/// Finds everyone who is present in some rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct RollCall {
    present: Team,
    list: Vec<Expert>,
    /// By expert. All false between calls.
    answered: Vec<bool>,
}

impl RollCall {
    /// The union of ascending teams that are not empty, if there are any.
    #[inline(always)]
    pub(crate) fn take<'a>(
        &'a mut self,
        mut teams: impl Iterator<Item = &'a Team>,
    ) -> Option<&'a Team> {
        let first = teams.next()?;
        let Some(other) = teams.find(|team| !Arc::ptr_eq(&team.0, &first.0)) else {
            return Some(first);
        };
        Some(self.unite([first, other].into_iter().chain(teams)))
    }

    #[inline(never)]
    fn unite<'a>(&mut self, teams: impl Iterator<Item = &'a Team>) -> &Team {
        let Self { present, list, answered } = self;
        list.clear();
        // Neighbouring rows that share their list are looked at once.
        let mut last = std::ptr::null();
        for team in teams.filter(|team| mem::replace(&mut last, team.as_ptr()) != team.as_ptr()) {
            answered.resize(answered.len().max(team[team.len() - 1] + 1), false);
            list.extend(team.iter().filter(|&&expert| !mem::replace(&mut answered[expert], true)));
        }
        list.iter().for_each(|&expert| answered[expert] = false);
        list.sort();
        if **present != **list {
            *present = Team::new(&list[..]);
        }
        present
    }
}
