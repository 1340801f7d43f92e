//! Delivers a table's rows in time order: streamed if they ascend, and otherwise sorted.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use super::fault::{Problem, quoted};
use super::parse::Parser;
use super::time::Kind;
use super::{Block, Layout, Row, Table, Time, pipeline, survey};
use crate::error::Result;

/// The cells in a block of sorted rows.
const SORTED_CELLS: usize = 1 << 14;

pub(super) fn read<S: Send>(
    table: &Table,
    layout: &Layout,
    mut start: impl FnMut() -> Result<S>,
    mut feed: impl FnMut(&mut S, &Block) -> Result<()> + Send,
) -> Result<S> {
    let labels = (!table.options.keep_order).then(|| survey::label_kind(table)).transpose()?;
    if labels == Some(Kind::Text) {
        table.notice(format_args!(
            "{} holds neither dates nor numbers, so the first row is taken for the oldest; \
             --keep-order confirms that, and --time names another column",
            quoted(&table.columns()[table.time])
        ));
    }
    let mut parser = Parser::new(table, layout, labels);

    let begin = || Ok((Ok(start()?), None));
    let streamed = pass(table, layout, &mut parser, begin, |(outcome, latest), block| {
        let goes_back =
            |&time: &Time| latest.replace(time).is_some_and(|last| order(time, last).is_lt());
        if block.times.iter().any(goes_back) {
            return Break(());
        }
        // The caller's refusal stands only if the rest of the rows prove to be in order.
        if let Ok(state) = outcome
            && let Err(refusal) = feed(state, block)
        {
            *outcome = Err(refusal);
        }
        Continue(())
    })?;
    match streamed {
        Some((_, None)) => return Err(table.error("there are no rows below the header")),
        Some((outcome, Some(_))) => return outcome,
        None => {}
    }

    let blocks = pass(
        table,
        layout,
        &mut parser,
        || Ok(Vec::new()),
        |blocks, block| {
            blocks.push(std::mem::take(block));
            Continue(())
        },
    )?;
    let blocks = blocks.unwrap_or_default();
    let (mut state, mut sorted) = (start()?, Block::default());
    let shape = (layout.numbers.len(), layout.texts.len() + 1);
    for rows in sort(table, &blocks)?.chunks(SORTED_CELLS.div_ceil(shape.0 + shape.1)) {
        sorted.reset(shape);
        rows.iter().for_each(|&row| sorted.push(row));
        feed(&mut state, &sorted)?;
    }
    Ok(state)
}

fn order(one: Time, other: Time) -> Ordering {
    one.compare(other).unwrap_or(Ordering::Equal)
}

fn sort<'a>(table: &Table, blocks: &'a [Block]) -> Result<Vec<Row<'a>>> {
    let mut rows: Vec<Row> = blocks.iter().flat_map(Block::rows).collect();
    let name = quoted(&table.columns()[table.time]);
    if rows.is_sorted_by(|above, below| order(above.time(), below.time()).is_ge()) {
        table.notice(format_args!(
            "{name} descends, so the rows are read from the last to the first"
        ));
        rows.reverse();
        return Ok(rows);
    }
    let is_fraction =
        |row: &&Row| matches!(row.time(), Time::Number(number) if number.fract() != 0.0);
    if let Some(row) = rows.iter().find(is_fraction).filter(|_| table.options.time.is_none()) {
        let problem = format_args!(
            "{} and the numbers around it look like an expert's, not like times; \
             add a first column of labels, or confirm this one with --time",
            quoted(row.label())
        );
        return Err(table.error_at(row.line(), Some(table.time), problem));
    }
    table.notice(format_args!(
        "the rows have been sorted by {name}; --keep-order takes them as they come"
    ));
    rows.sort_by(|one, other| order(one.time(), other.time()));
    Ok(rows)
}

/// One pass through the file, begun again if a cell raises a question that the rest of the file
/// settles. `None` if `visit` broke it off.
fn pass<S: Send>(
    table: &Table,
    layout: &Layout,
    parser: &mut Parser,
    mut begin: impl FnMut() -> Result<S>,
    mut visit: impl FnMut(&mut S, &mut Block) -> ControlFlow<()> + Send,
) -> Result<Option<S>> {
    loop {
        let (mut state, first_line) = (begin()?, table.header.lines + 1);
        let visitor = |block: &mut Block| visit(&mut state, block);
        let fault = match pipeline::visit_blocks(table.chunks()?, first_line, parser, visitor) {
            Ok(flow) => return Ok(flow.is_continue().then_some(state)),
            Err(fault) => fault,
        };
        let is_settled = match fault.problem {
            Problem::OpenDecimal(_) => {
                parser.numbers.decimal = survey::decimal(table, parser)?;
                parser.numbers.decimal.is_some()
            }
            Problem::OpenDate(_) => {
                parser.dates = survey::date_order(table, layout.lasting_times)?;
                parser.dates.is_some()
            }
            _ => false,
        };
        if !is_settled {
            return Err(table.explain(fault));
        }
    }
}
