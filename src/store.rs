//! Reads files, and finds those that a text consults or includes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, FILE_TOO_LARGE};
use crate::watch;

pub trait Store {
    /// The name of the file that this path means, if there is one.
    fn find(&self, path: &Path) -> Option<PathBuf>;

    /// What all the names of one file have in common.
    fn identity(&self, name: &Path) -> Option<PathBuf>;

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error>;
}

/// The file that a text is from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub store: &'a dyn Store,
    pub path: &'a Path,
}

impl<'a> Origin<'a> {
    pub fn on_disk(path: &'a Path) -> Self {
        Self { store: &Disk, path }
    }

    pub fn read(self) -> Result<Vec<u8>, Error> {
        self.store.read(self.path)
    }

    /// The path that a name in this file stands for.
    pub fn beside(self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(self.path).join(name)
    }
}

pub struct Disk;

impl Store for Disk {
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

pub fn read_all(name: &str, input: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match input.take(FILE_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > FILE_BYTES => Err(Error::new(name, FILE_TOO_LARGE)),
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::new(name, format!("cannot read it: {cause}"))),
    }
}
