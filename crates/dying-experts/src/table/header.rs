//! Finds the separator and the header, below any title, from the first rows of a file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::sync::OnceLock;

use compact_str::CompactString;
use de_core::nearest_name;
use memchr::{memchr, memchr2_iter, memrchr2};

use super::cells::Cursor;
use super::fault::{Fault, Problem, quoted};
use super::source::Source;
use super::{MOST_COLUMNS, MOST_ROW_BYTES, number};
use crate::error::{Error, Result};
use crate::output;

/// Of separators that fit equally well, the last is taken.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;
/// The filled cells of a row that are looked at to tell words from numbers.
const SAMPLE_CELLS: usize = 100;

pub(super) struct Header {
    pub(super) separator: u8,
    pub(super) names: Vec<CompactString>,
    /// The columns in the order of their names.
    pub(super) by_name: Vec<usize>,
    /// Each column with a hash of its name in lower case, sorted, once a name has been missed.
    index: OnceLock<Vec<(u64, usize)>>,
    /// The length of the text down to the end of the header.
    pub(super) bytes: u64,
    pub(super) lines: u64,
}

impl Header {
    pub(super) fn find(source: &Source) -> Result<Self> {
        let name = source.name();
        let explain = |fault: Fault| match fault.problem {
            Problem::Unreadable(error) => Error::reading(name)(error),
            problem => {
                Error::input(format_args!("{}, line {}: {problem}", name.display(), fault.line))
            }
        };
        let sample = sample(source).map_err(|problem| explain(problem.at(1, None)))?;
        if sample.trim_ascii().is_empty() {
            return Err(Error::input(format_args!("{}: the file is empty", name.display())));
        }
        let (rows, fault) = SEPARATORS
            .into_iter()
            .filter(|&separator| separator == b',' || memchr(separator, &sample).is_some())
            .map(|separator| shapes(&sample, separator))
            .max_by_key(|(rows, fault)| {
                // Under a wrong separator, a wide row is one long cell.
                let is_telling =
                    fault.as_ref().is_some_and(|f| !matches!(f.problem, Problem::LongCell));
                (
                    rows.iter().any(|row| row.extent > 1),
                    rows.iter().map(Shape::fit).sum::<i64>(),
                    is_telling,
                )
            })
            .expect("there are separators");
        let Some(position) = header_position(&rows) else {
            return Err(explain(fault.unwrap_or(Problem::NoTable.at(1, None))));
        };
        let start = &rows[position].start;
        let line = start.lines + 1;
        let header = Self::parse(start.clone(), sample.len())
            .map_err(|problem| explain(problem.at(line, None)))?;
        if position > 0 {
            output::notice(format_args!(
                "note: {}: the header is taken from line {line}",
                name.display()
            ));
        }
        Ok(header)
    }

    fn parse(mut cursor: Cursor, sample_bytes: usize) -> Result<Self, Problem> {
        let mut names = Vec::new();
        loop {
            let cell = cursor.cell()?;
            names.push(CompactString::new(cell.text()?));
            if cell.ends_row {
                break;
            }
        }
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if names[0].contains(|c: char| c.is_ascii_digit())
            && names[1..].iter().all(|name| number::is_value(name))
        {
            return Err(Problem::NoHeader);
        }
        let mut by_name = Vec::from_iter(0..names.len());
        // The stable sort is quick on a few ascending runs, which is what numbered names make.
        by_name.sort_by_key(|&column| &names[column]);
        let mut neighbours = by_name.windows(2).map(|pair| (&names[pair[0]], &names[pair[1]]));
        if let Some((name, _)) = neighbours.find(|(name, next)| name == next && !name.is_empty()) {
            return Err(Problem::RepeatedName(quoted(name)));
        }
        let bytes = (sample_bytes - cursor.rest.len()) as u64;
        Ok(Self {
            separator: cursor.separator,
            names,
            by_name,
            index: OnceLock::new(),
            bytes,
            lines: cursor.lines,
        })
    }

    /// The column of exactly this name, or the only one that has it in another letter case.
    pub(super) fn named(&self, name: &str) -> Option<usize> {
        let name = Some(name.trim()).filter(|name| !name.is_empty())?;
        let exact = self.by_name.binary_search_by_key(&name, |&column| &self.names[column]);
        exact.map(|rank| self.by_name[rank]).ok().or_else(|| self.only_alike(&name.to_lowercase()))
    }

    fn only_alike(&self, lower: &str) -> Option<usize> {
        let hash = |lower: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one(lower);
        let index = self.index.get_or_init(|| {
            let hashes = self.names.iter().map(|name| hash(&name.to_lowercase()));
            let mut index = Vec::from_iter(hashes.zip(0..));
            index.sort_unstable();
            index
        });
        let key = hash(lower);
        let hits = index[index.partition_point(|hit| hit.0 < key)..].iter();
        let columns = hits.map_while(|&(hash, column)| (hash == key).then_some(column));
        let mut alike = columns.filter(|&column| self.names[column].to_lowercase() == lower);
        alike.next().filter(|_| alike.next().is_none())
    }

