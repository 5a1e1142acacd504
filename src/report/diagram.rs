//! Diagrams as LaTeX pictures.

use std::collections::{BTreeMap, BTreeSet};

use super::latex::{escaped, some_of};
use crate::diagram::{AGENT, ANY_TARGET, Diagram, FloorSquare};

pub const MACROS: &str = include_str!("pictures.tex");

/// Sizes are in points. The macros draw cells of this size.
const DRAWN_CELL: f64 = 20.0;
const ROOM: (f64, f64) = (440.0, 400.0);
/// A smaller cell has no room for its name.
const NAMED_CELL: f64 = 30.0;
/// A smaller cell has only colours. Nothing more could be read, and a page of them would fill TeX's memory.
const DETAILED_CELL: f64 = 12.0;
/// The wall around the map and the line between two cells, as parts of a cell's side.
const BORDER: f64 = 0.15;
const LINE: f64 = 0.025;
/// With more things than this, crates are drawn without their signs.
const MOST_SIGNS: usize = 10;
const MOST_ON_A_SQUARE: usize = 4;
const MOST_VISITS_SHOWN: usize = 3;

/// How much of a page a diagram may take.
#[derive(Clone, Copy)]
pub enum Size {
    FullPage,
    /// Two fit side by side.
    HalfPage,
    Thumbnail,
}

pub fn state(diagram: &Diagram, size: Size) -> String {
    let mut picture =
        Picture::new(diagram, size, |_, square| if square.target.is_some() { "target" } else { "white" });
    for (index, square) in diagram.floor() {
        if picture.cell < DETAILED_CELL {
            if !square.things.is_empty() {
                let colour = if square.things.contains(AGENT) { "agent" } else { "crate" };
                picture.put(picture.centre(index), &block(colour, 0.6, 0.6));
            }
            continue;
        }
        if let Some(sign) = square.target {
            let owner =
                if sign == ANY_TARGET { String::new() } else { label(sign.to_ascii_uppercase(), diagram) };
            picture.put(picture.centre(index), &format!("\\target{{{owner}}}"));
        }
        let things: Vec<String> =
            square.things.chars().take(MOST_ON_A_SQUARE).map(|it| thing(it, diagram)).collect();
        let (x, y) = picture.centre(index);
        let count = things.len() as f64;
        for (place, thing) in things.iter().enumerate() {
            let shift = (place as f64 - (count - 1.0) / 2.0) * 0.85 / count;
            match things.len() {
                1 => picture.put((x, y), thing),
                _ => picture.put((x + shift, y), &format!("\\scalebox{{{:.2}}}{{{thing}}}", 1.25 / count)),
            }
        }
    }
    picture.finish()
}

/// The agent's way over the map, with the steps at which it comes to each cell; and a caption.
pub fn route(diagram: &Diagram, route: &[(usize, usize)]) -> (String, &'static str) {
    let mut visits = BTreeMap::<usize, Vec<usize>>::new();
    route.iter().for_each(|&(step, square)| visits.entry(square).or_default().push(step));
    let colour =
        |index: usize, _: &FloorSquare| if visits.contains_key(&index) { "visited" } else { "white" };
    let mut picture = Picture::new(diagram, Size::FullPage, colour);
    if picture.cell < DETAILED_CELL {
        return (picture.finish(), "The agent visits the blue cells.");
    }
    let legs: BTreeSet<_> =
        route.windows(2).map(|leg| (leg[0].1.min(leg[1].1), leg[0].1.max(leg[1].1))).collect();
    for (from, to) in legs {
        let (x, y) = picture.centre(from);
        let (to_x, to_y) = picture.centre(to);
        match (to_x - x, y - to_y) {
            (1.0, 0.0) => picture.put((x + 0.5, y), &block("agent", 1.0, 0.05)),
            // It ends below the name of the upper cell.
            (0.0, 1.0) => picture.put((x, y - 0.73), &block("agent", 0.05, 0.54)),
            _ => {}
        }
    }
    for (index, _) in diagram.floor() {
        let mark = visits.get(&index).map_or("\\missed".into(), |steps| {
            let shown = if steps.len() > MOST_VISITS_SHOWN { 1 } else { MOST_VISITS_SHOWN };
            let numbers: Vec<String> = steps.iter().take(shown).map(usize::to_string).collect();
            let more = if steps.len() > shown { ",\\,\\dots" } else { "" };
            format!("\\steps{{{}{more}}}", numbers.join(",\\,"))
        });
        picture.put(picture.centre(index), &mark);
    }
    (picture.finish(), "The numbers are the steps that bring the agent to a cell; 0 is the start.")
}

