//! Lists and tables as reports lay them out.

use std::fmt::{Result, Write};

use super::printable;

/// The first `most` names, and an ellipsis if there are more.
pub(crate) fn list(names: &[impl AsRef<str>], most: usize) -> String {
    let listed = Vec::from_iter(names.iter().take(most).map(|name| printable(name.as_ref())));
    listed.join(", ") + if names.len() > most { ", …" } else { "" }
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
