//! Turns a chunk of text into a block of rows.

use std::iter::repeat_n;
use std::ops::Range;

use compact_str::CompactString;
use fearless_simd::{Level, Simd, dispatch};

use super::block::store;
use super::cells::Cursor;
use super::ends::Ends;
use super::fault::{Fault, Problem, quoted};
use super::number::{Numbers, is_missing};
use super::plain::trailing_number;
use super::time::{DateOrder, Dates, Kind, is_date};
use super::{Block, Layout, MOST_CELL_BYTES, Table, Time};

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

#[derive(Clone, Copy)]
struct Chunk<'a> {
    bytes: &'a [u8],
    /// The same, or nothing if some of it is not UTF-8.
    text: &'a str,
}

impl<'a> Chunk<'a> {
    /// The inside of a cell that has a quote at each end and no other. Any other cell stays whole.
    #[inline(always)]
    fn unquoted(self, cell: Range<usize>) -> Range<usize> {
        match &self.bytes[cell.clone()] {
            [b'"', inside @ .., b'"'] if !inside.contains(&b'"') => cell.start + 1..cell.end - 1,
            _ => cell,
        }
    }

    /// A cell's text, if it plainly has no quotes or padding to take off.
    #[inline(always)]
    fn bare_text(self, cell: Range<usize>) -> Option<&'a str> {
        let text = self.text.get(cell).filter(|text| text.len() <= MOST_CELL_BYTES)?;
        let (first, last) = (*text.as_bytes().first()?, text.as_bytes().last()?);
        (first != b'"' && first.is_ascii_graphic() && last.is_ascii_graphic()).then_some(text)
    }
}

impl Parser {
    pub(super) fn new(table: &Table, layout: &Layout, labels: Option<Kind>) -> Self {
        let unused = |(column, name): (usize, &CompactString)| {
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
        dispatch!(Level::new(), simd => self.rows(simd, chunk, block))
    }

    #[inline(always)]
    fn rows(&self, simd: impl Simd, bytes: &[u8], block: &mut Block) -> Result<u64, Fault> {
        let chunk = Chunk { bytes, text: str::from_utf8(bytes).unwrap_or_default() };
        let (mut cursor, mut dates) = (Cursor::new(bytes, self.separator), Dates::new(self.dates));
        block.reset(self.shape);
        while !cursor.rest.is_empty() {
            if cursor.skip_blank_row() {
                continue;
            }
            let line = cursor.lines;
            self.row(simd, chunk, &mut cursor, block)
                .map_err(|(column, problem)| problem.at(line, column))?;
            let time = self.time(block, &mut dates);
            block.times.push(time.map_err(|problem| problem.at(line, Some(self.time_column)))?);
            block.lines.push(line);
        }
        self.numbers.blank_sentinels(&mut block.numbers);
        Ok(cursor.lines)
    }

    #[inline(always)]
    fn row<'a>(
        &self,
        simd: impl Simd,
        chunk: Chunk<'a>,
        cursor: &mut Cursor<'a>,
        block: &mut Block,
    ) -> Result<(), (Option<usize>, Problem)> {
        block.numbers.extend(repeat_n(f64::NAN, self.shape.0));
        block.spans.extend(repeat_n((0, 0), self.shape.1));
        let mut column = 0;
        while !self.bare_cells(simd, chunk, cursor, &mut column, block) {
            let role = self.roles.get(column).copied().unwrap_or(Role::Empty);
            let ended =
                self.cell(cursor, role, block).map_err(|problem| (Some(column), problem))?;
            column += 1;
            if ended {
                break;
            }
        }
        if column < self.roles.len() {
            return Err((None, Problem::ShortRow { found: column, expected: self.roles.len() }));
        }
        Ok(())
    }

    /// Reads on while the cells are missing, bare numbers or bare text, perhaps in quotes, and says
    /// whether the row has ended.
    #[inline(always)]
    fn bare_cells<'a>(
        &self,
        simd: impl Simd,
        chunk: Chunk<'a>,
        cursor: &mut Cursor<'a>,
        column: &mut usize,
        block: &mut Block,
    ) -> bool {
        let (separator, mark) = (self.separator, self.numbers.bare_mark(self.separator));
        let (bytes, row) = (chunk.bytes, block.len());
        let Block { numbers, spans, text: texts, .. } = block;
        let (numbers, spans) =
            (&mut numbers[row * self.shape.0..], &mut spans[row * self.shape.1..]);
        let mut start = bytes.len() - cursor.rest.len();
        let mut ends = Ends::new(simd, bytes, start, separator);
        while let Some(&role) = self.roles.get(*column)
            && let Some(end) = ends.next()
        {
            let cell = chunk.unquoted(start..end);
            if cell.is_empty() {
                // The row began with every cell empty.
            } else if let Role::Number(slot) = role {
                match trailing_number(&bytes[..cell.end], cell.len(), mark) {
                    Some(number) => numbers[slot as usize] = number,
                    None if is_missing(&bytes[cell]) => {}
                    None => break,
                }
            } else {
                match (role, chunk.bare_text(cell)) {
                    (Role::Text(slot), Some(text)) => spans[slot as usize] = store(texts, text),
                    (Role::Skipped, Some(_)) => {}
                    _ => break,
                }
            }
            *column += 1;
            if bytes[end] != separator {
                cursor.rest = &bytes[end..];
                return cursor.leave_cell() == Some(true);
            }
            start = end + 1;
        }
        cursor.rest = &bytes[start..];
        false
    }

    /// Reads a cell of any form into the row being added, and says whether it ends the row.
    #[inline(never)]
    fn cell(&self, cursor: &mut Cursor, role: Role, block: &mut Block) -> Result<bool, Problem> {
        let (cell, row) = (cursor.cell()?, block.len());
        match role {
            Role::Number(slot) => {
                let text = cell.text()?;
                block.numbers[row * self.shape.0 + slot as usize] = match self.numbers.cell(text) {
                    Err(Problem::NotANumber(cell)) if is_date(text) => Err(Problem::Date(cell)),
                    number => number,
                }?;
            }
            Role::Text(slot) => {
                block.spans[row * self.shape.1 + slot as usize] =
                    store(&mut block.text, cell.text()?);
            }
            Role::Empty if !cell.text()?.is_empty() => {
                return Err(Problem::Unnamed(quoted(cell.text()?)));
            }
            Role::Empty | Role::Skipped => {}
        }
        Ok(cell.ends_row)
    }

    /// The time of the row that has just been added.
    #[inline(always)]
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
                    let is_open = self.dates.is_none() && is_date(label);
                    if is_open { Problem::OpenDate(quoted(label)) } else { odd("date") }
                }),
            },
        }
    }
}
