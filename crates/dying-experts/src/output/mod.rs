//! Everything that leaves the program: reports, notices, files and tables.

mod csv_file;
mod file;
mod layout;
mod paths;
mod terminal;
mod words;

pub(crate) use csv_file::{CsvFile, inert};
pub(crate) use file::{OutputFile, create_dir, write_file};
pub(crate) use layout::{foremost, list, table};
pub(crate) use paths::check_distinct;
pub(crate) use terminal::{notice, print, print_json, printable};
pub(crate) use words::{count, number};
