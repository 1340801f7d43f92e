//! Blocks of losses, and the check that stands between a caller and a learner.

use std::fmt;

use fearless_simd::{f64x8, prelude::*, u32x16, u64x8};

use crate::vector::vectorised;

/// The losses that a learner accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LossRange {
    /// From 0 to 1.
    Unit,
    /// Any sign and scale up to 1e250, which leaves room for sums.
    Any,
}

impl LossRange {
    const LARGEST: f64 = 1e250;

    /// Whether the loss is accepted. NaN never is.
    pub fn contains(self, loss: f64) -> bool {
        match self {
            Self::Unit => (0.0..=1.0).contains(&loss),
            Self::Any => loss.abs() <= Self::LARGEST,
        }
    }

    /// The position of the first loss that is not accepted.
    #[inline]
    pub(crate) fn first_outside(self, losses: &[f64]) -> Option<usize> {
        // Floats from 0 up are ordered as their bits are, with NaN and the negative ones above.
        let (mask, limit) = match self {
            Self::Unit => (u64::MAX, 1f64.to_bits()),
            Self::Any => (u64::MAX >> 1, Self::LARGEST.to_bits()),
        };
        let (groups, rest) = losses.as_chunks();
        let is_settled = groups.is_empty()
            || vectorised!(simd => match self {
                Self::Unit => greatest_upper_half(simd, groups, u64::MAX),
                Self::Any => greatest_upper_half(simd, groups, mask),
            }) < limit >> 32;
        let above = |bits: u64| bits | limit.wrapping_sub(bits);
        let unsettled = if is_settled { rest } else { losses }.iter();
        if unsettled.fold(0, |any, loss| any | above(loss.to_bits() & mask)) >> 63 == 0 {
            return None;
        }
        losses.iter().position(|&loss| !self.contains(loss))
    }
}

/// The greatest upper half of the values' bits under `mask`. That takes one instruction a vector,
/// and settles the check unless a value is next to the limit.
#[inline(always)]
fn greatest_upper_half<S: Simd>(simd: S, groups: &[[f64; 16]], mask: u64) -> u64 {
    let mut halves = [u32x16::splat(simd, 0); 2];
    for group in groups {
        for (halves, values) in halves.iter_mut().zip(group.as_chunks().0) {
            let bits = f64x8::load_array_ref(simd, values).to_bits() & mask;
            *halves = halves.max(bits.bitcast::<u32x16<S>>());
        }
    }
    let upper: u32x16<S> = (halves[0].max(halves[1]).bitcast::<u64x8<S>>() >> 32).bitcast();
    upper.reduce_max().into()
}

impl fmt::Display for LossRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("[0, 1]"),
            Self::Any => write!(f, "[-{0:e}, {0:e}]", Self::LARGEST),
        }
    }
}

/// Whole rows of losses that have passed the check.
#[derive(Clone, Copy, Debug)]
pub struct Rounds<'a> {
    pub(crate) losses: &'a [f64],
    pub(crate) experts: usize,
    pub(crate) count: usize,
    /// Every loss is known to be 0 or 1.
    pub(crate) coins: bool,
}

impl<'a> Rounds<'a> {
    pub(crate) fn one(losses: &'a [f64]) -> Self {
        Self { losses, experts: losses.len(), count: 1, coins: false }
    }

    /// Splits off the rounds up to the next multiple of `period`, a power of two, and counts them
    /// on the clock. Also returns whether they reach it. Work that is done by the clock does not
    /// depend on how rounds are cut into blocks.
    #[inline]
    pub(crate) fn take_stretch(&mut self, clock: &mut u64, period: u64) -> (Self, bool) {
        let until_due = (period - (*clock & (period - 1))) as usize;
        let stretch = Self { count: self.count.min(until_due), ..*self };
        self.losses = &self.losses[stretch.count * self.experts..];
        self.count -= stretch.count;
        *clock += stretch.count as u64;
        (stretch, stretch.count == until_due)
    }

    /// Splits off the next rounds, if there are so many. Each slice goes on past its row's end, so
    /// that vectors can read there.
    #[inline(always)]
    pub(crate) fn take_rows<const ROUNDS: usize>(&mut self) -> Option<[&'a [f64]; ROUNDS]> {
        self.count = self.count.checked_sub(ROUNDS)?;
        let mut rows = [self.losses; ROUNDS];
        for row in &mut rows {
            (*row, self.losses) = (self.losses, &self.losses[self.experts..]);
        }
        Some(rows)
    }

    /// Each round's losses.
    pub fn rows(self) -> impl Iterator<Item = &'a [f64]> {
        self.losses.chunks_exact(self.experts).take(self.count)
    }
}
