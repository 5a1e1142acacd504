//! Reads and writes the served files.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::{DecodedFile, edited, example_entries, from_base64};
use super::{Answer, Request, digest, messages};
use crate::diagnostic::Error;
use crate::files::read_file;
use crate::files::replace::replace;
use crate::print::json_line;
use crate::web::job_class::FILE_BYTES;
use crate::web::served::{ServedFiles, name_of};

#[derive(Serialize)]
struct Entry {
    name: String,
    #[serde(flatten)]
    contents: DecodedFile,
    /// `named` on the command line, or `consulted` by such a file.
    origin: &'static str,
    /// The canonical path, which is the same for all names of the file.
    path: String,
    /// A hash of the file's bytes.
    stamp: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveRequest {
    name: String,
    text: String,
    /// The stamp of the file which is to be replaced, or none if the file is gone.
    stamp: Option<String>,
    /// The file that the edit began with, in Base64, if that is not the one on disk.
    bytes: Option<String>,
}

pub fn files(request: &Request) -> Answer {
    let mut files = Vec::new();
    let mut errors = Vec::new();
    for path in request.served.paths() {
        match read(path) {
            Ok(bytes) => files.push(json!(entry(request.served, path, &bytes))),
            Err(error) => errors.push(error),
        }
    }
    for path in request.served.newly_consulted() {
        let message =
            "it was not consulted when sitcalc serve started; start that again to serve this file too";
        errors.push(Error::new(&name_of(&path), message));
    }
    files.extend(example_entries());
    Ok(json_line(&json!({ "files": files, "errors": messages(&errors) })))
}

pub fn stamps(request: &Request) -> Answer {
    let stamp = |path: &Path| Some((name_of(path), digest(&read(path).ok()?)));
    Ok(json_line(&json!({ "stamps": Value::from_iter(request.served.paths().filter_map(stamp)) })))
}

/// A file that has changed since its stamp was given is left alone.
pub fn save(request: &Request) -> Answer {
    let SaveRequest { name, text, stamp, bytes } = request.parse()?;
    let path = request.served.paths().find(|path| name_of(path) == name);
    let path = path.ok_or_else(|| Error::new(&name, "it is not among the served files"))?;
    let old = path.exists().then(|| read(path)).transpose()?;
    if old.as_deref().map(digest) != stamp {
        return Ok(json_line(&json!({ "saved": null })));
    }
    let original = bytes.as_deref().map(from_base64).transpose()?;
    let new = edited(original.as_deref().or(old.as_deref()).unwrap_or_default(), &text);
    require_small(path, &new)?;
    if old.as_ref() != Some(&new) {
        replace(path, old.as_deref(), &new)?;
    }
    Ok(json_line(&json!({ "saved": entry(request.served, path, &new) })))
}

fn entry(served: &ServedFiles, path: &Path, bytes: &[u8]) -> Entry {
    Entry {
        name: name_of(path),
        contents: DecodedFile::of(bytes),
        origin: if served.named.iter().any(|named| named == path) { "named" } else { "consulted" },
        path: path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into(),
        stamp: digest(bytes),
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_file(path)?;
    require_small(path, &bytes)?;
    Ok(bytes)
}

fn require_small(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() <= FILE_BYTES {
        return Ok(());
    }
    let megabytes = FILE_BYTES >> 20;
    let message =
        format!("the workbench takes files of up to {megabytes} MB; the command line takes larger ones");
    Err(Error::new(&name_of(path), message))
}
