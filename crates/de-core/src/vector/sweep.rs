//! Going along a row, vector by vector.

use fearless_simd::prelude::*;

use super::Place;

/// Runs the body for each vector's [`Place`] in a row of this [`Length`].
macro_rules! sweep {
    ($simd:expr, $len:expr, |$at:ident| $body:expr) => {
        $crate::vector::Length::for_each_place(
            $len,
            $simd,
            #[inline(always)]
            |$at| $body,
        )
    };
}
pub(crate) use sweep;

/// Evaluates a body that sweeps the padded storage of columns many times, with their [`Length`].
/// If one vector holds a column, the body gets a copy that stays in a register: else each sweep
/// would wait for the store of the one before.
macro_rules! sweep_often {
    ($simd:expr, $experts:expr, |$len:ident, $($column:ident),+| $body:expr) => {
        if let Some($len) = $crate::vector::Short::new($simd, $experts) {
            let lanes = $crate::vector::splat($simd, 0.0);
            $(let mut $column = (&mut $column[..lanes.as_slice().len()], lanes);
            $column.1.as_mut_slice().copy_from_slice($column.0);)+
            let result = {
                $(let $column = $column.1.as_mut_slice();)+
                $body
            };
            $($column.1.store_slice($column.0);)+
            result
        } else {
            let $len = $experts;
            $body
        }
    };
}
pub(crate) use sweep_often;

/// The number of values in a row.
pub(crate) trait Length: Copy {
    fn for_each_place<S: Simd>(self, simd: S, step: impl FnMut(Place<S>));
}

impl Length for usize {
    #[inline(always)]
    fn for_each_place<S: Simd>(self, simd: S, mut step: impl FnMut(Place<S>)) {
        let (vectors, rest) = (self / S::f64s::LEN, self % S::f64s::LEN);
        for vector in 0..vectors {
            step(Place { simd, vector, vectors, partial: None });
        }
        if rest > 0 {
            step(Place { simd, vector: vectors, vectors: vectors + 1, partial: Some(rest) });
        }
    }
}

/// The length of a row that fits in one vector.
#[derive(Clone, Copy)]
pub(crate) struct Short(usize);

impl Short {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(_: S, len: usize) -> Option<Self> {
        (len <= S::f64s::LEN).then_some(Self(len))
    }
}

impl Length for Short {
    #[inline(always)]
    fn for_each_place<S: Simd>(self, simd: S, mut step: impl FnMut(Place<S>)) {
        step(Place { simd, vector: 0, vectors: 1, partial: Some(self.0) });
    }
}
