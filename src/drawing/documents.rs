//! Whole SVG documents: a position, a strip of positions, and an animation.

use std::collections::BTreeMap;

use super::colours::{INK, WHITE};
use super::lettering::centred_text;
use super::shapes::{ground, things};
use crate::tasks::{Contents, Storyboard, Thing};
use crate::text::printable;
use crate::watch;

/// For a step of an animation, and for its first and last position.
pub const STEP_CENTISECONDS: u16 = 20;
pub const PAUSE_CENTISECONDS: u16 = 120;
/// A square has as many pixels as make a picture this wide or high, within the bounds that follow.
const PREFERRED_PIXELS: usize = 1600;
const FEWEST_PIXELS_PER_SQUARE: usize = 8;
const MOST_PIXELS_PER_SQUARE: usize = 48;
const MOST_POSITIONS_IN_A_STRIP: usize = 24;
const MOST_SQUARES_IN_A_STRIP: usize = 130_000;
const POSITIONS_IN_A_ROW: usize = 4;
const MOST_LEGEND_ENTRIES: usize = 26;
/// The width of a wide letter in the legend, as a part of the height of a line.
const LETTER_WIDTH: f32 = 0.4;

/// A rectangle of squares.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn whole(Storyboard { blank, .. }: &Storyboard) -> Self {
        Self { left: 0, top: 0, width: blank.width, height: blank.squares.len() / blank.width }
    }

    /// The smallest that has these squares of a board, or else its first square.
    pub fn around(contents: &Contents, board: &Storyboard) -> Self {
        let span = |coordinate: &dyn Fn(usize) -> usize| {
            let values = || contents.keys().map(|&square| coordinate(square));
            let first = values().min().unwrap_or(0);
            (first, values().max().unwrap_or(0) + 1 - first)
        };
        let (left, width) = span(&|square| square % board.blank.width);
        let (top, height) = span(&|square| square / board.blank.width);
        Self { left, top, width, height }
    }

    pub fn pixels_per_square(self) -> usize {
        (PREFERRED_PIXELS / self.width.max(self.height))
            .clamp(FEWEST_PIXELS_PER_SQUARE, MOST_PIXELS_PER_SQUARE)
    }

    fn squares(self, board: &Storyboard) -> Vec<usize> {
        let row = |y: usize| (self.left..self.left + self.width).map(move |x| y * board.blank.width + x);
        (self.top..self.top + self.height).flat_map(row).collect()
    }
}

pub fn position(board: &Storyboard, contents: &Contents) -> String {
    let area = Area::whole(board);
    document_with_legend(board, area, &ground_and_things(board, contents, area))
}

/// A part of a position, at the scale of the whole.
pub fn part_of_position(board: &Storyboard, contents: &Contents, area: Area) -> String {
    document(area, Area::whole(board).pixels_per_square(), &ground_and_things(board, contents, area))
}

/// The key positions in rows, each with the number of steps that lead to it. Of too many, some are left out evenly.
pub fn strip(board: &Storyboard) -> String {
    let Area { width, height, .. } = Area::whole(board);
    let squares = Area::whole(board).squares(board);
    let keys = board.key_lengths();
    let count = (MOST_SQUARES_IN_A_STRIP / squares.len()).clamp(2, MOST_POSITIONS_IN_A_STRIP).min(keys.len());
    let lengths = Vec::from_iter((0..count).map(|index| keys[index * (keys.len() - 1) / (count - 1).max(1)]));
    let gap = width.div_ceil(12);
    let mut body = format!("<defs><g id='ground'>{}</g></defs>\n", ground(board, &squares));
    for (index, (length, contents)) in lengths.iter().zip(board.positions(&lengths)).enumerate() {
        let (x, y) =
            (index % POSITIONS_IN_A_ROW * (width + gap), index / POSITIONS_IN_A_ROW * (height + 2 * gap));
        let caption = if *length == 0 { "Start".into() } else { format!("Step {length}") };
        let centre = [width as f32 / 2.0, height as f32 + 0.6 * gap as f32];
        body += &format!("<g transform='translate({x} {y})'><use href='#ground'/>\n");
        body += &things_on(&squares, &contents, board);
        body += &centred_text(&caption, centre, 0.55 * gap as f32, INK);
        body += "</g>\n";
    }
    let (columns, rows) = (count.min(POSITIONS_IN_A_ROW), count.div_ceil(POSITIONS_IN_A_ROW));
    let area = Area {
        left: 0,
        top: 0,
        width: columns * (width + gap) - gap,
        height: rows * (height + 2 * gap) - gap / 2,
    };
    document_with_legend(board, area, &body)
}

