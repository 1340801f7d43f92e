//! The one reader of users' tables.
//!
//! [`Table::open`] finds the header. The caller says in a [`Layout`] what it wants of each column,
//! and [`Table::read`] hands it the rows in time order, a [`Block`] at a time:
//!
//! ```text
//! source -> chunks of whole rows -> parse (in parallel) -> order -> the caller
//! ```

mod block;
mod cells;
mod chunks;
mod ends;
mod fault;
mod header;
mod number;
mod options;
mod order;
mod parse;
mod pipeline;
mod plain;
mod source;
mod survey;
#[cfg(test)]
mod tests;
mod time;

use std::fmt::Display;
use std::path::Path;
use std::sync::Once;

use compact_str::CompactString;

pub(crate) use block::{Block, Row};
pub(crate) use fault::quoted;
pub(crate) use number::Decimal;
pub(crate) use options::ReadOptions;
pub(crate) use time::Time;

use crate::error::{Error, Result};
use crate::output;
use chunks::Chunks;
use fault::Fault;
use header::Header;
use source::Source;

const MOST_COLUMNS: usize = 2_000_000;
const MOST_CELL_BYTES: usize = 128 << 10;
const MOST_ROW_BYTES: usize = 128 << 20;

/// A table whose header has been read.
pub(crate) struct Table {
    source: Source,
    header: Header,
    options: ReadOptions,
    time: usize,
    ignored: Vec<usize>,
    /// A table may be read twice, but the user is told once how it was ordered.
    told: Once,
}

/// The columns to read beside the time, each once, in the order in which a [`Row`] will hold them.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) texts: Vec<usize>,
    pub(crate) numbers: Vec<usize>,
    /// Whether a [`Time`] will be compared with those of other files. If not, dates such as
    /// 01/02/2024 may stay ambiguous, provided that both readings put the rows in one order.
    pub(crate) lasting_times: bool,
}

impl Table {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let source = Source::open(path)?;
        let header = Header::find(&source)?;
        let mut table = Self {
            source,
            header,
            options: options.clone(),
            time: 0,
            ignored: Vec::new(),
            told: Once::new(),
        };
        table.ignored = table.find_all(&options.ignore, "--ignore")?;
        table.time = match &options.time {
            Some(name) => table.find(name, "--time")?,
            None => table.default_time()?,
        };
        Ok(table)
    }

    /// The file's name, for messages.
    pub(crate) fn name(&self) -> impl Display {
        self.source.name().display()
    }

    /// The names in the header. A column may have an empty one.
    pub(crate) fn columns(&self) -> &[CompactString] {
        &self.header.names
    }

    /// All columns, in the order of their names.
    pub(crate) fn columns_by_name(&self) -> impl Iterator<Item = usize> {
        self.header.by_name.iter().copied()
    }

    /// The column of time labels.
    pub(crate) fn time_column(&self) -> usize {
        self.time
    }

    /// Whether each column is an expert's: named, and not the time, ignored or `taken`.
    pub(crate) fn free_columns(&self, taken: &[usize]) -> Vec<bool> {
        let mut free: Vec<bool> = self.columns().iter().map(|name| !name.is_empty()).collect();
        taken
            .iter()
            .chain(&self.ignored)
            .chain([&self.time])
            .for_each(|&column| free[column] = false);
        free
    }

    /// The column that the user named after `option`, in any letter case.
    pub(crate) fn find(&self, name: &str, option: &str) -> Result<usize> {
        self.header.column(name).map_err(|problem| self.error(format_args!("{option}: {problem}")))
    }

    /// The columns in lists such as `a,b`. A column's own name may hold a comma.
    pub(crate) fn find_all(&self, lists: &[String], option: &str) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for list in lists {
            if let Some(column) = self.header.named(list) {
                columns.push(column);
                continue;
            }
            for name in list.split(',') {
                columns.push(self.find(name, option)?);
            }
        }
        Ok(columns)
    }

    /// Feeds every row, in time order, to a state made by `start`, and returns that state.
    ///
    /// Rows stream for as long as they ascend. At the first that does not, the state is dropped,
    /// and a new one gets the sorted rows: so neither closure may do what cannot be undone.
    pub(crate) fn read<S: Send>(
        &self,
        layout: &Layout,
        start: impl FnMut() -> Result<S>,
        feed: impl FnMut(&mut S, &Block) -> Result<()> + Send,
    ) -> Result<S> {
        order::read(self, layout, start, feed)
    }

    /// The number of rows, at the cost of a quick pass through the file.
    pub(crate) fn count_rows(&self) -> Result<u64> {
        let (mut chunks, mut buffer, mut rows) = (self.chunks()?, Vec::new(), 0);
        // A row that is too long ends the count. Reading will report it, with its line.
        while let Ok(Some(chunk)) = chunks.next(&mut buffer) {
            rows += cells::count_rows(chunk, self.header.separator);
        }
        Ok(rows)
    }

    /// Bad input, in the file as a whole.
    pub(crate) fn error(&self, problem: impl Display) -> Error {
        Error::input(format_args!("{}: {problem}", self.name()))
    }

    /// Bad input at a [`Row::line`], and in a column if one is at fault.
    pub(crate) fn error_at(
        &self,
        line: u64,
        column: Option<usize>,
        problem: impl Display,
    ) -> Error {
        let column = match column.map(|column| (column, self.columns().get(column))) {
            Some((_, Some(name))) if !name.is_empty() => format!(", column {}", quoted(name)),
            Some((column, _)) => format!(", column {}", column + 1),
            None => String::new(),
        };
        Error::input(format_args!("{}, line {line}{column}: {problem}", self.name()))
    }

    fn explain(&self, fault: Fault) -> Error {
        match fault.problem {
            fault::Problem::Unreadable(source) => Error::reading(self.source.name())(source),
            problem @ fault::Problem::NotANumber(_) => {
                let uses = self.options.uses_of_text;
                self.error_at(fault.line, fault.column, format_args!("{problem}{uses}"))
            }
            problem => self.error_at(fault.line, fault.column, problem),
        }
    }

    fn notice(&self, message: impl Display) {
        self.told.call_once(|| output::notice(format_args!("note: {}: {message}", self.name())));
    }

    fn chunks(&self) -> Result<Chunks<'_>> {
        Chunks::new(&self.source, &self.header).map_err(Error::reading(self.source.name()))
    }

    /// The first column, unless the header suggests that this would make an expert of the time.
    fn default_time(&self) -> Result<usize> {
        let is_time = |name: &str| {
            ["round", "date", "time", "timestamp"]
                .iter()
                .any(|word| name.eq_ignore_ascii_case(word))
        };
        let names = self.columns();
        let mut used = (0..names.len()).filter(|column| !self.ignored.contains(column));
        let first = used.clone().next().unwrap_or(0);
        match used.find(|&column| is_time(&names[column])) {
            // R and pandas write their row numbers in a first column with no name.
            Some(column) if names[first].is_empty() => Ok(column),
            Some(column) if column != first => Err(self.error(format_args!(
                "the first column is {}, but {} looks like the time; say which with --time",
                quoted(&names[first]),
                quoted(&names[column])
            ))),
            _ => Ok(first),
        }
    }
}
