//! Looks through a table for what settles how it is written.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Table;
use super::cells::Cursor;
use super::number::{self, Decimal};
use super::parse::{Parser, Role};
use super::time::{DateOrder, Dates, Kind, is_date};
use crate::error::Result;

/// The kind of most of the first labels. The others are then reported as mistakes.
pub(super) fn label_kind(table: &Table) -> Result<Kind> {
    const SAMPLE: usize = 15;
    let mut kinds = Vec::new();
    cells(table, table.time, |column, label| {
        if column == table.time && !label.is_empty() {
            kinds.push(if is_date(label) {
                Kind::Date
            } else if number::is_value(label) {
                Kind::Number
            } else {
                Kind::Text
            });
        }
        if kinds.len() < SAMPLE { Continue(()) } else { Break(()) }
    })?;
    let count = |kind: &Kind| kinds.iter().filter(|other| *other == kind).count();
    Ok([Kind::Text, Kind::Number, Kind::Date].into_iter().max_by_key(count).unwrap_or(Kind::Text))
}

/// The mark of the first number that can be read in only one way.
pub(super) fn decimal(table: &Table, parser: &Parser) -> Result<Option<Decimal>> {
    cells(table, usize::MAX, |column, text| {
        let is_number = matches!(parser.roles.get(column), Some(Role::Number(_)))
            || column == table.time && parser.labels == Some(Kind::Number);
        is_number.then(|| Decimal::proved_by(text)).flatten().map_or(Continue(()), Break)
    })
}

/// The order of the first date that can be read in only one way. Failing that, either order if
/// both sort the rows alike and the dates need not be `exact`.
pub(super) fn date_order(table: &Table, exact: bool) -> Result<Option<DateOrder>> {
    let ([mut day_first, mut month_first], mut readings) = (Dates::both_orders(), BTreeSet::new());
    let proved = cells(table, table.time, |column, label| {
        if column == table.time {
            match (day_first.read(label), month_first.read(label)) {
                (Some(_), None) => return Break(DateOrder::Dmy),
                (None, Some(_)) => return Break(DateOrder::Mdy),
                (one, other) => readings.extend(one.zip(other)),
            }
        }
        Continue(())
    })?;
    let agree = readings.iter().is_sorted_by_key(|(_, month_first)| month_first);
    Ok(proved.or((agree && !exact).then_some(DateOrder::Dmy)))
}

/// Shows `visit` each row's cells up to `last_column`. A fault ends the survey, and is left for
/// parsing to report.
fn cells<T>(
    table: &Table,
    last_column: usize,
    mut visit: impl FnMut(usize, &str) -> ControlFlow<T>,
) -> Result<Option<T>> {
    let (mut chunks, mut buffer) = (table.chunks()?, Vec::new());
    while let Ok(Some(chunk)) = chunks.next(&mut buffer) {
        let (mut cursor, mut column) = (Cursor::new(chunk, table.header.separator), 0);
        while !cursor.rest.is_empty() {
            let Ok(cell) = cursor.cell() else { return Ok(None) };
            if let Break(found) = visit(column, cell.text().unwrap_or_default()) {
                return Ok(Some(found));
            }
            if column == last_column && !cell.ends_row {
                cursor.skip_row();
            }
            column = if cell.ends_row || column == last_column { 0 } else { column + 1 };
        }
    }
    Ok(None)
}
