//! The cells of a map as points of the plane. Levels of facts and diagrams of theories are both laid out here.

use super::level::CellNames;
use super::{Direction, Level, Terrain};
use crate::hash::Map;
use crate::logic::Term;

/// A column, and a row counted from the top.
pub type GridPoint = (i64, i64);

/// For each cell of a map, the cells that it leads to, each with a label that names the direction.
pub type Exits<Label> = Map<Term, Vec<(Term, Label)>>;

/// A point of the plane for each cell of a map.
pub struct Embedding {
    /// The cells, in the order in which they were placed.
    pub cells: Vec<Term>,
    pub points: Map<Term, GridPoint>,
}

/// An embedding as a rectangle with a margin of one square all round. Squares are numbered row by row from the top left.
pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// The square of each cell.
    pub squares: Map<Term, usize>,
}

impl Embedding {
    /// Places every cell that can be reached from `origin`, breadth first.
    ///
    /// The error is the first exit whose label is no direction, or that contradicts the cells placed before it.
    pub fn by_directions<Label: Copy>(
        origin: Term,
        exits: &Exits<Label>,
        direction_of: impl Fn(Label) -> Option<Direction>,
    ) -> Result<Self, (Term, Term, Label)> {
        let mut placed = Self::from_iter([(origin, (0, 0))]);
        let mut cell_at = Map::from_iter([((0, 0), origin)]);
        let mut done = 0;
        while let Some(&from) = placed.cells.get(done) {
            for &(to, label) in exits.get(&from).into_iter().flatten() {
                let there = beside(placed.points[&from], direction_of(label).ok_or((from, to, label))?);
                match (placed.points.insert(to, there), cell_at.insert(there, to)) {
                    (None, None) => placed.cells.push(to),
                    known if known == (Some(there), Some(to)) => {}
                    _ => return Err((from, to, label)),
                }
            }
            done += 1;
        }
        Ok(placed)
    }

    /// How many columns and rows lie between two cells.
    pub fn offset(&self, from: Term, to: Term) -> Option<GridPoint> {
        let (from, to) = (self.points.get(&from)?, self.points.get(&to)?);
        Some((to.0 - from.0, to.1 - from.1))
    }

    /// Returns `None` unless the cells lie side by side.
    pub fn direction(&self, from: Term, to: Term) -> Option<Direction> {
        let offset = self.offset(from, to)?;
        Direction::ALL.into_iter().find(|&direction| beside((0, 0), direction) == offset)
    }

    /// Returns `None` if there are no cells, or if they span more than `largest_side` columns or rows.
    pub fn raster(&self, largest_side: usize) -> Option<Raster> {
        let extent = |axis: fn(&GridPoint) -> i64| {
            let first = self.points.values().map(axis).min()?;
            let side = (self.points.values().map(axis).max()? - first + 1) as usize;
            (side <= largest_side).then_some((first - 1, side + 2))
        };
        let (left, width) = extent(|point| point.0)?;
        let (top, height) = extent(|point| point.1)?;
        let square = |&(x, y): &GridPoint| (y - top) as usize * width + (x - left) as usize;
        let squares = self.points.iter().map(|(&cell, point)| (cell, square(point))).collect();
        Some(Raster { width, height, squares })
    }
}

impl Raster {
    /// A level without crates, with walls around the floor.
    pub fn empty_level(&self, agent: usize, cell_names: CellNames) -> Level {
        let &Self { width, height, ref squares } = self;
        let mut terrain = vec![Terrain::Outside; width * height];
        for &square in squares.values() {
            for middle in [square - width, square, square + width] {
                terrain[middle - 1..=middle + 1].fill(Terrain::Wall);
            }
        }
        squares.values().for_each(|&square| terrain[square] = Terrain::Floor);
        Level {
            width,
            terrain,
            agent,
            crates: Vec::new(),
            classes: Vec::new(),
            decoration: Vec::new(),
            cell_names,
        }
    }
}

impl FromIterator<(Term, GridPoint)> for Embedding {
    fn from_iter<I: IntoIterator<Item = (Term, GridPoint)>>(placed: I) -> Self {
        let mut embedding = Self { cells: Vec::new(), points: Map::default() };
        for (cell, point) in placed {
            if embedding.points.insert(cell, point).is_none() {
                embedding.cells.push(cell);
            }
        }
        embedding
    }
}

/// The next point in a direction.
pub fn beside((x, y): GridPoint, direction: Direction) -> GridPoint {
    [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)][direction as usize]
}
