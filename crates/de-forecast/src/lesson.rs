//! What a rule learns from: the rows of one step whose outcomes have come due.

use serde::{Deserialize, Serialize};

use crate::Loss;
use crate::passes::greater;
use crate::step::{Pool, Step};
use crate::team::Team;

/// Rows that were forecast together.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub(crate) step: &'a Step,
    /// Each has a forecast and an outcome.
    pub(crate) rows: &'a [usize],
    /// Everyone who is present in one of the rows.
    pub(crate) team: Team<'a>,
    pub(crate) loss: Loss,
    pub(crate) gradient: bool,
    /// See [`Scale`].
    pub(crate) scale: f64,
    /// How many notes each row has, and how many of them are not this rule's to read.
    pub(crate) notes: usize,
    pub(crate) skipped: usize,
}

/// One row and its outcome.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub(crate) pool: Pool<'a>,
    /// The rule's own forecast, then whatever else it noted.
    pub(crate) notes: &'a [f64],
    outcome: f64,
    loss: Loss,
    gradient: bool,
    scale: f64,
}

impl<'a> Lesson<'a> {
    /// The lesson for a part of a rule, whose forecast is the rule's note at `note`.
    #[inline(always)]
    pub(crate) fn for_member(self, note: usize) -> Self {
        Self { skipped: self.skipped + note, ..self }
    }

    pub(crate) fn examples(self) -> Examples<'a> {
        Examples(self)
    }
}

/// The rows of a lesson that are still to come.
pub(crate) struct Examples<'a>(Lesson<'a>);

impl<'a> Iterator for Examples<'a> {
    type Item = Example<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Example<'a>> {
        let Lesson { step, loss, gradient, scale, notes, skipped, .. } = self.0;
        let row = *self.0.rows.split_off_first()?;
        let (pool, outcome) = (step.cells.pool(row)?, step.records[row].outcome?);
        let notes = &step.cells.notes[row * notes..][skipped..notes];
        Some(Example { pool, notes, outcome, loss, gradient, scale })
    }
}

/// What losses are multiplied by. Rules square them, so they must stay near 1 in any units.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scale(Option<f64>);

impl Scale {
    /// The first lesson with anything at stake sets the scale, to a power of two, which changes no
    /// digit. Absurdly higher stakes are scaled down, so that sums of squares stay finite.
    #[inline(always)]
    pub(crate) fn of(&mut self, step: &Step, rows: &[usize], loss: Loss) -> f64 {
        const MOST: f64 = 1e100;
        let mut stake = 0.0;
        for &row in rows {
            stake = greater(stake, stake_of(step, row, loss).unwrap_or(0.0));
        }
        if self.0.is_none() && stake.is_normal() {
            self.0 = Some(f64::from_bits(stake.recip().to_bits() & f64::INFINITY.to_bits()));
        }
        let scale = self.0.unwrap_or(1.0);
        if stake * scale > MOST { MOST / stake } else { scale }
    }
}

/// A ceiling on every loss in a row, and on every difference along a tangent.
#[inline(always)]
fn stake_of(step: &Step, row: usize, loss: Loss) -> Option<f64> {
    let (Pool { least, greatest, .. }, outcome) =
        (step.cells.pool(row)?, step.records[row].outcome?);
    let at = |end| loss.of(end, outcome) + loss.slope(end, outcome).abs() * (greatest - least);
    Some(greater(at(least), at(greatest)))
}

impl Example<'_> {
    #[inline(always)]
    pub(crate) fn loss(&self, forecast: f64) -> f64 {
        self.loss.of(forecast, self.outcome) * self.scale
    }

    /// Each expert's loss.
    #[inline(always)]
    pub(crate) fn losses<'b>(&self, out: &'b mut [f64]) -> &'b [f64] {
        let (values, scale) = (self.pool.values, self.scale);
        self.loss.of_each((values, self.outcome), out, |loss| loss * scale);
        &out[..values.len()]
    }

    /// The loss's slope. A forecast that misses by rounding alone is on target, or else a change
    /// of units could turn the slope around.
    #[inline(always)]
    pub(crate) fn slope(&self, forecast: f64) -> f64 {
        let rounding = 16.0 * f64::EPSILON * self.pool.greatest.max(-self.pool.least);
        let on_target = (forecast - self.outcome).abs() <= rounding;
        if on_target { 0.0 } else { self.loss.slope(forecast, self.outcome) * self.scale }
    }

    /// How much better than `own` a value did, by the loss's tangent at `own`.
    #[inline(always)]
    pub(crate) fn tangent(&self, own: f64) -> impl Fn(f64) -> f64 + use<> {
        let slope = self.slope(own);
        move |value| slope * (own - value)
    }

    /// How much better than `own` each of the values did, by the loss or by its tangent.
    #[inline(always)]
    pub(crate) fn regrets<'b>(
        &self,
        own: f64,
        values: &[f64],
        out: &'b mut [f64],
    ) -> &'b mut [f64] {
        let out = &mut out[..values.len()];
        if self.gradient {
            let regret = self.tangent(own);
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = regret(value));
        } else {
            let (paid, scale) = (self.loss(own), self.scale);
            self.loss.of_each((values, self.outcome), out, |loss| paid - loss * scale);
        }
        out
    }

    /// The rule's regret to each expert.
    #[inline(always)]
    pub(crate) fn own_regrets<'b>(&self, out: &'b mut [f64]) -> &'b mut [f64] {
        self.regrets(self.notes[0], self.pool.values, out)
    }
}
