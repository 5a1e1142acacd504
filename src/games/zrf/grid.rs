//! A `grid`: squares named by one label of each dimension.

use super::node::{SExpr, ZrfResult};
use crate::limits::{BOARD_SIDE, BOARD_TOO_LARGE};

const MOST_DIMENSIONS: usize = 16;

/// A `grid` of a Zillions board. Its cells are numbered with the last dimension running fastest.
pub struct ZrfGrid {
    pub dimensions: Vec<Dimension>,
    /// The pixel at the middle of the first cell.
    start: [i64; 2],
}

/// One axis of a grid, with its labels.
pub struct Dimension {
    pub labels: Vec<String>,
    /// The step in pixels from one label to the next.
    pub pixels: [i64; 2],
}

/// The middle of a rectangle given by its left, top, right and bottom.
pub fn middle(rectangle: &[SExpr]) -> [i64; 2] {
    [0, 1].map(|axis| (pixel(rectangle, axis) + pixel(rectangle, axis + 2)) / 2)
}

/// Pixels are no part of the rules, so a bad one is no error.
fn pixel(numbers: &[SExpr], index: usize) -> i64 {
    numbers.get(index).and_then(|number| number.number::<i32>().ok()).unwrap_or(0).into()
}

impl ZrfGrid {
    pub fn read(form: &SExpr) -> ZrfResult<Self> {
        let mut grid = Self { dimensions: Vec::new(), start: [0, 0] };
        for part in form.arguments() {
            match part.call() {
                ("start-rectangle", rectangle) => grid.start = middle(rectangle),
                ("dimensions", dimensions) => dimensions.iter().try_for_each(|it| grid.extend(it))?,
                ("directions", _) => {}
                _ => return Err(part.unexpected("`start-rectangle`, `dimensions` or `directions`")),
            }
        }
        if grid.dimensions.is_empty() { Err(form.at.fault("the grid has no `dimensions`")) } else { Ok(grid) }
    }

    fn extend(&mut self, dimension: &SExpr) -> ZrfResult<()> {
        let [labels, rest @ ..] = dimension.list()? else { return Err(dimension.unexpected("labels")) };
        let labels: Vec<String> = labels.name()?.split('/').take(BOARD_SIDE + 1).map(str::to_owned).collect();
        if labels.len() > BOARD_SIDE || self.cells() * labels.len() > BOARD_SIDE * BOARD_SIDE {
            return Err(dimension.at.fault(BOARD_TOO_LARGE));
        }
        if self.dimensions.len() == MOST_DIMENSIONS {
            return Err(dimension.at.fault("the grid has more than the limit of 16 dimensions"));
        }
        let offsets = rest.first().and_then(|offsets| offsets.list().ok()).unwrap_or_default();
        self.dimensions.push(Dimension { labels, pixels: [pixel(offsets, 0), pixel(offsets, 1)] });
        Ok(())
    }

    pub fn cells(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.labels.len()).product()
    }

    /// Each dimension with the index of the cell's label in it.
    fn indexes(&self, cell: usize) -> impl Iterator<Item = (&Dimension, usize)> {
        let mut stride = self.cells();
        self.dimensions.iter().map(move |dimension| {
            stride /= dimension.labels.len();
            (dimension, cell / stride % dimension.labels.len())
        })
    }

    pub fn name(&self, cell: usize) -> String {
        self.indexes(cell).map(|(dimension, index)| dimension.labels[index].as_str()).collect()
    }

    pub fn pixel(&self, cell: usize) -> [i64; 2] {
        self.indexes(cell).fold(self.start, |[x, y], (dimension, index)| {
            [x + dimension.pixels[0] * index as i64, y + dimension.pixels[1] * index as i64]
        })
    }

    /// Offsets that are left out are 0.
    pub fn step(&self, cell: usize, offsets: &[i32]) -> Option<usize> {
        let offsets = offsets.iter().chain(std::iter::repeat(&0));
        self.indexes(cell).zip(offsets).try_fold(0, |target, ((dimension, index), &offset)| {
            let index = index.checked_add_signed(offset as isize)?;
            (index < dimension.labels.len()).then(|| target * dimension.labels.len() + index)
        })
    }
}