    /// As `named`, or else a message that offers the nearest name.
    pub(super) fn column(&self, name: &str) -> Result<usize, String> {
        self.named(name).ok_or_else(|| {
            let (nearest, _) = nearest_name(name, self.names.iter().map(CompactString::as_str))
                .unwrap_or_default();
            format!("there is no column {}; the nearest is {}", quoted(name), quoted(nearest))
        })
    }
}

/// The first whole lines: many if they are short, and a few however long.
fn sample(source: &Source) -> Result<Vec<u8>, Problem> {
    const STEP: u64 = 64 << 10;
    let (mut text, mut sample, mut line_ends, mut last_end) = (source.text()?, Vec::new(), 0, 0);
    loop {
        let start = sample.len();
        let ended = text.by_ref().take(STEP).read_to_end(&mut sample)? < STEP as usize;
        if sample[start..].contains(&0) {
            return Err(Problem::NotText);
        }
        if ended {
            return Ok(sample);
        }
        // A final CR may be the first half of a CRLF.
        let new = sample[start..].strip_suffix(b"\r").unwrap_or(&sample[start..]);
        line_ends += memchr2_iter(b'\n', b'\r', new).count();
        last_end = memrchr2(b'\n', b'\r', new).map_or(last_end, |last| start + last + 1);
        let is_enough = (line_ends >= 16 && last_end > sample.len() / 2) || last_end > 8 << 20;
        if is_enough || sample.len() - last_end > MOST_ROW_BYTES {
            sample.truncate(last_end);
            return if last_end == 0 { Err(Problem::LongRow) } else { Ok(sample) };
        }
    }
}

/// What a row looks like under one separator.
struct Shape<'a> {
    start: Cursor<'a>,
    /// The cells up to the last that is filled.
    extent: usize,
    /// Among the cells after the first: those that are filled, and those that hold values.
    filled: usize,
    values: usize,
    /// Words that hold another separator.
    unsplit: usize,
    follows_blank: bool,
}

impl<'a> Shape<'a> {
    fn read(cursor: &mut Cursor<'a>, follows_blank: bool) -> Result<Self, Problem> {
        let (start, separator) = (cursor.clone(), cursor.separator);
        let is_other_separator = |byte: &u8| *byte != separator && SEPARATORS.contains(byte);
        let mut shape = Self { start, extent: 0, filled: 0, values: 0, unsplit: 0, follows_blank };
        for column in 0..MOST_COLUMNS {
            let cell = cursor.cell()?;
            if !cell.bytes.is_empty() {
                shape.extent = column + 1;
                shape.filled += usize::from(column > 0);
                if shape.filled <= SAMPLE_CELLS {
                    let is_value = cell.text().is_ok_and(number::is_value);
                    shape.values += usize::from(is_value && column > 0);
                    shape.unsplit +=
                        usize::from(!is_value && cell.bytes.iter().any(is_other_separator));
                }
            }
            if cell.ends_row {
                return Ok(shape);
            }
        }
        Err(Problem::ManyColumns)
    }

    /// Whether it holds no value, and does not start as a number or a date would.
    fn is_words(&self) -> bool {
        self.values == 0 && !self.start.rest.first().is_some_and(u8::is_ascii_digit)
    }

    /// The right separator is the one that gives a table of numbers.
    fn fit(&self) -> i64 {
        2 * self.values as i64 + i64::from(self.extent > 1) - 2 * self.unsplit as i64
    }
}

/// The rows that are not blank, down to the first that cannot be split.
fn shapes(sample: &[u8], separator: u8) -> (Vec<Shape<'_>>, Option<Fault>) {
    let (mut cursor, mut rows, mut follows_blank) =
        (Cursor::new(sample, separator), Vec::new(), false);
    while !cursor.rest.is_empty() && rows.len() < SAMPLE_ROWS {
        if cursor.skip_blank_row() {
            follows_blank = true;
            continue;
        }
        let line = cursor.lines + 1;
        match Shape::read(&mut cursor, std::mem::take(&mut follows_blank)) {
            Ok(shape) => rows.push(shape),
            Err(problem) => return (rows, Some(problem.at(line, None))),
        }
    }
    (rows, None)
}

/// Titles and export details are narrower than the table, or set off from it by a blank row.
fn header_position(rows: &[Shape]) -> Option<usize> {
    let mut extents: Vec<usize> = rows.iter().map(|row| row.extent).filter(|&e| e > 1).collect();
    extents.sort_unstable();
    let usual = *extents.get(extents.len() / 2)?;
    let first_wide = rows.iter().position(|row| row.extent >= usual)?;
    let could_name = |row: &Shape| row.values == 0 && row.extent > 1;
    if !could_name(&rows[first_wide]) {
        // Words just above numbers are their header, even if too short: that is reported later.
        let has_header =
            first_wide > 0 && could_name(&rows[first_wide - 1]) && !rows[first_wide].follows_blank;
        return Some(first_wide - usize::from(has_header));
    }
    let words = (first_wide + 1..rows.len()).take_while(|&position| rows[position].is_words());
    Some(words.fold(first_wide, |best, next| {
        let wins = rows[next].filled + usize::from(rows[next].follows_blank) > rows[best].filled;
        if wins { next } else { best }
    }))
}
