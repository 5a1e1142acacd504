//! A state drawn on its grid, however wrong it is: things may share a cell, or be in several.

#[derive(Clone, Debug)]
pub struct Sketch {
    pub width: usize,
    /// Row by row from the top. None where there is no cell.
    pub tiles: Vec<Option<Tile>>,
    /// Each sign on it, with the fluent that it stands for.
    pub legend: Vec<(char, String)>,
    /// A short name for each sign of what belongs to another thing, such as `key a`.
    pub belongings: Vec<(char, String)>,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub name: String,
    /// A sign for each thing on it: `@` for the agent, and else a capital or a digit.
    pub things: String,
    /// The lower-case sign of the thing that the goal wants here, or `.` for any.
    pub target: Option<char>,
}

impl Sketch {
    /// The most things on one tile.
    pub fn depth(&self) -> usize {
        self.tiles.iter().flatten().map(|tile| tile.things.len()).max().unwrap_or(0).clamp(1, 4)
    }

    /// With walls around it, and each tile `depth` signs wide.
    pub fn rows(&self, depth: usize) -> Vec<String> {
        let wall = "#".repeat(depth);
        let tile = |tile: &Option<Tile>| match tile {
            None => wall.clone(),
            Some(Tile { things, target, .. }) if things.is_empty() => {
                format!("{:depth$}", target.unwrap_or(' '))
            }
            Some(Tile { things, .. }) => format!("{things:depth$.depth$}"),
        };
        let rows = self
            .tiles
            .chunks(self.width)
            .map(|row| format!("#{}#", row.iter().map(tile).collect::<String>()));
        let edge = "#".repeat(self.width * depth + 2);
        [edge.clone()].into_iter().chain(rows).chain([edge]).collect()
    }
}
