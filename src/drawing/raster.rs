//! Renders SVG documents to PNG and GIF. An error is a message.

use gif::{Encoder, Frame, Repeat};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::colours::{COLOURS, Colour};
use super::documents::{Area, PAUSE_CENTISECONDS, STEP_CENTISECONDS, part_of_position, position};
use crate::hash::Map;
use crate::tasks::Storyboard;

/// In all the frames of a GIF, each of which has the rectangle that its step changes.
const MOST_PIXELS: u64 = 300_000_000;
/// An edge between two colours has so many shades.
const SHADES: u32 = 3;

/// One palette for all the frames of a GIF, so that they join without a seam.
struct Palette {
    colours: Vec<[u8; 3]>,
    nearest: Map<[u8; 3], u8>,
}

pub fn png(svg: &str) -> Result<Vec<u8>, String> {
    render(svg)?.encode_png().map_err(describe)
}

pub fn gif(svg: &str) -> Result<Vec<u8>, String> {
    let mut palette = Palette::new();
    let frame = palette.frame(svg)?;
    palette.start_gif(&frame)?.into_inner().map_err(describe)
}

pub fn animated_gif(board: &Storyboard) -> Result<Vec<u8>, String> {
    let scale = Area::whole(board).pixels_per_square();
    let areas = Vec::from_iter(board.steps.iter().map(|step| Area::around(step, board)));
    if areas.iter().map(|area| (area.width * area.height * scale * scale) as u64).sum::<u64>() > MOST_PIXELS {
        return Err("the steps change too much of the board for a GIF; draw an SVG or a strip".into());
    }
    let mut palette = Palette::new();
    let mut now = board.start.clone();
    let first = palette.frame(&position(board, &now))?;
    let mut encoder = palette.start_gif(&Frame { delay: PAUSE_CENTISECONDS, ..first })?;
    for (index, (step, area)) in board.steps.iter().zip(areas).enumerate() {
        now.extend(step.clone());
        let [left, top] = [area.left, area.top].map(|it| (it * scale) as u16);
        let delay = if index + 1 == board.steps.len() { PAUSE_CENTISECONDS } else { STEP_CENTISECONDS };
        let frame = Frame { left, top, delay, ..palette.frame(&part_of_position(board, &now, area))? };
        encoder.write_frame(&frame).map_err(describe)?;
    }
    encoder.into_inner().map_err(describe)
}

fn render(svg: &str) -> Result<Pixmap, String> {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default()).map_err(describe)?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).ok_or("the picture is too large")?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap)
}

fn describe(cause: impl std::fmt::Display) -> String {
    format!("cannot make the picture: {cause}")
}

impl Palette {
    fn new() -> Self {
        let channels = |Colour(value): Colour| [16, 8, 0].map(|shift| value >> shift & 0xff);
        let mut colours = Vec::from_iter(COLOURS.map(|colour| channels(colour).map(|it| it as u8)));
        for (index, &first) in COLOURS.iter().enumerate() {
            for &second in &COLOURS[..index] {
                let (first, second) = (channels(first), channels(second));
                let blend = |share: u32| {
                    [0, 1, 2].map(|it| {
                        ((first[it] * share + second[it] * (SHADES + 1 - share)) / (SHADES + 1)) as u8
                    })
                };
                colours.extend((1..=SHADES).map(blend));
            }
        }
        Self { colours, nearest: Map::default() }
    }

    fn start_gif(&self, first: &Frame) -> Result<Encoder<Vec<u8>>, String> {
        let mut encoder = Encoder::new(Vec::new(), first.width, first.height, self.colours.as_flattened())
            .map_err(describe)?;
        encoder.set_repeat(Repeat::Infinite).and_then(|()| encoder.write_frame(first)).map_err(describe)?;
        Ok(encoder)
    }

    fn frame(&mut self, svg: &str) -> Result<Frame<'static>, String> {
        let pixmap = render(svg)?;
        let indices = pixmap.pixels().iter().map(|it| self.index_of([it.red(), it.green(), it.blue()]));
        Ok(Frame::from_indexed_pixels(
            pixmap.width() as u16,
            pixmap.height() as u16,
            Vec::from_iter(indices),
            None,
        ))
    }

    fn index_of(&mut self, colour: [u8; 3]) -> u8 {
        let distance =
            |other: [u8; 3]| (0..3).map(|it| u32::from(colour[it].abs_diff(other[it])).pow(2)).sum::<u32>();
        let nearest =
            || (0..self.colours.len()).min_by_key(|&index| distance(self.colours[index])).unwrap_or(0) as u8;
        *self.nearest.entry(colour).or_insert_with(nearest)
    }
}