/// Whatever a square ever holds is drawn once, and shown at the right times. A viewer that cannot animate shows the start.
pub fn animation(board: &Storyboard) -> String {
    // The steps after which it appears and disappears, in turn.
    let mut switches = BTreeMap::<(usize, &[Thing]), Vec<usize>>::new();
    let mut now = BTreeMap::<usize, &[Thing]>::new();
    for (length, change) in [&board.start].into_iter().chain(&board.steps).enumerate() {
        for (&square, after) in change {
            for contents in
                now.insert(square, after).into_iter().chain([&after[..]]).filter(|it| !it.is_empty())
            {
                switches.entry((square, contents)).or_default().push(length);
            }
        }
    }
    let time_of =
        |length: usize| usize::from(PAUSE_CENTISECONDS) + (length - 1) * usize::from(STEP_CENTISECONDS);
    let duration = (time_of(board.steps.len().max(1)) + usize::from(PAUSE_CENTISECONDS)) as f64;
    let area = Area::whole(board);
    let mut body = ground(board, &area.squares(board));
    for ((square, contents), lengths) in switches {
        watch::tick();
        let is_there_at_first = lengths[0] == 0;
        let times = lengths
            .iter()
            .filter(|&&length| length > 0)
            .map(|&it| format!(";{:.7}", time_of(it) as f64 / duration));
        let times = Vec::from_iter(times);
        let values = ["hidden", "visible"].into_iter().cycle().skip(usize::from(is_there_at_first));
        let values = Vec::from_iter(values.take(times.len() + 1));
        body += &format!("<g visibility='{}'>{}", values[0], things(square, board.blank.width, contents));
        if !times.is_empty() {
            let schedule = format!(
                "values='{}' keyTimes='0{}' dur='{}s'",
                values.join(";"),
                times.concat(),
                duration / 100.0
            );
            body += &format!(
                "<animate attributeName='visibility' calcMode='discrete' repeatCount='indefinite' {schedule}/>"
            );
        }
        body += "</g>\n";
    }
    document_with_legend(board, area, &body)
}

fn ground_and_things(board: &Storyboard, contents: &Contents, area: Area) -> String {
    let squares = area.squares(board);
    ground(board, &squares) + &things_on(&squares, contents, board)
}

fn things_on(squares: &[usize], contents: &Contents, board: &Storyboard) -> String {
    watch::check();
    squares
        .iter()
        .filter_map(|square| Some(things(*square, board.blank.width, contents.get(square)?)))
        .collect()
}

/// A crate has room only for a letter, so lines below the picture give the names that the letters stand for.
fn document_with_legend(board: &Storyboard, area: Area, body: &str) -> String {
    let entries = board
        .legend
        .iter()
        .take(MOST_LEGEND_ENTRIES)
        .map(|(sign, name)| format!("{sign}: {}", printable(name)));
    let line_height = area.width.div_ceil(12) as f32 / 2.0;
    let letters_in_a_line = (area.width as f32 / (LETTER_WIDTH * line_height)) as usize;
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() + 4 <= letters_in_a_line => {
                *line += &format!("    {entry}")
            }
            _ => lines.push(entry),
        }
    }
    let mut body = body.to_owned();
    for (index, line) in lines.iter().enumerate() {
        let centre = [area.width as f32 / 2.0, area.height as f32 + (index as f32 + 0.7) * line_height];
        let shrinking = (letters_in_a_line as f32 / line.len() as f32).min(1.0);
        body += &centred_text(line, centre, 0.55 * line_height * shrinking, INK);
    }
    let added = if lines.is_empty() { 0.0 } else { (lines.len() as f32 + 0.4) * line_height };
    document(Area { height: area.height + added.ceil() as usize, ..area }, area.pixels_per_square(), &body)
}

fn document(Area { left, top, width, height }: Area, pixels_per_square: usize, body: &str) -> String {
    let size = format!("width='{}' height='{}'", width * pixels_per_square, height * pixels_per_square);
    let lines = "stroke-linecap='round' stroke-linejoin='round'";
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' {size} viewBox='{left} {top} {width} {height}' {lines}>\n\
         <rect x='{left}' y='{top}' width='{width}' height='{height}' fill='{WHITE}'/>\n{body}</svg>\n"
    )
}
