//! Lists and tables as reports lay them out.

use std::cmp::Ordering;
use std::fmt::{Result, Write};

use super::printable;

/// The first `most` names, and an ellipsis if there are more.
pub(crate) fn list(names: &[impl AsRef<str>], most: usize) -> String {
    let listed = Vec::from_iter(names.iter().take(most).map(|name| printable(name.as_ref())));
    listed.join(", ") + if names.len() > most { ", …" } else { "" }
}

/// The first `most` of the numbers below `count` in some order, in which ties go to the lower.
pub(crate) fn foremost(
    count: usize,
    most: usize,
    order: impl Fn(usize, usize) -> Ordering,
) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| order(a, b).then(a.cmp(&b));
    let mut numbers = Vec::from_iter(0..count);
    if most < count {
        numbers.select_nth_unstable_by(most, order);
        numbers.truncate(most);
    }
    numbers.sort_unstable_by(order);
    numbers
}

/// Aligns cells under a header, after a blank line. A heading that starts with `<` is set left.
pub(crate) fn table(
    f: &mut impl Write,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Result {
    let headings = header.iter().map(|heading| heading.trim_start_matches('<').to_owned());
    let rows = Vec::from_iter([headings.collect()].into_iter().chain(rows));
    let widths = Vec::from_iter((0..header.len()).map(|column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0).min(60)
    }));
    writeln!(f)?;
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(&widths).zip(header).map(|((cell, &width), heading)| {
            if heading.starts_with('<') {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_foremost_are_the_start_of_a_stable_sort() {
        let key = |number: usize| number * 7 % 5;
        let mut sorted = Vec::from_iter(0..40);
        sorted.sort_by_key(|&number| key(number));
        for most in 0..42 {
            assert_eq!(foremost(40, most, |a, b| key(a).cmp(&key(b))), sorted[..most.min(40)]);
        }
    }
}
