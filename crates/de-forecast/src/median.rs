//! The middle of a row.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use crate::passes::{add, fill, greatest_by, sum_by, widened};

/// After so many guesses that came little closer, selection is quicker.
const MOST_SETBACKS: u32 = 5;

/// The lower and the upper median of finite values, whose extremes are given. `scratch` has room
/// for the values.
#[inline(always)]
pub(crate) fn middles<S: Simd>(
    simd: S,
    values: &[f64],
    ends: (f64, f64),
    scratch: &mut [f64],
) -> (f64, f64) {
    // The wider the vectors, the longer the rows on which ranking all values is the quickest.
    let found = match values.len() {
        0..=8 => Some(rank::<8>(simd, values)),
        9..=16 => Some(rank::<16>(simd, values)),
        17..=32 if S::f64s::LEN >= 4 => Some(rank::<32>(simd, values)),
        33..=48 if S::f64s::LEN >= 8 => Some(rank::<48>(simd, values)),
        _ => guess(simd, values, ends),
    };
    let (below, upper) = found.unwrap_or_else(|| select(values, scratch));
    (if values.len() % 2 == 1 { upper } else { below }, upper)
}

/// The greatest value of the smaller half, and the next, among at most `N`. Each value is compared
/// with all, which takes no branch.
#[inline(always)]
fn rank<const N: usize>(simd: impl Simd, values: &[f64]) -> (f64, f64) {
    let padded: [f64; N] = std::array::from_fn(|i| values.get(i).copied().unwrap_or(f64::MAX));
    let mut smaller = [0.0; N];
    for &value in values {
        add(simd, [&mut smaller], [&padded], |[other]| [if value < other { 1.0 } else { 0.0 }]);
    }
    let half = (values.len() / 2) as f64;
    let (mut middles, mut picked) = ([half - 1.0, half], [0.0; N]);
    for middle in &mut middles {
        let pick = |[count, value]: [f64; 2]| if count <= *middle { value } else { f64::MIN };
        fill(simd, &mut picked, [&smaller, &padded], pick);
        *middle = greatest_by(simd, &picked, |value| value);
    }
    middles.into()
}

/// The same, among any number. It looks for a number between them by
/// interpolation, as counting the values below a number has no branch and is vectorised. Ties and
/// wild values can defeat it.
#[inline(always)]
fn guess(simd: impl Simd, values: &[f64], (mut low, mut high): (f64, f64)) -> Option<(f64, f64)> {
    let half = (values.len() / 2) as f64;
    let (mut under_low, mut under_high, mut setbacks) = (0.0, values.len() as f64, 0);
    while setbacks < MOST_SETBACKS {
        let open = under_high - under_low;
        let pivot = low + (high - low) * ((half - under_low) / open);
        let under = sum_by(simd, values, |value| if value < pivot { 1.0 } else { 0.0 });
        if under == half {
            let below =
                greatest_by(simd, values, |value| if value < pivot { value } else { f64::MIN });
            let upper =
                greatest_by(simd, values, |value| if value < pivot { f64::MIN } else { -value });
            return Some((below, -upper));
        }
        let is_short = under < half;
        (low, under_low) = select_unpredictable(is_short, (pivot, under), (low, under_low));
        (high, under_high) = select_unpredictable(is_short, (high, under_high), (pivot, under));
        setbacks += u32::from(under_high - under_low > 0.9 * open);
    }
    None
}

/// The same, whatever the values.
fn select(values: &[f64], scratch: &mut [f64]) -> (f64, f64) {
    let scratch = &mut scratch[..values.len()];
    scratch.copy_from_slice(values);
    let order = |a: &f64, b: &f64| a.partial_cmp(b).unwrap_or(Ordering::Equal);
    let (below, &mut upper, _) = scratch.select_nth_unstable_by(values.len() / 2, order);
    (widened!(simd => greatest_by(simd, below, |value| value)), upper)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_middles_are_those_of_the_sorted_row() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let shapes: [fn(f64) -> f64; 4] =
            [|u| u - 0.5, |u| (5.0 * u).floor(), |u| u.powi(-9), |_| 1.0];
        for (count, shape) in (1..300).flat_map(|count| shapes.map(|shape| (count, shape))) {
            let values = Vec::from_iter((0..count).map(|_| shape(random.random())));
            let mut sorted = values.clone();
            sorted.sort_by(f64::total_cmp);
            let (ends, scratch) = ((sorted[0], sorted[count - 1]), &mut vec![0.0; count]);
            let found = widened!(simd => middles(simd, &values, ends, scratch));
            assert_eq!(found, (sorted[(count - 1) / 2], sorted[count / 2]), "{values:?}");
        }
    }
}