/// What the things on these diagrams stand for.
pub fn legend<'s>(diagrams: impl Iterator<Item = &'s Diagram>) -> String {
    let mut entries = Vec::<(String, Vec<&str>)>::new();
    for diagram in diagrams {
        for (sign, fluent) in &diagram.legend {
            let thing = thing(*sign, diagram);
            match entries.iter_mut().find(|entry| entry.0 == thing) {
                Some((_, fluents)) if fluents.contains(&&**fluent) => {}
                Some((_, fluents)) => fluents.push(fluent),
                None => entries.push((thing, vec![fluent])),
            }
        }
    }
    let entry =
        |(thing, fluents): &(String, Vec<&str>)| format!("\\sample{{{thing}}}~{}", some_of(fluents, 2));
    entries.iter().map(entry).collect::<Vec<_>>().join("\\apart\n")
}

/// Pictures side by side, on as many lines as they need.
pub fn gallery(pictures: impl Iterator<Item = (String, String)>) -> String {
    let pictures = pictures.map(|(caption, picture)| format!("\\captioned{{{picture}}}{{{caption}}}%\n"));
    format!("\\begin{{boards}}\n{}\\unskip\\end{{boards}}\n", pictures.collect::<String>())
}

fn thing(sign: char, diagram: &Diagram) -> String {
    match diagram.belongings.iter().find(|entry| entry.0 == sign) {
        Some((_, name)) => format!("\\belonging{{{}}}", some_of(&[name], 1)),
        None if sign == AGENT => "\\agent".into(),
        None => format!("\\crate{{{}}}", label(sign, diagram)),
    }
}

fn label(sign: char, diagram: &Diagram) -> String {
    if diagram.legend.len() > MOST_SIGNS { String::new() } else { escaped(&sign.to_string()) }
}

fn block(colour: &str, across: f64, down: f64) -> String {
    format!("\\block{{{colour}}}{{{}}}{{{}}}", rounded(across), rounded(down))
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// A LaTeX picture that is being drawn. Its width and height leave out the diagram's edge, which becomes a thin border.
struct Picture {
    width: usize,
    height: usize,
    cell: f64,
    strokes: String,
}

impl Picture {
    /// The walls and the cells, each in its colour.
    fn new(diagram: &Diagram, size: Size, colour: impl Fn(usize, &FloorSquare) -> &'static str) -> Self {
        let width = diagram.width - 2;
        let height = diagram.squares.len() / diagram.width - 2;
        let (largest_cell, share): (f64, f64) = match size {
            Size::FullPage => (48.0, 1.0),
            Size::HalfPage => (34.0, 0.48),
            Size::Thumbnail if width.max(height) <= 5 => (22.0, 0.48),
            Size::Thumbnail => (15.0, 0.48),
        };
        let [across, down] = [width, height].map(|cells| cells as f64 + 2.0 * BORDER);
        let cell = largest_cell.min(share * ROOM.0 / across).min(share * ROOM.1 / down);
        let mut picture = Self { width, height, cell, strokes: String::new() };
        let middle = ((width - 1) as f64 / 2.0, (height - 1) as f64 / 2.0);
        picture.put(middle, &block("wall", across, down));
        let squares = diagram.squares.iter().enumerate();
        let colours = Vec::from_iter(squares.map(|(index, square)| Some(colour(index, square.floor()?))));
        picture.floor(&colours);
        (1..width).for_each(|x| picture.put((x as f64 - 0.5, middle.1), &block("wall", LINE, height as f64)));
        (1..height).for_each(|y| picture.put((middle.0, y as f64 - 0.5), &block("wall", width as f64, LINE)));
        for (index, square) in diagram.floor().filter(|_| cell >= NAMED_CELL) {
            picture.put(picture.centre(index), &format!("\\cellname{{{}}}", some_of(&[&square.name], 1)));
        }
        picture
    }

    /// One stroke for each run of a colour, since TeX's memory has no room for one a cell.
    fn floor(&mut self, colours: &[Option<&str>]) {
        let mut first = 0;
        for run in colours.chunks(self.width + 2).flat_map(|row| row.chunk_by(PartialEq::eq)) {
            let (x, y) = self.centre(first);
            let length = run.len() as f64;
            if let Some(colour) = run[0] {
                self.put((x + (length - 1.0) / 2.0, y), &block(colour, length, 1.0));
            }
            first += run.len();
        }
    }

    fn centre(&self, square: usize) -> (f64, f64) {
        let stride = self.width + 2;
        ((square % stride) as f64 - 1.0, self.height as f64 - (square / stride) as f64)
    }

    fn put(&mut self, (x, y): (f64, f64), stroke: &str) {
        self.strokes += &format!("\\put({},{}){{{stroke}}}\n", rounded(x), rounded(y));
    }

    fn finish(self) -> String {
        let [across, down] = [self.width, self.height].map(|cells| cells as f64 + 2.0 * BORDER);
        let scale = self.cell / DRAWN_CELL;
        let corner = -0.5 - BORDER;
        let begin = format!("\\begin{{picture}}({across:.2},{down:.2})({corner},{corner})");
        format!("\\scalebox{{{scale:.3}}}{{{begin}\n{}\\end{{picture}}}}", self.strokes)
    }
}
