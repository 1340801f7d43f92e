//! A file or a pipe that can be read from the start more than once.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

pub(super) struct Source {
    name: PathBuf,
    /// The input, or a nameless temporary file with what the pipe has given so far.
    file: File,
    pipe: Option<Mutex<Box<dyn Read + Send>>>,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::piped(Path::new("standard input"), Box::new(io::stdin()));
        }
        let file = File::open(path).map_err(Error::reading(path))?;
        if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            Ok(Self { name: path.to_owned(), file, pipe: None })
        } else {
            Self::piped(path, Box::new(file))
        }
    }

    fn piped(name: &Path, pipe: Box<dyn Read + Send>) -> Result<Self> {
        let file = tempfile::tempfile().map_err(Error::writing(&std::env::temp_dir()))?;
        Ok(Self { name: name.to_owned(), file, pipe: Some(Mutex::new(pipe)) })
    }

    pub(super) fn name(&self) -> &Path {
        &self.name
    }

    /// The text from its start, without a byte-order mark. Any earlier reader is then spent.
    pub(super) fn text(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        (&self.file).rewind()?;
        Ok(Box::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self),
        ))
    }
}

impl Read for &Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match ((&self.file).read(buffer)?, &self.pipe) {
            (0, Some(pipe)) => {
                let count = pipe.lock().expect("no reader panics").read(buffer)?;
                (&self.file).write_all(&buffer[..count]).map_err(|error| {
                    io::Error::other(format!("no room for a copy in the temporary folder: {error}"))
                })?;
                Ok(count)
            }
            (count, _) => Ok(count),
        }
    }
}
