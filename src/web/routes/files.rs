//! The example files, and the way from a file's bytes to its text and back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Failure, Request};
use crate::print::json_line;
use crate::splice::with_text;
use crate::text::decode_as_declared;
use crate::web::assets::EXAMPLES;

#[derive(Serialize)]
pub struct Decoded {
    text: String,
    /// In Base64, unless they are just the text in UTF-8.
    bytes: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    /// The file before the edit, in Base64.
    bytes: String,
    text: String,
}

impl Decoded {
    pub fn of(bytes: &[u8]) -> Self {
        let text = decode_as_declared(bytes).into_owned();
        let bytes = (text.as_bytes() != bytes).then(|| BASE64_STANDARD.encode(bytes));
        Self { text, bytes }
    }
}

pub fn examples(_: &Request) -> Answer {
    Ok(json_line(&json!({ "files": Value::from_iter(example_entries()) })))
}

pub fn example_entries() -> impl Iterator<Item = Value> {
    EXAMPLES
        .iter()
        .map(|(name, text)| json!({ "name": format!("examples/{name}"), "text": text, "origin": "example" }))
}

/// The body is a file's bytes.
pub fn decode(request: &Request) -> Answer {
    Ok(json_line(&Decoded::of(request.body)))
}

pub fn encode(request: &Request) -> Answer {
    let Edit { bytes, text } = request.parse()?;
    let old = BASE64_STANDARD.decode(bytes).map_err(|cause| Failure::Malformed(format!("bytes: {cause}")))?;
    Ok(json_line(&json!({ "bytes": BASE64_STANDARD.encode(edited(&old, &text)) })))
}

/// A file with a new text. Lines that the text has kept keep their bytes.
pub fn edited(file: &[u8], text: &str) -> Vec<u8> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    with_text(file, &decode_as_declared(file), &text)
}
