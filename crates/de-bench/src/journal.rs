//! The file of a shard's finished games, from which a run resumes and shards are merged.
//!
//! It is JSON lines: a header, then one game a line. Lines are only appended, so a kill can tear
//! the last line and nothing else.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::results::Layout;
use crate::{RunError, Score, Shard};

/// Short games are written in batches, at most this far apart.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// All that the digits of a shard depend on.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) shard: Shard,
    build: String,
    instruction_set: String,
    pub(crate) layout: Layout,
}

impl Header {
    pub(crate) fn new(layout: &Layout, shard: Shard) -> Self {
        Self {
            shard,
            build: build(),
            instruction_set: de_core::instruction_set(),
            layout: layout.clone(),
        }
    }

    /// What keeps two shards from being parts of one run.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            ("experiment", self.layout.experiment != other.layout.experiment),
            ("number of shards", self.shard.count() != other.shard.count()),
            ("instruction set", self.instruction_set != other.instruction_set),
            ("build", self.build != other.build || self.layout != other.layout),
        ];
        differences.into_iter().find_map(|(what, differs)| differs.then_some(what))
    }
}

/// The version and a hash of the running program, which covers a caller's own learners too.
fn build() -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(&std::env::current_exe().and_then(fs::read).unwrap_or_default());
    format!("{}+{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish())
}

/// What a journal holds.
pub(crate) struct Contents {
    pub(crate) header: Header,
    pub(crate) games: BTreeMap<u64, Vec<Score>>,
    /// The length of the whole lines.
    bytes: u64,
}

impl Contents {
    /// Reads the whole lines of a journal. It is empty until its header is whole.
    pub(crate) fn read(file: &File, path: &Path) -> Result<Option<Self>, RunError> {
        let (mut reader, mut text) = (BufReader::new(file), Vec::new());
        let mut contents: Option<Self> = None;
        for line in 1.. {
            text.clear();
            reader
                .read_until(b'\n', &mut text)
                .map_err(|source| RunError::Read { path: path.to_owned(), source })?;
            if !text.ends_with(b"\n") {
                break;
            }
            let damaged = || RunError::Damaged { path: path.to_owned(), line };
            match &mut contents {
                None => contents = Some(Self::from_header(&text).ok_or_else(damaged)?),
                Some(contents) => contents.add_game(&text).ok_or_else(damaged)?,
            }
        }
        Ok(contents)
    }

    fn from_header(line: &[u8]) -> Option<Self> {
        let header: Header = serde_json::from_slice(line).ok()?;
        let playable = header.layout.games() > 0 && !header.layout.experiment.learners.is_empty();
        playable.then(|| Self { header, games: BTreeMap::new(), bytes: line.len() as u64 })
    }

    fn add_game(&mut self, line: &[u8]) -> Option<()> {
        let (game, scores): (u64, Vec<Score>) = serde_json::from_slice(line).ok()?;
        self.bytes += line.len() as u64;
        let belongs = self.header.shard.holds(game) && self.header.layout.fits(game, &scores);
        (belongs && self.games.insert(game, scores).is_none()).then_some(())
    }
}

/// A journal open for appending, and locked against other runs.
pub(crate) struct Journal {
    path: PathBuf,
    writer: BufWriter<File>,
    flushed: Instant,
}

impl Journal {
    /// Starts a journal, or takes up the one at `path` and returns the games that it has.
    pub(crate) fn open(
        path: &Path,
        header: &Header,
    ) -> Result<(Self, BTreeMap<u64, Vec<Score>>), RunError> {
        let unwritable = |source| RunError::Write { path: path.to_owned(), source };
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(unwritable)?;
        // Some cluster file systems have no locks. A game written twice is then refused on reading.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(RunError::Busy { path: path.to_owned() });
        }
        let earlier = Contents::read(&file, path)?.filter(|earlier| !earlier.games.is_empty());
        if let Some(earlier) = &earlier
            && let Some(what) = header
                .difference(&earlier.header)
                .or((earlier.header.shard != header.shard).then_some("shard"))
        {
            return Err(RunError::Occupied { path: path.to_owned(), what });
        }
        file.set_len(earlier.as_ref().map_or(0, |earlier| earlier.bytes)).map_err(unwritable)?;
        let mut journal =
            Self { path: path.to_owned(), writer: BufWriter::new(file), flushed: Instant::now() };
        if earlier.is_none() {
            journal.append(header)?;
            journal.flush()?;
        }
        Ok((journal, earlier.map(|earlier| earlier.games).unwrap_or_default()))
    }

    pub(crate) fn append(&mut self, line: &impl Serialize) -> Result<(), RunError> {
        self.write(|journal| {
            serde_json::to_writer(&mut journal.writer, line)?;
            journal.writer.write_all(b"\n")?;
            if journal.flushed.elapsed() >= FLUSH_INTERVAL {
                journal.flushed = Instant::now();
                journal.writer.flush()?;
            }
            Ok(())
        })
    }

    pub(crate) fn flush(&mut self) -> Result<(), RunError> {
        self.write(|journal| journal.writer.flush())
    }

    pub(crate) fn remove(mut self) -> Result<(), RunError> {
        self.write(|journal| fs::remove_file(&journal.path))
    }

    fn write(&mut self, action: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), RunError> {
        action(self).map_err(|source| RunError::Write { path: self.path.clone(), source })
    }
}
