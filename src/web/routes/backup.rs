//! A copy of what the page stores, in a folder of the user's. A browser's own storage is separate for each port.
//!
//! Each browser profile has a folder. Each key has a file, so a move costs a small write however large the user's texts are.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answer, Request, digest};
use crate::diagnostic::Error;
use crate::files::file_error;
use crate::files::replace::replace;
use crate::print::json_line;

/// Under the user's folder for data. The number is the version of the page's storage format.
const FOLDER: &str = "sitcalc/storage-2";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Record {
    key: String,
    /// None once it is removed, which keeps another port's old copy from bringing it back.
    text: Option<String>,
    /// The page's hash of the text.
    stamp: Option<String>,
    /// Names the browser storage that it came from.
    writer: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    record: Record,
    /// The stamp of the record that the page means to replace.
    replaces: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BackupRequest {
    /// Names the browser.
    profile: String,
    #[serde(default)]
    changes: Vec<Change>,
}

pub fn restore(request: &Request) -> Answer {
    let folder = folder(&request.parse::<BackupRequest>()?.profile)?;
    let mut records = Vec::new();
    for entry in fs::read_dir(&folder).map_err(|cause| failure(&folder, &cause))? {
        let path = entry.map_err(|cause| failure(&folder, &cause))?.path();
        // A write that is under way has a file with another ending.
        if path.extension().is_some_and(|ending| ending == "json") {
            records.extend(read(&path)?.as_deref().and_then(parsed));
        }
    }
    Ok(json_line(&json!({ "records": records })))
}

/// Answers with the records that it has left alone, since another writer has changed them meanwhile.
pub fn backup(request: &Request) -> Answer {
    let BackupRequest { profile, changes } = request.parse()?;
    let folder = folder(&profile)?;
    // Another request may be about the same key.
    let lock = File::create(folder.join("lock")).map_err(|cause| failure(&folder, &cause))?;
    lock.lock().map_err(|cause| failure(&folder, &cause))?;
    let mut conflicts = Vec::new();
    for Change { record, replaces } in changes {
        let path = folder.join(digest(record.key.as_bytes())).with_extension("json");
        let bytes = read(&path)?;
        match bytes.as_deref().and_then(parsed) {
            Some(old) if old.writer != record.writer && old.stamp != replaces => conflicts.push(old),
            _ => replace(&path, bytes.as_deref(), json_line(&record).as_bytes())?,
        }
    }
    Ok(json_line(&json!({ "conflicts": conflicts })))
}

/// The folder of a browser profile. It is made if need be, and only its owner can read it.
fn folder(profile: &str) -> Result<PathBuf, Error> {
    let places = etcetera::choose_base_strategy().map_err(|cause| Error::new(FOLDER, cause.to_string()))?;
    let folder = places.data_dir().join(FOLDER).join(digest(profile.as_bytes()));
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map_err(|cause| failure(&folder, &cause))?;
    Ok(folder)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failure(path, &cause)),
    }
}

/// A damaged record counts as missing, so the page sends its own again.
fn parsed(bytes: &[u8]) -> Option<Record> {
    serde_json::from_slice(bytes).ok()
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    file_error(path, cause.to_string())
}
