//! A board's rows to a level.

use std::collections::BTreeMap;

use super::named_crates::{self, RowAndColumn};
use super::run_length::expand;
use super::{Dialect, LevelEntry};
use crate::diagnostic::Error;
use crate::hash::{Map, Set};
use crate::limits::{BOARD_SIDE, BOARD_TOO_LARGE};
use crate::sokoban::level::CellNames;
use crate::sokoban::{Class, Crate, Direction, Level, Terrain};

/// None for a plain crate or target.
type Letter = Option<char>;

/// The crates and the targets of each class. The number tells apart classes that have no letter.
type Members = BTreeMap<(Letter, usize), (Vec<usize>, Vec<usize>)>;

/// What one sign of a board stands for: a wall, or floor with any agent, crate and target on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardTile {
    is_wall: bool,
    has_agent: bool,
    target: Option<Letter>,
    item: Option<Letter>,
}

impl BoardTile {
    pub const FLOOR: Self = Self { is_wall: false, has_agent: false, target: None, item: None };

    pub fn of(sign: char, dialect: Dialect) -> Option<Self> {
        use Dialect::{Mf8, Sokomind, Xsb};
        let floor = Self::FLOOR;
        let plain = Some(None);
        Some(match (dialect, sign) {
            (_, ' ' | '\t' | '\u{a0}') | (Xsb | Mf8, '-' | '_') => floor,
            (Xsb, '#') | (Mf8, 'H') | (Sokomind, 'O') => Self { is_wall: true, ..floor },
            (Xsb | Mf8, '.') | (Sokomind, 'S') => Self { target: plain, ..floor },
            (Xsb | Mf8, '$') | (Xsb, 'b') | (Sokomind, 'X') => Self { item: plain, ..floor },
            (Xsb | Mf8, '*') | (Xsb, 'B') => Self { item: plain, target: plain, ..floor },
            (Xsb, '@' | 'p') | (Mf8, 'a') | (Sokomind, 'R') => Self { has_agent: true, ..floor },
            (Xsb, '+' | 'P') | (Mf8, 'x' | 'X') => Self { has_agent: true, target: plain, ..floor },
            (Sokomind, 'o' | 'r' | 's' | 'x') => return None,
            (Sokomind, 'a'..='z') => Self { target: Some(Some(sign)), ..floor },
            (Sokomind, 'A'..='Z') => Self { item: Some(Some(sign.to_ascii_lowercase())), ..floor },
            _ => return None,
        })
    }

    /// Whether a row may start with it.
    pub fn can_border(self) -> bool {
        self.is_wall || self.item.is_some() && self.target.is_some()
    }

    fn decoration(self) -> Option<char> {
        match (self.item, self.target) {
            (Some(_), Some(_)) => Some('*'),
            (item, target) => item.map(|_| '$').or(target.map(|_| '.')),
        }
    }
}

impl Dialect {
    fn legend(self) -> &'static str {
        match self {
            Self::Xsb => {
                "# is a wall, @ the agent, $ a crate, . a target, * a crate on a target, \
                 + the agent on a target, and a space is floor"
            }
            Self::Mf8 => {
                "in MF8, H is a wall, a the agent, $ a crate, . a target, * a crate on a target, \
                 x the agent on a target, and _ is floor"
            }
            Self::Sokomind => {
                "in Sokomind, O is a wall, R the agent, X a crate, S a target, \
                 another capital a crate, its small letter that crate's target, and a space is floor"
            }
        }
    }

    pub fn wall(self) -> char {
        match self {
            Self::Xsb => '#',
            Self::Mf8 => 'H',
            Self::Sokomind => 'O',
        }
    }
}

/// The tiles of a board, without the empty columns at either side.
pub struct TileGrid<'a> {
    pub width: usize,
    pub height: usize,
    tiles: Vec<BoardTile>,
    /// Each row's line and text, and how many columns of it were dropped on the left.
    rows: Vec<(usize, String)>,
    indent: usize,
    entry: &'a LevelEntry,
    file: &'a str,
}

impl LevelEntry {
    pub fn picture<'a>(&'a self, file: &'a str) -> Result<TileGrid<'a>, Error> {
        self.damage.clone().map_or(Ok(()), Err)?;
        let rows = self.expanded_rows(file)?;
        let mut tiles: Vec<Vec<BoardTile>> = Vec::new();
        for (line, row) in &rows {
            let tile = |(column, sign): (usize, char)| {
                BoardTile::of(sign, self.dialect).ok_or_else(|| {
                    let message = format!("{sign:?} is not a sign of a board: {}", self.dialect.legend());
                    Error::new(file, message).on_line(*line).at_column(row, column)
                })
            };
            tiles.push(row.chars().enumerate().map(tile).collect::<Result<_, _>>()?);
        }
        let is_drawn = |tile: &BoardTile| *tile != BoardTile::FLOOR;
        let indent = tiles.iter().filter_map(|row| row.iter().position(is_drawn)).min().unwrap_or(0);
        let last = tiles.iter().filter_map(|row| row.iter().rposition(is_drawn)).max();
        let width = last.map_or(0, |last| last + 1 - indent);
        if width > BOARD_SIDE {
            return Err(Error::new(file, BOARD_TOO_LARGE).on_line(self.line));
        }
        let padded = |row: Vec<BoardTile>| {
            row.into_iter().chain(std::iter::repeat(BoardTile::FLOOR)).skip(indent).take(width)
        };
        let tiles = tiles.into_iter().flat_map(padded).collect();
        Ok(TileGrid { width, height: rows.len(), tiles, rows, indent, entry: self, file })
    }

