//! A picture of a position or a plan, for the page to download.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Request};
use crate::drawing::{self, ImageFormat, Style, View};
use crate::print::json_line;
use crate::tasks::PlanText;
use crate::web::posted::PostedFiles;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DrawRequest {
    source: PostedFiles,
    #[serde(default)]
    past: Vec<String>,
    format: ImageFormat,
    view: View,
    #[serde(default)]
    dead: bool,
}

pub fn draw(request: &Request) -> Answer {
    let DrawRequest { source, past, format, view, dead } = request.parse()?;
    let puzzle = source.puzzle()?;
    let plan = format!("[{}]", past.join(","));
    let style = Style { format, view, shows_dead_squares: dead };
    let picture =
        drawing::draw(&puzzle, Some(&PlanText::new(&plan)), &style).map_err(|stop| puzzle.error(stop))?;
    Ok(json_line(&json!({ "bytes": BASE64_STANDARD.encode(picture) })))
}
