//! The example files, and the way from a file's bytes to its text and back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Request, RouteError};
use crate::files::escape::{editable, is_stand_in};
use crate::files::lines::with_text;
use crate::print::json_line;
use crate::text::{decode_as_declared, with_line_feeds};
use crate::web::assets::EXAMPLES;

/// A file as the page gets it: its text, and what is needed to write the same bytes back.
#[derive(Serialize)]
pub struct DecodedFile {
    text: String,
    /// The text with a stand-in for each byte that is not UTF-8, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    editable: Option<String>,
    /// The bytes in Base64, unless they are just the text in UTF-8.
    bytes: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EncodeRequest {
    /// The file before the edit, in Base64.
    bytes: String,
    text: String,
}

impl DecodedFile {
    pub fn of(file: &[u8]) -> Self {
        let text = decode_as_declared(file).into_owned();
        let bytes = (text.as_bytes() != file).then(|| BASE64_STANDARD.encode(file));
        let editable = Some(editable(file)).filter(|editable| *editable != text);
        Self { text, editable, bytes }
    }
}

pub fn examples(_: &Request) -> Answer {
    Ok(json_line(&json!({ "files": Value::from_iter(example_entries()) })))
}

pub fn example_entries() -> impl Iterator<Item = Value> {
    let entry =
        |(name, text)| json!({ "name": format!("examples/{name}"), "text": text, "origin": "example" });
    EXAMPLES.iter().copied().map(entry)
}

/// The body is a file's bytes.
pub fn decode(request: &Request) -> Answer {
    Ok(json_line(&DecodedFile::of(request.body)))
}

pub fn encode(request: &Request) -> Answer {
    let EncodeRequest { bytes, text } = request.parse()?;
    Ok(json_line(&json!({ "bytes": BASE64_STANDARD.encode(edited(&from_base64(&bytes)?, &text)) })))
}

pub fn from_base64(bytes: &str) -> Result<Vec<u8>, RouteError> {
    BASE64_STANDARD.decode(bytes).map_err(|cause| RouteError::Malformed(format!("bytes: {cause}")))
}

/// A file with a new text, which is an edit of its `text` or of its `editable`. Lines that it has kept keep their bytes.
pub fn edited(file: &[u8], text: &str) -> Vec<u8> {
    let text = with_line_feeds(text.into());
    let old = if text.contains(is_stand_in) { editable(file) } else { decode_as_declared(file).into_owned() };
    with_text(file, &old, &text)
}
