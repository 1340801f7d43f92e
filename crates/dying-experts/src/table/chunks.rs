//! Cuts the text below the header into chunks of whole rows, which can be parsed apart.

use std::io::{self, Read};

use memchr::{memchr, memrchr2};

use super::MOST_ROW_BYTES;
use super::cells::row_length;
use super::fault::Problem;
use super::header::Header;
use super::source::Source;

/// A chunk and its numbers stay in one core's cache from reading to learning. The unit tests use
/// small ones, so that every kind of row meets a cut.
const CHUNK_BYTES: usize = if cfg!(test) { 48 } else { 256 << 10 };

pub(super) struct Chunks<'a> {
    /// `None` once the text has ended or failed.
    text: Option<Box<dyn Read + Send + 'a>>,
    separator: u8,
    /// What followed the last whole row of the last chunk.
    carried: Vec<u8>,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(source: &'a Source, header: &Header) -> io::Result<Self> {
        let mut text = source.text()?;
        io::copy(&mut text.by_ref().take(header.bytes), &mut io::sink())?;
        Ok(Self { text: Some(text), separator: header.separator, carried: Vec::new() })
    }

    /// The next chunk, read into `buffer`.
    pub(super) fn next<'b>(
        &mut self,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Option<&'b [u8]>, Problem> {
        let Some(mut text) = self.text.take() else { return Ok(None) };
        let mut filled = self.carried.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        loop {
            // Growing by a fraction keeps a long row's repeated scans linear in all.
            let wanted = (filled + CHUNK_BYTES.max(filled / 2)).min(MOST_ROW_BYTES + 2);
            buffer.resize(buffer.len().max(wanted), 0);
            while filled < wanted {
                match text.read(&mut buffer[filled..wanted])? {
                    0 => return Ok(Some(&buffer[..filled])),
                    count => filled += count,
                }
            }
            if let Some(end) = whole_rows(&buffer[..filled], self.separator) {
                self.carried.clear();
                self.carried.extend(&buffer[end..filled]);
                self.text = Some(text);
                return Ok(Some(&buffer[..end]));
            }
            if filled > MOST_ROW_BYTES {
                return Err(Problem::LongRow);
            }
        }
    }
}

/// Where the last whole row ends.
fn whole_rows(text: &[u8], separator: u8) -> Option<usize> {
    // A final CR may be the first half of a CRLF.
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    if memchr(b'"', text).is_none() {
        return memrchr2(b'\n', b'\r', text).map(|last| last + 1);
    }
    let next_end = |&end: &usize| Some(end + row_length(&text[end..], separator)?);
    std::iter::successors(next_end(&0), next_end).last()
}
