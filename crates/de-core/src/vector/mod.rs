//! Safe vector code, compiled for each instruction set and chosen at run time.
//!
//! A pass is written once, over [`Lanes`] of four floats, and [`sweep`] runs it along a row.
//! Everything inside [`vectorised`] must be inlined, or it is compiled for the baseline.

mod column;
mod exp;
mod passes;

pub(crate) use column::Column;
pub(crate) use exp::{FLOOR, STRETCH, economised_exp, exp, ln_add_exp, polynomial, with_short_exp};
use fearless_simd::{Level, f64x4, prelude::*};
pub(crate) use passes::*;

pub(crate) const LANES: usize = 4;
pub(crate) type Lanes<S> = f64x4<S>;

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
    vector: usize,
    /// How many vectors the sweep goes through, or has gone through at the row's end.
    vectors: usize,
    /// How many lanes are inside the row, where that is not all.
    partial: Option<usize>,
}

impl<S: Simd> Place<S> {
    /// Reads the values here, with `padding` in the lanes past the row's end. It is fastest if
    /// the slice goes on for a whole vector, as a [`Column`] or a row within a block does.
    #[inline(always)]
    pub(crate) fn read(self, values: &[f64], padding: f64) -> Lanes<S> {
        let (vectors, rest) = values.as_chunks::<LANES>();
        if self.partial.is_some() && self.vector == vectors.len() {
            let lanes = Lanes::from_fn(self.simd, |lane| rest.get(lane).copied().unwrap_or(0.0));
            return self.pad(lanes, padding);
        }
        self.pad(Lanes::load_array_ref(self.simd, self.of(vectors)), padding)
    }

    /// The item here, of a row that has one for each vector.
    #[inline(always)]
    pub(crate) fn of<T>(self, items: &[T]) -> &T {
        // The first check is the same all along a sweep, and it makes the second needless.
        &items[..self.vectors][self.vector]
    }

    /// Puts `padding` in the lanes past the row's end.
    #[inline(always)]
    pub(crate) fn pad(self, lanes: Lanes<S>, padding: f64) -> Lanes<S> {
        let Some(inside) = self.partial else { return lanes };
        let numbers = Lanes::simd_from(self.simd, [0.0, 1.0, 2.0, 3.0]);
        numbers.simd_lt(inside as f64).select(lanes, Lanes::splat(self.simd, padding))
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
            hint(sse2, row.as_ptr().wrapping_add(ahead + self.vector * LANES).cast());
        }
    }

    /// Writes a whole vector into a [`Column`]'s padded storage.
    #[inline(always)]
    pub(crate) fn write(self, padded: &mut [f64], lanes: Lanes<S>) {
        lanes.store_array(&mut padded.as_chunks_mut().0[..self.vectors][self.vector]);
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
        step(Place { simd, vector, vectors: len / LANES, partial: None });
    }
    if !len.is_multiple_of(LANES) {
        step(Place {
            simd,
            vector: len / LANES,
            vectors: len / LANES + 1,
            partial: Some(len % LANES),
        });
    }
}
