//! For a command with several outputs, of which none may appear unless there is room for all.

use super::CsvFile;
use crate::error::{Error, Result};

impl CsvFile {
    /// Writes what is buffered to the draft, so that a full disk shows before any commit.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(Error::writing(&self.path))
    }
}
