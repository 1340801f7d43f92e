//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths::resolve;
use crate::error::{Error, Result};

/// An unbuffered file under construction. Whatever was at its path stays there until `commit`.
pub(crate) struct OutputFile {
    path: PathBuf,
    draft: File,
    destination: Destination,
}

enum Destination {
    /// The draft, which lies beside the target, is renamed to it.
    File { draft: TempPath, target: PathBuf },
    /// The draft is copied to a pipe or a device.
    Stream(File),
}

impl OutputFile {
    /// Call this before the work, so that an unwritable path is refused at once.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let (draft, destination) = Self::open(path).map_err(Error::writing(path))?;
        Ok(Self { path: path.to_owned(), draft, destination })
    }

    /// A draft that holds these contents.
    pub(crate) fn holding(path: &Path, contents: &[u8]) -> Result<Self> {
        let mut file = Self::create(path)?;
        file.write_all(contents).map(|()| file).map_err(Error::writing(path))
    }

    fn open(path: &Path) -> io::Result<(File, Destination)> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok((tempfile::tempfile()?, Destination::Stream(File::create(path)?)));
        }
        let permissions = existing.map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        let target = resolve(path);
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        // `File::create_new` gives the usual permissions, where a temporary file would be private.
        let (file, draft) = tempfile::Builder::new()
            .prefix(".dying-experts-")
            .suffix(".partial")
            .make_in(folder, |draft| File::create_new(draft))?
            .into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok((file, Destination::File { draft, target }))
    }

    /// Puts the finished file in place. Dropping it instead leaves no trace.
    pub(crate) fn commit(mut self) -> Result<()> {
        let placed = match self.destination {
            Destination::File { draft, target } => {
                self.draft.sync_all().and_then(|()| Ok(draft.persist(target)?))
            }
            Destination::Stream(mut stream) => {
                let copied =
                    self.draft.rewind().and_then(|()| io::copy(&mut self.draft, &mut stream));
                allow_closed_pipe(copied.map(drop))
            }
        };
        placed.map_err(Error::writing(&self.path))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// A reader that has left, as `head` does, has all it wants. The other outputs are still due.
pub(super) fn allow_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes a whole file at once.
pub(crate) fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    OutputFile::holding(path, contents)?.commit()
}

/// Makes a folder for outputs, with its parents.
pub(crate) fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::writing(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write_file(&path, b"old").unwrap();

        let mut abandoned = OutputFile::create(&path).unwrap();
        abandoned.write_all(b"half").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        drop(abandoned);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        write_file(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        write_file(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_file(&link, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }
}
