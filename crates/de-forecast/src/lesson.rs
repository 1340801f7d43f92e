//! What a rule learns from: the rows of one step whose outcomes have come due.

use std::hint::cold_path;

use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use crate::Loss;
use crate::passes::{fill, greater};
use crate::pool::Pool;
use crate::step::Case;
use crate::team::Team;

/// Rows that were forecast together.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub(crate) cases: &'a [Box<Case>],
    /// Everyone who is present in one of the rows.
    pub(crate) team: &'a Team,
    pub(crate) loss: Loss,
    pub(crate) gradient: bool,
    /// See [`Scale`].
    pub(crate) scale: f64,
    /// How many of each row's notes are not this rule's to read.
    pub(crate) skipped: usize,
}

/// One row and its outcome.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub(crate) pool: &'a Pool,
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

    #[inline(always)]
    pub(crate) fn examples(self) -> impl Iterator<Item = Example<'a>> {
        let Self { cases, loss, gradient, scale, skipped, .. } = self;
        cases.iter().map(move |case| {
            let Case { ref pool, ref notes, outcome } = **case;
            Example { pool, notes: &notes[skipped..], outcome, loss, gradient, scale }
        })
    }
}

/// What losses are multiplied by. Rules square them, so they must stay near 1 in any units.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scale(Option<f64>);

impl Scale {
    /// The first lesson with anything at stake sets the scale, to a power of two, which changes no
    /// digit. Absurdly higher stakes are scaled down, so that sums of squares stay finite.
    #[inline(always)]
    pub(crate) fn of(&mut self, cases: &[Box<Case>], loss: Loss) -> f64 {
        const MOST: f64 = 1e100;
        let mut stake = 0.0;
        for case in cases {
            stake = greater(
                stake,
                loss.specialised(
                    #[inline(always)]
                    |loss| stake_of(case, loss),
                ),
            );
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
fn stake_of(case: &Case, loss: Loss) -> f64 {
    let Case { pool: Pool { least, greatest, .. }, outcome, .. } = *case;
    let at = |end| loss.of(end, outcome) + loss.slope(end, outcome).abs() * (greatest - least);
    greater(at(least), at(greatest))
}

impl Example<'_> {
    #[inline(always)]
    pub(crate) fn loss(&self, forecast: f64) -> f64 {
        self.loss.of(forecast, self.outcome) * self.scale
    }

    /// Each expert's loss.
    #[inline(always)]
    pub(crate) fn losses<'b>(&self, simd: impl Simd, out: &'b mut [f64]) -> &'b [f64] {
        let (values, scale) = (&self.pool.values, self.scale);
        let out = &mut out[..values.len()];
        self.loss.of_each(simd, (values, self.outcome), out, |loss| loss * scale);
        out
    }

    /// The loss's slope. A forecast that misses by rounding alone is on target, or else a change
    /// of units could turn the slope around.
    #[inline(always)]
    pub(crate) fn slope(&self, forecast: f64) -> f64 {
        let rounding = 16.0 * f64::EPSILON * greater(self.pool.greatest, -self.pool.least);
        if (forecast - self.outcome).abs() <= rounding {
            cold_path();
            return 0.0;
        }
        self.loss.slope(forecast, self.outcome) * self.scale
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
        simd: impl Simd,
        own: f64,
        values: &[f64],
        out: &'b mut [f64],
    ) -> &'b mut [f64] {
        let out = &mut out[..values.len()];
        if self.gradient {
            let regret = self.tangent(own);
            fill(simd, out, [values], |[value]| regret(value));
        } else {
            let (paid, scale) = (self.loss(own), self.scale);
            self.loss.of_each(simd, (values, self.outcome), out, |loss| paid - loss * scale);
        }
        out
    }

    /// The rule's regret to each expert.
    #[inline(always)]
    pub(crate) fn own_regrets<'b>(&self, simd: impl Simd, out: &'b mut [f64]) -> &'b mut [f64] {
        self.regrets(simd, self.notes[0], &self.pool.values, out)
    }
}
