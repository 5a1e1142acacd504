//! Boards and plans as pictures. Every picture is first written as SVG, from which the others are rendered.

mod colours;
mod documents;
mod lettering;
mod raster;
mod shapes;

use serde::Deserialize;

use crate::diagnostic::Error;
use crate::stop::Stop;
use crate::tasks::{PlanText, Puzzle, Storyboard};

const MOST_ANIMATED_STEPS: usize = 10_000;

/// The format of a picture's file.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
pub enum ImageFormat {
    Svg,
    Png,
    Gif,
}

/// What a picture shows of a plan.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// Every step, one after the other
    Animation,
    /// The key positions, side by side
    Strip,
    /// The position at the end
    End,
}

/// How a picture is to be drawn.
pub struct Style {
    pub format: ImageFormat,
    pub view: View,
    pub shows_dead_squares: bool,
}

/// The bytes of the picture's file.
pub fn draw(puzzle: &Puzzle, plan: Option<&PlanText>, style: &Style) -> Result<Vec<u8>, Stop> {
    if (style.view, style.format) == (View::Animation, ImageFormat::Png) {
        return Err(Error::new("view", "a PNG cannot be animated").advise("make it a GIF or an SVG").into());
    }
    let most_steps = if style.view == View::Animation { MOST_ANIMATED_STEPS } else { usize::MAX };
    let mut board = Storyboard::of(puzzle, plan, most_steps)?;
    board.dead.retain(|_| style.shows_dead_squares);
    let failed = |message: String| Error::new(puzzle.file(), message);
    let svg = match (style.view, style.format) {
        (View::Animation, ImageFormat::Gif) => return Ok(raster::animated_gif(&board).map_err(failed)?),
        (View::Animation, _) => documents::animation(&board),
        (View::Strip, _) => documents::strip(&board),
        (View::End, _) => documents::position(&board, &board.positions(&[board.steps.len()])[0]),
    };
    Ok(match style.format {
        ImageFormat::Svg => svg.into_bytes(),
        ImageFormat::Png => raster::png(&svg).map_err(failed)?,
        ImageFormat::Gif => raster::gif(&svg).map_err(failed)?,
    })
}
