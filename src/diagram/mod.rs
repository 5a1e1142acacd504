//! One picture of a state, which the terminal, the page and LaTeX each draw in their own way.
//!
//! A [`DiagramTemplate`] is made once for a map, from a level or by inference from any theory whose map is a grid.
//! It turns the fluents of each state into a [`Diagram`].

mod inference;

pub use self::inference::TheoryHints;
use crate::hash::Map;
use crate::logic::{Term, Terms};
use crate::sokoban::binding::LevelBinding;
use crate::sokoban::{Level, Terrain};

/// The sign of the agent.
pub const AGENT: char = '@';
/// The sign of a target that does not belong to one thing alone.
pub const ANY_TARGET: char = '.';

/// A state on its grid, however wrong the state is: things may share a square, or be on several.
#[derive(Clone, Debug)]
pub struct Diagram {
    pub width: usize,
    /// Row by row from the top left. No floor lies on the edge.
    pub squares: Vec<DiagramSquare>,
    /// Each sign that is shown, with the fluent that it stands for.
    pub legend: Vec<(char, String)>,
    /// A short name for each sign of something that belongs to another thing, such as `key a`.
    pub belongings: Vec<(char, String)>,
}

/// What a diagram has at one position.
#[derive(Clone, Debug)]
pub enum DiagramSquare {
    Outside,
    Wall,
    Floor(FloorSquare),
}

/// A cell of the theory's map, with what is on it.
#[derive(Clone, Debug)]
pub struct FloorSquare {
    pub name: String,
    /// The sign of each thing on it.
    pub things: String,
    /// The lower-case sign of the thing that the goal wants here, or [`ANY_TARGET`].
    pub target: Option<char>,
}

/// How a diagram shows one atom, such as `crate(a, loc2-3)`.
#[derive(Clone, Copy)]
pub struct Marker {
    /// [`AGENT`], `$` for a plain crate, or else a capital or a digit.
    pub sign: char,
    pub square: usize,
    /// Whether the thing is on a target of its own.
    pub is_home: bool,
}

/// A map's empty diagram, and a marker for each atom that can be shown on it.
pub struct DiagramTemplate {
    pub blank: Diagram,
    pub markers: Map<Term, Marker>,
}

impl Diagram {
    fn new(width: usize, squares: Vec<DiagramSquare>) -> Self {
        Self { width, squares, legend: Vec::new(), belongings: Vec::new() }
    }

    /// The squares that are floor, each with its number.
    pub fn floor(&self) -> impl Iterator<Item = (usize, &FloorSquare)> {
        self.squares.iter().enumerate().filter_map(|(index, square)| Some((index, square.floor()?)))
    }

    /// A square that is the target of two different things becomes one for any.
    fn add_target(&mut self, square: usize, sign: char) {
        if let DiagramSquare::Floor(FloorSquare { target, .. }) = &mut self.squares[square] {
            *target = Some(if target.is_none_or(|known| known == sign) { sign } else { ANY_TARGET });
        }
    }
}

impl DiagramSquare {
    fn named(name: String) -> Self {
        Self::Floor(FloorSquare { name, things: String::new(), target: None })
    }

    pub fn floor(&self) -> Option<&FloorSquare> {
        if let Self::Floor(floor) = self { Some(floor) } else { None }
    }
}

impl DiagramTemplate {
    /// The template of a Sokoban level. Its squares are numbered as the level's cells are.
    pub fn of_level(level: &Level, markers: Map<Term, Marker>) -> Self {
        let square = |(cell, terrain): (usize, &Terrain)| match terrain {
            Terrain::Outside => DiagramSquare::Outside,
            Terrain::Wall => DiagramSquare::Wall,
            Terrain::Floor | Terrain::Sealed => DiagramSquare::named(level.cell_name(cell)),
        };
        let mut blank = Diagram::new(level.width, level.terrain.iter().enumerate().map(square).collect());
        for class in &level.classes {
            class.targets.iter().for_each(|&cell| blank.add_target(cell, class.letter.unwrap_or(ANY_TARGET)));
        }
        Self { blank, markers }
    }

    /// The diagram of the state in which these atoms hold.
    pub fn draw(&self, atoms: &[Term]) -> Diagram {
        let mut diagram = self.blank.clone();
        let markers = || atoms.iter().filter_map(|atom| self.markers.get(atom));
        for marker in markers() {
            if let DiagramSquare::Floor(floor) = &mut diagram.squares[marker.square] {
                floor.things.push(marker.sign);
            }
        }
        diagram.legend.retain(|&(sign, _)| markers().any(|marker| marker.sign == sign));
        diagram
    }

    /// The square that this atom puts the agent on, if it is about the agent.
    pub fn agent_square(&self, atom: Term) -> Option<usize> {
        self.markers.get(&atom).filter(|marker| marker.sign == AGENT).map(|marker| marker.square)
    }
}

/// The markers of those atoms that put a level's agent or one of its crates on a cell.
pub fn level_markers(binding: &LevelBinding, atoms: &[Term], terms: &Terms) -> Map<Term, Marker> {
    let level = &binding.level;
    let crate_sign = |class: usize| level.classes[class].letter.map_or('$', |it| it.to_ascii_uppercase());
    let marker = |&atom: &Term| {
        let (square, class) = binding.locate(atom, terms)?;
        let is_home = class.is_some_and(|class| level.is_target_of(class, square));
        Some((atom, Marker { sign: class.map_or(AGENT, crate_sign), square, is_home }))
    };
    atoms.iter().filter_map(marker).collect()
}