    fn expanded_rows(&self, file: &str) -> Result<Vec<(usize, String)>, Error> {
        // Indentation and padding are not part of the board, so they have some room of their own.
        const LONGEST_ROW: usize = 4 * BOARD_SIDE;
        let mut rows = Vec::new();
        for (text, line) in self.rows.split('\n').zip(self.line..) {
            let error = |message: &str| Error::new(file, message).on_line(line);
            let signs = expand(text.chars().enumerate(), LONGEST_ROW * BOARD_SIDE);
            let signs = signs
                .map_err(|(column, flaw)| error(flaw.message(BOARD_TOO_LARGE)).at_column(text, column))?;
            for row in signs.strip_suffix(&['|']).unwrap_or(&signs).split(|&sign| sign == '|') {
                if row.len() > LONGEST_ROW || rows.len() == BOARD_SIDE {
                    return Err(error(BOARD_TOO_LARGE));
                }
                rows.push((line, row.iter().collect()));
            }
        }
        if rows.iter().all(|(_, row): &(usize, String)| row.trim().is_empty()) {
            return Err(Error::new(file, "the level has no rows").on_line(self.line));
        }
        Ok(rows)
    }
}

impl TileGrid<'_> {
    pub fn crates(&self) -> usize {
        self.tiles.iter().filter(|tile| tile.item.is_some()).count()
    }

    pub fn level(&self) -> Result<Level, Error> {
        let agent = self.agent()?;
        let terrain = self.terrain(agent)?;
        let is_inside = |&cell: &usize| matches!(terrain[cell], Terrain::Floor | Terrain::Sealed);
        let inside = || (0..terrain.len()).filter(is_inside);
        let left = inside().map(|cell| cell % self.width).min().unwrap_or(1);
        let bottom = inside().next_back().unwrap_or(0) / self.width;
        let (crates, classes) = crates_and_classes(self.members(inside())?);
        let outside = (0..terrain.len()).filter(|cell| !is_inside(cell));
        let decoration = outside.filter_map(|cell| Some((cell, self.tiles[cell].decoration()?))).collect();
        let cell_names = CellNames::Counted { origin: (bottom + 1) * self.width + left - 1 };
        Ok(Level { width: self.width, terrain, agent, crates, classes, decoration, cell_names })
    }

    fn agent(&self) -> Result<usize, Error> {
        let mut agents = (0..self.tiles.len()).filter(|&cell| self.tiles[cell].has_agent);
        match (agents.next(), agents.next()) {
            (Some(agent), None) => Ok(agent),
            (None, _) => {
                let hint = if self.lacks_a_bottom() { self.ending() } else { String::new() };
                Err(Error::new(self.file, format!("the board has no agent{hint}")).on_line(self.rows[0].0))
            }
            (Some(first), Some(second)) => {
                let message =
                    format!("the board has two agents: in {} and in {}", self.spot(first), self.spot(second));
                Err(self.error(second, message))
            }
        }
    }

    fn terrain(&self, agent: usize) -> Result<Vec<Terrain>, Error> {
        let of_tile = |tile: &BoardTile| if tile.is_wall { Terrain::Wall } else { Terrain::Outside };
        let mut terrain: Vec<Terrain> = self.tiles.iter().map(of_tile).collect();
        let mut seen = vec![false; self.tiles.len()];
        let room = self.region(agent, &mut seen);
        if let Some(&gap) = room.iter().find(|&&cell| self.is_on_edge(cell)) {
            let hint = if gap / self.width + 1 == self.height { self.ending() } else { String::new() };
            let message =
                format!("the border is open: the agent can walk out through {}{hint}", self.spot(gap));
            return Err(self.error(gap, message));
        }
        room.iter().for_each(|&cell| terrain[cell] = Terrain::Floor);
        for start in (0..self.tiles.len()).filter(|&cell| self.tiles[cell].item.is_some()) {
            let region = self.region(start, &mut seen);
            if !region.iter().any(|&cell| self.is_on_edge(cell)) {
                region.iter().for_each(|&cell| terrain[cell] = Terrain::Sealed);
            }
        }
        Ok(terrain)
    }

    /// The cells not yet `seen` that are joined to `start` past no wall, nearest first.
    fn region(&self, start: usize, seen: &mut [bool]) -> Vec<usize> {
        let mut region = Vec::new();
        let mut done = 0;
        let mut visit = |cell: usize, region: &mut Vec<usize>| {
            if self.tiles.get(cell).is_some_and(|tile| !tile.is_wall) && !seen[cell] {
                seen[cell] = true;
                region.push(cell);
            }
        };
        visit(start, &mut region);
        // A step off one side comes in at the other, which joins only cells that are outside anyway.
        while let Some(&cell) = region.get(done) {
            Direction::ALL.iter().for_each(|direction| visit(direction.from(cell, self.width), &mut region));
            done += 1;
        }
        region
    }

    /// The last row has a gap, and the walls close in no room.
    fn lacks_a_bottom(&self) -> bool {
        let mut seen = vec![false; self.tiles.len()];
        let is_room =
            |region: Vec<usize>| !region.is_empty() && !region.iter().any(|&it| self.is_on_edge(it));
        self.tiles.iter().rev().take(self.width).any(|tile| !tile.is_wall)
            && !(0..self.tiles.len()).map(|cell| self.region(cell, &mut seen)).any(is_room)
    }

    fn is_on_edge(&self, cell: usize) -> bool {
        [0, self.width - 1].contains(&(cell % self.width))
            || [0, self.height - 1].contains(&(cell / self.width))
    }

    /// A crate's or a target's class is that of its letter, unless a note names it.
    fn members(&self, inside: impl Iterator<Item = usize>) -> Result<Members, Error> {
        let mut named_crates = Map::default();
        let mut named_targets: Map<usize, Vec<_>> = Map::default();
        for ((line, note), number) in self.entry.named_crates.iter().zip(1..) {
            let error = |message: &str| Error::new(self.file, message).on_line(*line);
            let expected =
                "expected a letter, crates and targets by row and column: Named crates A: 2,3 -> 2,5";
            let class = named_crates::read(note).ok_or_else(|| error(expected))?;
            let key = (class.letter, if class.letter.is_some() { 0 } else { number });
            let missing = |what: &str, (row, column): RowAndColumn| {
                let place = format!("row {row}, column {column}");
                error(&format!("this note names a {what} in {place}, where the board has none"))
            };
            for position in class.crates {
                let cell = self.cell_at(position).filter(|&cell| self.tiles[cell].item.is_some());
                named_crates.insert(cell.ok_or_else(|| missing("crate", position))?, key);
            }
            for position in class.targets {
                let cell = self.cell_at(position).filter(|&cell| self.tiles[cell].target.is_some());
                let keys = named_targets.entry(cell.ok_or_else(|| missing("target", position))?).or_default();
                if !keys.contains(&key) {
                    keys.push(key);
                }
            }
        }
        let mut members = Members::new();
        for cell in inside {
            let BoardTile { item, target, .. } = self.tiles[cell];
            if let Some(letter) = item {
                members.entry(named_crates.remove(&cell).unwrap_or((letter, 0))).or_default().0.push(cell);
            }
            if let Some(letter) = target {
                for key in named_targets.remove(&cell).unwrap_or_else(|| vec![(letter, 0)]) {
                    members.entry(key).or_default().1.push(cell);
                }
            }
        }
        Ok(members)
    }

    fn cell_at(&self, (row, column): RowAndColumn) -> Option<usize> {
        let is_on_board = (1..=self.height).contains(&row) && (1..=self.width).contains(&column);
        is_on_board.then(|| (row - 1) * self.width + column - 1)
    }

    fn spot(&self, cell: usize) -> String {
        format!("row {}, column {}", cell / self.width + 1, cell % self.width + self.indent + 1)
    }

    /// A hint that the board was cut short, if anything follows it.
    fn ending(&self) -> String {
        if !self.entry.is_followed {
            return String::new();
        }
        format!(" (a blank line or other text ends this board after line {})", self.rows[self.height - 1].0)
    }

    fn error(&self, cell: usize, message: String) -> Error {
        let (line, row) = &self.rows[cell / self.width];
        Error::new(self.file, message).on_line(*line).at_column(row, cell % self.width + self.indent)
    }
}

/// Plain crates are `c1`, `c2`, …; lettered ones are `a`, or `a1`, `a2`, … where the letter repeats.
fn crates_and_classes(members: Members) -> (Vec<Crate>, Vec<Class>) {
    let mut crates = Vec::new();
    let mut classes = Vec::new();
    let mut taken = Set::default();
    // Plain crates come last, and pass over any name that crates lettered C have taken.
    for ((letter, _), (cells, targets)) in members.into_iter().rev() {
        let numbered = (1..).map(|number| format!("{}{number}", letter.unwrap_or('c')));
        let names = letter.filter(|_| cells.len() == 1).map(String::from).into_iter().chain(numbered);
        let names = names.filter(|name| taken.insert(name.clone()));
        let class = classes.len();
        crates.extend(cells.into_iter().zip(names).map(|(cell, name)| Crate { name, cell, class }));
        classes.push(Class { letter, targets });
    }
    crates.sort_by_key(|item| item.cell);
    (crates, classes)
}
