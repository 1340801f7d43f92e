//! Safe vector code, compiled for each instruction set and chosen at run time.
//!
//! A pass is written once, over [`Lanes`] of eight floats, and [`sweep`] runs it along a row.
//! Everything inside [`vectorised`] must be inlined, or it is compiled for the baseline.

mod column;
mod exp;
mod passes;

pub(crate) use column::Column;
pub(crate) use exp::{economised_exp, exp, horner, ln_add_exp};
use fearless_simd::{Level, f64x8, prelude::*};
pub(crate) use passes::*;

pub(crate) const LANES: usize = 8;
pub(crate) type Lanes<S> = f64x8<S>;

/// Evaluates the body with `simd` bound to the best instruction set of this processor.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(crate) use vectorised;

/// The name of the instruction set in use. Results agree digit for digit only within one.
pub fn instruction_set() -> String {
    let level = format!("{:?}", Level::new()).to_lowercase();
    let name = level.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    format!("{}-{name}", std::env::consts::ARCH)
}

/// One vector's place in a row.
#[derive(Clone, Copy)]
pub(crate) struct Place<S: Simd> {
    simd: S,
    start: usize,
    /// How many lanes are inside the row, where that is not all.
    partial: Option<usize>,
}

impl<S: Simd> Place<S> {
    /// Reads the values here, with `padding` in the lanes past the row's end. It is fastest if
    /// the slice goes on for a whole vector, as a [`Column`] or a row within a block does.
    #[inline(always)]
    pub(crate) fn read(self, values: &[f64], padding: f64) -> Lanes<S> {
        let Self { simd, start, partial } = self;
        match partial {
            Some(inside) if values.len() < start + LANES => {
                let rest = &values[start..start + inside];
                Lanes::from_fn(simd, |lane| rest.get(lane).copied().unwrap_or(padding))
            }
            _ => self.pad(Lanes::from_slice(simd, &values[start..start + LANES]), padding),
        }
    }

    /// Puts `padding` in the lanes past the row's end.
    #[inline(always)]
    pub(crate) fn pad(self, lanes: Lanes<S>, padding: f64) -> Lanes<S> {
        let Some(inside) = self.partial else { return lanes };
        let numbers = Lanes::simd_from(self.simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        numbers.simd_lt(inside as f64).select(lanes, Lanes::splat(self.simd, padding))
    }

    /// Writes a whole vector into a [`Column`]'s padded storage.
    #[inline(always)]
    pub(crate) fn write(self, padded: &mut [f64], lanes: Lanes<S>) {
        lanes.store_slice(&mut padded[self.start..self.start + LANES]);
    }
}

/// Runs the body for each vector's [`Place`] in a row of `len` values.
macro_rules! sweep {
    ($simd:expr, $len:expr, |$at:ident| $body:expr) => {
        $crate::vector::for_each_place(
            $simd,
            $len,
            #[inline(always)]
            |$at| $body,
        )
    };
}
pub(crate) use sweep;

#[inline(always)]
pub(crate) fn for_each_place<S: Simd>(simd: S, len: usize, mut step: impl FnMut(Place<S>)) {
    for vector in 0..len / LANES {
        step(Place { simd, start: vector * LANES, partial: None });
    }
    if !len.is_multiple_of(LANES) {
        step(Place { simd, start: len - len % LANES, partial: Some(len % LANES) });
    }
}
