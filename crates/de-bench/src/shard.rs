//! Spreading an experiment over processes, resuming it, and putting the parts together.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;

use de_adversary::ParameterError;
use serde::{Deserialize, Serialize};

use crate::journal::{Contents, Header, Journal};
use crate::{Plan, Results, RunError, Score};

/// One of several equal parts of an experiment, written `I/N` with `I` from 1 to `N`.
///
/// Games are dealt out in turn, so every shard has its share of the costly ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The only shard of an experiment that is not split.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn count(self) -> u64 {
        self.count
    }

    pub(crate) fn holds(self, game: u64) -> bool {
        game % self.count == self.index - 1
    }

    /// How many of the first `games` it holds.
    fn share(self, games: u64) -> u64 {
        games.saturating_sub(self.index - 1).div_ceil(self.count)
    }

    fn file_name(self) -> String {
        format!("shard-{}-of-{}.jsonl", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = ParameterError;

    fn from_str(text: &str) -> Result<Self, ParameterError> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text
            .split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.count).contains(&shard.index));
        let rule = "I/N with I from 1 to N, such as 2/8";
        shard.ok_or_else(|| ParameterError {
            name: "shard",
            value: text.to_owned(),
            rule: rule.to_owned(),
        })
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = ParameterError;

    fn try_from(text: String) -> Result<Self, ParameterError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// A shard being played, with a journal of its finished games.
pub struct Sitting<'a> {
    plan: &'a Plan,
    shard: Shard,
    journal: Journal,
    played: BTreeMap<u64, Vec<Score>>,
}

impl Plan {
    /// Starts `shard` with its journal in `folder`, or resumes it from the journal there.
    pub fn sit(&self, folder: &Path, shard: Shard) -> Result<Sitting<'_>, RunError> {
        fs::create_dir_all(folder)
            .map_err(|source| RunError::Write { path: folder.to_owned(), source })?;
        let (journal, played) =
            Journal::open(&folder.join(shard.file_name()), &Header::new(&self.layout, shard))?;
        Ok(Sitting { plan: self, shard, journal, played })
    }
}

impl Sitting<'_> {
    /// The games in this shard.
    pub fn due(&self) -> u64 {
        self.shard.share(self.plan.layout.games())
    }

    /// How many of them are finished.
    pub fn played(&self) -> u64 {
        self.played.len() as u64
    }

    /// Plays the rest on the current rayon pool, and calls `progress` after each game.
    pub fn play(&mut self, progress: impl Fn() + Sync) -> Result<(), RunError> {
        let waiting = |game: &u64| self.shard.holds(*game) && !self.played.contains_key(game);
        let games: Vec<u64> = (0..self.plan.layout.games()).filter(waiting).collect();
        let journal = Mutex::new(&mut self.journal);
        let scores = self.plan.play(&games, |game, scores| {
            journal.lock().expect("nothing panics under this lock").append(&(game, scores))?;
            progress();
            Ok(())
        })?;
        self.played.extend(games.into_iter().zip(scores));
        self.journal.flush()
    }

    /// The results, once this sitting has every game of the experiment.
    pub fn results(&self) -> Option<Results> {
        let layout = &self.plan.layout;
        (self.played() == layout.games())
            .then(|| layout.summarise(&self.played.values().collect::<Vec<_>>()))
    }

    /// Deletes the journal, when the results are safe elsewhere.
    pub fn discard(self) -> Result<(), RunError> {
        self.journal.remove()
    }
}

/// Puts together the shards in `folders`, with the digits of a single run.
///
/// It needs none of the learners, so it also serves shards that a caller's own program played.
/// Shards that are missing, repeated, unfinished or from different runs are refused.
pub fn merge(folders: &[impl AsRef<Path>]) -> Result<Results, RunError> {
    let mut first: Option<(PathBuf, Header)> = None;
    let (mut sources, mut games) = (BTreeMap::new(), BTreeMap::new());
    for path in journals(folders)? {
        let file =
            File::open(&path).map_err(|source| RunError::Read { path: path.clone(), source })?;
        let contents = Contents::read(&file, &path)?
            .ok_or_else(|| RunError::Damaged { path: path.clone(), line: 1 })?;
        let shard = contents.header.shard;
        if let Some((first, header)) = &first
            && let Some(what) = header.difference(&contents.header)
        {
            return Err(RunError::Mismatched { first: first.clone(), second: path, what });
        }
        if let Some(first) = sources.insert(shard.index, path.clone()) {
            return Err(RunError::RepeatedShard { shard, first, second: path });
        }
        let (played, due) =
            (contents.games.len() as u64, shard.share(contents.header.layout.games()));
        if played < due {
            return Err(RunError::Unfinished { path, shard, played, due });
        }
        games.extend(contents.games);
        first.get_or_insert((path, contents.header));
    }
    let Some((_, Header { shard, layout, .. })) = first else {
        return Err(RunError::MissingShards { first: Shard::WHOLE, missing: 1 });
    };
    if let Some(index) = (1..=shard.count).find(|index| !sources.contains_key(index)) {
        let missing = shard.count - sources.len() as u64;
        return Err(RunError::MissingShards { first: Shard { index, ..shard }, missing });
    }
    Ok(layout.summarise(&games.into_values().collect::<Vec<_>>()))
}

/// The journals in each folder.
fn journals(folders: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, RunError> {
    let mut journals = Vec::new();
    for folder in folders.iter().map(AsRef::as_ref) {
        let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut listing =
            listing.map_err(|source| RunError::Read { path: folder.to_owned(), source })?;
        listing.retain(|file| {
            file.file_name()
                .to_str()
                .is_some_and(|name| name.starts_with("shard-") && name.ends_with(".jsonl"))
        });
        if listing.is_empty() {
            return Err(RunError::NoShard { folder: folder.to_owned() });
        }
        listing.sort_by_key(fs::DirEntry::file_name);
        journals.extend(listing.iter().map(fs::DirEntry::path));
    }
    Ok(journals)
}
