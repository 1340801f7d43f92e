//! What can be wrong with a table, and the remedy.

use std::io;

use super::{MOST_CELL_BYTES, MOST_COLUMNS, MOST_ROW_BYTES};
use crate::output::printable;

/// A problem and its place.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) line: u64,
    pub(super) column: Option<usize>,
    pub(super) problem: Problem,
}

/// Each `String` is a cell, already [`quoted`].
#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("this is not UTF-8 text; save the table as \"CSV UTF-8\"")]
    NotText,
    #[error("a row is longer than the limit of {} MiB, or a quote is never closed", MOST_ROW_BYTES >> 20)]
    LongRow,
    #[error("a cell is longer than the limit of {} KiB", MOST_CELL_BYTES >> 10)]
    LongCell,
    #[error("there are more columns than the limit of {MOST_COLUMNS}")]
    ManyColumns,
    #[error("a quote is never closed")]
    OpenQuote,
    #[error("text follows a closing quote; inside quotes, write each quote twice")]
    AfterQuote,
    #[error("found no header of two or more columns, separated by commas, semicolons or tabs")]
    NoTable,
    #[error("this looks like data, not a header; add a first row that names the columns")]
    NoHeader,
    #[error("two columns are named {0}; rename one")]
    RepeatedName(String),
    #[error(
        "the row has {found} of the header's {expected} cells; \
         if the file was not cut short, give each missing value an empty cell"
    )]
    ShortRow { found: usize, expected: usize },
    #[error(
        "{0} is in a column that has no name; name the column, or quote a cell that holds the separator"
    )]
    Unnamed(String),
    #[error(
        "{0} is not a number; correct it, declare it a missing value with --missing, \
         or leave the column out with --ignore"
    )]
    NotANumber(String),
    #[error(
        "{0} is a date, not a number; if this column is the time, name it with --time, \
         and otherwise correct the cell or leave the column out with --ignore"
    )]
    Date(String),
    #[error(
        "{0} has another decimal mark than the numbers before it, or than --decimal; use one mark throughout"
    )]
    OtherDecimal(String),
    #[error(
        "{0} may have a decimal mark or a thousands separator; give --decimal point or --decimal comma"
    )]
    OpenDecimal(String),
    #[error("{0} may have the day or the month first; give --dates dmy or --dates mdy")]
    OpenDate(String),
    #[error(
        "the row has no time label; fill it in, or take the rows as they come with --keep-order"
    )]
    NoLabel,
    #[error(
        "{label} is not a {kind} like the other labels; correct or remove the row, \
         or take the rows as they come with --keep-order"
    )]
    OddLabel { label: String, kind: &'static str },
    #[error("{0} looks like a summary of the other rows; remove it, or keep it with --keep-order")]
    Summary(String),
}

impl Problem {
    pub(super) fn at(self, line: u64, column: Option<usize>) -> Fault {
        Fault { line, column, problem: self }
    }
}

/// A user's text as a message shows it: in quotes, on one line, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}
