//! Turns a chunk of text into a block of rows.

use super::cells::Cursor;
use super::fault::{Fault, Problem, quoted};
use super::number::Numbers;
use super::plain::leading_number;
use super::time::{DateOrder, Dates, Kind};
use super::{Block, Layout, Table, Time};

const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// What becomes of a column's cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// With its position among a row's numbers.
    Number(u32),
    /// With its position among a row's texts, of which the label is the first.
    Text(u32),
    Skipped,
    /// It has no name, so anything in it would be lost.
    Empty,
}

pub(super) struct Parser {
    pub(super) roles: Vec<Role>,
    pub(super) numbers: Numbers,
    pub(super) dates: Option<DateOrder>,
    /// `None` if the labels are taken as they come.
    pub(super) labels: Option<Kind>,
    separator: u8,
    time_column: usize,
    shape: (usize, usize),
}

impl Parser {
    pub(super) fn new(table: &Table, layout: &Layout, labels: Option<Kind>) -> Self {
        let unused = |(column, name): (usize, &String)| {
            if name.is_empty() && column > 0 { Role::Empty } else { Role::Skipped }
        };
        let mut roles: Vec<Role> = table.columns().iter().enumerate().map(unused).collect();
        (0..).zip(&layout.numbers).for_each(|(slot, &column)| roles[column] = Role::Number(slot));
        (1..).zip(&layout.texts).for_each(|(slot, &column)| roles[column] = Role::Text(slot));
        roles[table.time] = Role::Text(0);
        let (options, separator) = (&table.options, table.header.separator);
        Self {
            roles,
            numbers: Numbers::new(options.decimal, separator, &options.missing),
            dates: options.dates,
            labels,
            separator,
            time_column: table.time,
            shape: (layout.numbers.len(), layout.texts.len() + 1),
        }
    }

    /// Fills `block` and returns the lines that the chunk takes. A fault's line is counted from 0.
    pub(super) fn parse(&self, chunk: &[u8], block: &mut Block) -> Result<u64, Fault> {
        let (mut cursor, mut dates) = (Cursor::new(chunk, self.separator), Dates::new(self.dates));
        block.reset(self.shape);
        while !cursor.rest.is_empty() {
            if cursor.skip_blank_row() {
                continue;
            }
            let line = cursor.lines;
            self.row(&mut cursor, block).map_err(|(column, problem)| problem.at(line, column))?;
            let time = self.time(block, &mut dates);
            block.times.push(time.map_err(|problem| problem.at(line, Some(self.time_column)))?);
            block.lines.push(line);
        }
        self.numbers.blank_sentinels(&mut block.numbers);
        Ok(cursor.lines)
    }

    fn row(&self, cursor: &mut Cursor, block: &mut Block) -> Result<(), (Option<usize>, Problem)> {
        let first_number = block.numbers.len();
        block.numbers.resize(first_number + self.shape.0, f64::NAN);
        block.spans.resize(block.spans.len() + self.shape.1, (0, 0));
        let (mut column, mut ended) = (0, false);
        while !ended {
            let role = self.roles.get(column).copied().unwrap_or(Role::Empty);
            ended = self.cell(cursor, role, block).map_err(|problem| (Some(column), problem))?;
            column += 1;
            if !ended && let Some(roles) = self.roles.get(column..) {
                let count;
                (count, ended) = self.bare_cells(cursor, roles, &mut block.numbers[first_number..]);
                column += count;
            }
        }
        if column < self.roles.len() {
            return Err((None, Problem::ShortRow { found: column, expected: self.roles.len() }));
        }
        Ok(())
    }

    /// Reads on while the cells are empty or bare numbers. Returns how many, and whether the row
    /// has ended.
    #[inline(never)]
    fn bare_cells(
        &self,
        cursor: &mut Cursor,
        roles: &[Role],
        numbers: &mut [f64],
    ) -> (usize, bool) {
        // A copy can stay in registers.
        let mut ahead = cursor.clone();
        let mark = self.numbers.bare_mark(self.separator);
        let (mut count, mut ended, mut last_length) = (0, false, 0);
        while !ended && let Some(&Role::Number(slot)) = roles.get(count) {
            if let Some(ends_row) = ahead.leave_cell(0) {
                ended = ends_row;
            } else if let Some((number, length)) = leading_number(ahead.rest, mark, last_length)
                && let Some(ends_row) = ahead.leave_cell(length)
            {
                (numbers[slot as usize], ended, last_length) = (number, ends_row, length);
            } else {
                break;
            }
            count += 1;
        }
        *cursor = ahead;
        (count, ended)
    }

    /// Reads a cell of any form into the row being added, and says whether it ends the row.
    fn cell(&self, cursor: &mut Cursor, role: Role, block: &mut Block) -> Result<bool, Problem> {
        let (cell, row) = (cursor.cell()?, block.len());
        match role {
            Role::Number(slot) => {
                block.numbers[row * self.shape.0 + slot as usize] =
                    self.numbers.cell(cell.text()?)?;
            }
            Role::Text(slot) => {
                block.spans[row * self.shape.1 + slot as usize] = block.store(cell.text()?);
            }
            Role::Empty if !cell.text()?.is_empty() => {
                return Err(Problem::Unnamed(quoted(cell.text()?)));
            }
            Role::Empty | Role::Skipped => {}
        }
        Ok(cell.ends_row)
    }

    /// The time of the row that has just been added.
    fn time(&self, block: &Block, dates: &mut Dates) -> Result<Time, Problem> {
        let Some(kind) = self.labels else { return Ok(Time::Text) };
        let label = block.row(block.len()).label();
        let odd = |kind| Problem::OddLabel { label: quoted(label), kind };
        match kind {
            _ if label.is_empty() => Err(Problem::NoLabel),
            Kind::Text if SUMMARIES.iter().any(|word| label.eq_ignore_ascii_case(word)) => {
                Err(Problem::Summary(quoted(label)))
            }
            Kind::Text => Ok(Time::Text),
            Kind::Number => match label
                .parse::<i64>()
                .map(|whole| whole as f64)
                .or_else(|_| self.numbers.number(label))
            {
                Ok(number) if number.is_finite() => Ok(Time::Number(number)),
                Err(open @ Problem::OpenDecimal(_)) => Err(open),
                _ => Err(odd("number")),
            },
            Kind::Date => match block.len().checked_sub(1).map(|last| block.row(last)) {
                Some(last) if last.label() == label => Ok(last.time()),
                _ => dates.read(label).map(Time::Date).ok_or_else(|| {
                    let is_open = self.dates.is_none()
                        && Dates::both_orders().iter_mut().any(|dates| dates.read(label).is_some());
                    if is_open { Problem::OpenDate(quoted(label)) } else { odd("date") }
                }),
            },
        }
    }
}
