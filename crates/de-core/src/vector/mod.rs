//! Safe vector code, compiled for each instruction set and chosen at run time.
//!
//! A pass is written once, over the processor's own [`Lanes`], and [`sweep`] runs it along a row.
//! Everything inside [`vectorised`] must be inlined, or it is compiled for the baseline.

mod column;
mod exp;
mod passes;

pub(crate) use column::Column;
pub(crate) use exp::{FLOOR, STRETCH, economised_exp, exp, ln_add_exp, polynomial, with_short_exp};
use fearless_simd::{Level, prelude::*};
pub(crate) use passes::*;

/// A vector of 2, 4 or 8 floats.
pub(crate) type Lanes<S> = <S as Simd>::f64s;
pub(crate) const MOST_LANES: usize = 8;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f64) -> Lanes<S> {
    S::f64s::splat(simd, value)
}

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
    /// Where the sweep's whole vectors end, or else this one.
    end: usize,
    /// How many lanes are inside the row, where that is not all.
    partial: Option<usize>,
}

impl<S: Simd> Place<S> {
    /// Reads the values here, with `padding` in the lanes past the row's end. It is fastest if
    /// the slice goes on for a whole vector, as a [`Column`] or a row within a block does.
    #[inline(always)]
    pub(crate) fn read(self, values: &[f64], padding: f64) -> Lanes<S> {
        if self.partial.is_some() && values.len() < self.end {
            let rest = &values[self.start..];
            return self.pad(
                S::f64s::from_fn(self.simd, |lane| rest.get(lane).copied().unwrap_or(0.0)),
                padding,
            );
        }
        // The first check is the same all along a sweep, and it makes the others needless.
        let values = &values[..self.end][self.start..][..S::f64s::LEN];
        self.pad(S::f64s::from_slice(self.simd, values), padding)
    }

    /// Puts `padding` in the lanes past the row's end.
    #[inline(always)]
    pub(crate) fn pad(self, lanes: Lanes<S>, padding: f64) -> Lanes<S> {
        let Some(inside) = self.partial else { return lanes };
        let numbers = S::u64s::from_fn(self.simd, |lane| lane as u64);
        numbers.simd_lt(inside as u64).select(lanes, splat(self.simd, padding))
    }

    /// Asks for the memory so far ahead of here, so that waiting for it overlaps with arithmetic.
    #[inline(always)]
    pub(crate) fn prefetch<C>(self, row: &[C], ahead: usize) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = self.simd.level().as_sse2() {
            fearless_simd::kernel!(
                #[inline(always)]
                fn hint(sse2: Sse2, address: *const f64) {
                    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                    _mm_prefetch::<_MM_HINT_T0>(address.cast());
                }
            );
            hint(sse2, row.as_ptr().wrapping_add(ahead + self.start).cast());
        }
    }

    /// Writes a whole vector into a [`Column`]'s padded storage.
    #[inline(always)]
    pub(crate) fn write(self, padded: &mut [f64], lanes: Lanes<S>) {
        lanes.store_slice(&mut padded[..self.end][self.start..][..S::f64s::LEN]);
    }

    /// Writes the lanes that are inside the row.
    #[inline(always)]
    pub(crate) fn write_within(self, row: &mut [f64], lanes: Lanes<S>) {
        let Some(inside) = self.partial else { return self.write(row, lanes) };
        // A copy of unknown length would be a call.
        for lane in (0..S::f64s::LEN - 1).filter(|&lane| lane < inside) {
            row[self.start + lane] = lanes[lane];
        }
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
    let (lanes, rest) = (S::f64s::LEN, len % S::f64s::LEN);
    let (mut start, end) = (0, len - rest);
    while end - start >= lanes {
        step(Place { simd, start, end, partial: None });
        start += lanes;
    }
    if rest > 0 {
        step(Place { simd, start: end, end: end + lanes, partial: Some(rest) });
    }
}
