//! Text as outlines, so that a picture looks the same whatever fonts a machine has.

use std::sync::LazyLock;

use quick_xml::escape::escape;
use ttf_parser::{Face, OutlineBuilder};

use super::colours::Colour;

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::bold(), 0).expect("the font is well formed"));
/// How far the middle of a line lies above its baseline, as a part of the font's size.
const MIDDLE: f32 = 0.35;

/// The data of an SVG path, in the font's units.
#[derive(Default)]
struct Outline {
    path: String,
    /// Where the next letter starts.
    advance: f32,
}

/// The text must have no control character.
pub fn centred_text(text: &str, [x, y]: [f32; 2], size: f32, colour: Colour) -> String {
    let mut outline = Outline::default();
    for glyph in text.chars().filter_map(|letter| FONT.glyph_index(letter)) {
        FONT.outline_glyph(glyph, &mut outline);
        outline.advance += f32::from(FONT.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let scale = size / f32::from(FONT.units_per_em());
    let (left, baseline) = (x - scale * outline.advance / 2.0, y + MIDDLE * size);
    let transform = format!("matrix({scale} 0 0 -{scale} {left} {baseline})");
    format!(
        "<path d='{}' transform='{transform}' fill='{colour}' aria-label='{}'/>",
        outline.path,
        escape(text)
    )
}

impl Outline {
    fn add(&mut self, command: char, points: &[[f32; 2]]) {
        self.path.push(command);
        self.path.extend(points.iter().map(|[x, y]| format!("{} {y} ", x + self.advance)));
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add('M', &[[x, y]]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add('L', &[[x, y]]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add('Q', &[[x1, y1], [x, y]]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add('C', &[[x1, y1], [x2, y2], [x, y]]);
    }

    fn close(&mut self) {
        self.add('Z', &[]);
    }
}
