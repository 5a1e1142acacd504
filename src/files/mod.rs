//! Reads and writes files. This module reads them, and finds those that a text consults or includes.

#[cfg(feature = "printing")]
pub mod checksum;
pub mod escape;
pub mod lines;
#[cfg(feature = "cli")]
pub mod replace;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, FILE_TOO_LARGE};
use crate::watch;

/// A place to read files from: the disk, or the texts that a request to the workbench brings.
pub trait FileSystem {
    /// The name of the file that this path means, if there is one.
    fn find(&self, path: &Path) -> Option<PathBuf>;

    /// A path that is the same for all the names of one file.
    fn identity(&self, name: &Path) -> Option<PathBuf>;

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error>;
}

/// A path in a [`FileSystem`]. A text needs its location to find the files that it consults.
#[derive(Clone, Copy)]
pub struct FileLocation<'a> {
    pub file_system: &'a dyn FileSystem,
    pub path: &'a Path,
}

impl<'a> FileLocation<'a> {
    pub fn on_disk(path: &'a Path) -> Self {
        Self { file_system: &Disk, path }
    }

    pub fn read(self) -> Result<Vec<u8>, Error> {
        self.file_system.read(self.path)
    }

    /// The path that a name in this file stands for.
    pub fn beside(self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(self.path).join(name)
    }
}

/// The real file system.
pub struct Disk;

impl FileSystem for Disk {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        path.is_file().then(|| path.into())
    }

    fn identity(&self, name: &Path) -> Option<PathBuf> {
        name.canonicalize().ok()
    }

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error> {
        read_file(name)
    }
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.to_string_lossy();
    let file = File::open(path).map_err(|cause| Error::new(&name, format!("cannot open it: {cause}")))?;
    watch::require_room(file.metadata().map_or(0, |metadata| metadata.len().min(FILE_BYTES) as usize));
    read_all(&name, file)
}

/// Reads to the end, unless the input is larger than a file may be.
pub fn read_all(name: &str, input: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match input.take(FILE_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > FILE_BYTES => Err(Error::new(name, FILE_TOO_LARGE)),
        Ok(_) => Ok(bytes),
        Err(cause) => Err(unreadable(name, &cause)),
    }
}

pub fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::new(name, format!("cannot read it: {cause}"))
}

/// An error about the file at this path.
pub fn file_error(path: &Path, message: impl Into<String>) -> Error {
    Error::new(&path.to_string_lossy(), message)
}
