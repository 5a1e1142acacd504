//! Replaces a file whole or not at all, and only if it still holds what the caller last saw.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::file_error;
use crate::diagnostic::Error;

/// Gives the file at `path` new contents, unless it no longer holds `expected`. Its links, owner and permissions stay.
/// With None, there must be no such file yet.
pub fn replace(path: &Path, expected: Option<&[u8]>, contents: &[u8]) -> Result<(), Error> {
    Replacement::prepare(path, contents)?.commit(expected)
}

/// Tells ahead of long work whether the file could be replaced.
pub fn require_replaceable(path: &Path) -> Result<(), Error> {
    Replacement::prepare(path, &[]).map(drop)
}

/// A file's new contents, written out beside it. Dropping it leaves the file as it was.
pub struct Replacement<'a> {
    path: &'a Path,
    /// Where `path` leads, past any symbolic links.
    target: PathBuf,
    /// For a file with other hard links, which only Unix tells of.
    #[cfg_attr(not(unix), expect(dead_code))]
    contents: &'a [u8],
    draft: AtomicWriteFile,
}

impl<'a> Replacement<'a> {
    pub fn prepare(path: &'a Path, contents: &'a [u8]) -> Result<Self, Error> {
        let prepare = || -> io::Result<Self> {
            let mut target = path.to_owned();
            if path.exists() || path.is_symlink() {
                target = path.canonicalize()?;
                open_for_writing(&target)?;
            }
            let mut draft = AtomicWriteFile::open(&target)?;
            draft.write_all(contents)?;
            Ok(Self { path, target, contents, draft })
        };
        prepare().map_err(|cause| failure(path, &cause))
    }

    /// `expected` is what the file must hold by now, or None if there must be no such file.
    pub fn commit(self, expected: Option<&[u8]>) -> Result<(), Error> {
        let path = self.path;
        let committed = match expected {
            Some(expected) => self.overwrite(expected),
            None if self.target.exists() => Err(changed()),
            None => self.draft.commit(),
        };
        committed.map_err(|cause| failure(path, &cause))
    }

    fn overwrite(self, expected: &[u8]) -> io::Result<()> {
        // This is the slow step, so it comes before the comparison.
        self.draft.sync_all()?;
        let old = open_for_writing(&self.target)?;
        // The lock keeps two runs from both passing the comparison. Some file systems have no locks.
        _ = old.lock();
        if fs::read(&self.target)? != expected {
            return Err(changed());
        }
        #[cfg(unix)]
        copy_attributes(&old, &self.draft)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&old.metadata()?) > 1 {
            return self.overwrite_hard_links(old);
        }
        self.draft.commit()
    }

    /// Renaming a draft over a file would part it from its other names, so the file must be written in place.
    /// Meanwhile the draft stands in under the caller's name, which therefore always has whole contents.
    #[cfg(unix)]
    fn overwrite_hard_links(self, mut old: File) -> io::Result<()> {
        let spare_name = self.target.with_file_name(format!(".sitcalc-link-{}", std::process::id()));
        fs::hard_link(&self.target, &spare_name)?;
        let rewrite = || {
            self.draft.commit()?;
            old.write_all(self.contents)?;
            old.set_len(self.contents.len() as u64)?;
            old.sync_all()?;
            fs::rename(&spare_name, &self.target)
        };
        rewrite().inspect_err(|_| _ = fs::remove_file(&spare_name))
    }
}

/// Extended attributes hold a file's access control list, so the draft must have no more and no less than the file.
#[cfg(unix)]
fn copy_attributes(old: &File, draft: &File) -> io::Result<()> {
    use xattr::FileExt;
    let names = old.list_xattr().into_iter().flatten().chain(draft.list_xattr().into_iter().flatten());
    for name in names {
        match old.get_xattr(&name)? {
            value if value == draft.get_xattr(&name)? => {}
            Some(value) => draft.set_xattr(&name, &value)?,
            None => draft.remove_xattr(&name)?,
        }
    }
    Ok(())
}

/// A value that is the same for all the names of one file, hard links included, and differs for any other file.
#[cfg(unix)]
pub fn identity(path: &Path) -> Option<impl Hash + Eq + use<>> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub fn identity(path: &Path) -> Option<impl Hash + Eq + use<>> {
    path.canonicalize().ok()
}

/// A rename needs no permission on the file itself, and would replace a device as readily as a file.
fn open_for_writing(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    File::options().write(true).open(path)
}

fn changed() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it has changed on disk since it was read")
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    file_error(path, format!("cannot write it: {cause}"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn links_and_permissions_stay() {
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        fs::write(&file, "one").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        // Not every file system has extended attributes.
        let colour = xattr::set(&file, "user.colour", b"red").ok().map(|()| b"red".to_vec());
        symlink("file", &soft).unwrap();
        replace(&soft, Some(b"one"), b"second").unwrap();
        fs::hard_link(&file, &hard).unwrap();
        replace(&soft, Some(b"second"), b"3").unwrap();
        assert!(soft.is_symlink());
        assert_eq!(xattr::get(&file, "user.colour").ok().flatten(), colour);
        assert_eq!(fs::read(&hard).unwrap(), b"3");
        let metadata = file.metadata().unwrap();
        assert_eq!((metadata.mode() & 0o777, metadata.nlink()), (0o640, 2));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }

    #[test]
    fn a_file_that_changed_appeared_or_went_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        assert!(replace(&file, Some(b"old"), b"new").is_err());
        let late = Replacement::prepare(&file, b"new").unwrap();
        fs::write(&file, "edited").unwrap();
        assert!(late.commit(None).is_err());
        assert!(replace(&file, Some(b"old"), b"new").unwrap_err().message().contains("changed on disk"));
        assert_eq!(fs::read(&file).unwrap(), b"edited");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
