//! The squares, the steps between them, and the zones.

use super::grid::{ZrfGrid, middle};
use super::names::NameTable;
use super::node::{SExpr, SourceLine, ZrfResult};
use crate::hash::{Map, Set};
use crate::limits::{BOARD_SIDE, BOARD_TOO_LARGE};
use crate::watch;

/// The number of a square of a Zillions board.
pub type SquareId = u16;
pub const NOWHERE: SquareId = SquareId::MAX;

/// A direction on a Zillions board: twice the number of its name, plus one for its opposite.
pub type DirectionId = u16;

/// For any table with an entry for each square and each direction, piece, flag or test of a goal.
const MOST_ENTRIES: usize = 8_000_000;

/// The board of a Zillions game: its squares, the steps between them, and its zones.
pub struct ZrfBoard {
    pub squares: NameTable,
    pub directions: NameTable,
    pub zone_names: NameTable,
    /// The squares that are neither killed nor `dummy`, in order.
    pub real: Vec<SquareId>,
    /// By square. None if it is not real.
    pub pixels: Vec<Option<[i64; 2]>>,
    pub grids: Vec<ZrfGrid>,
    /// By direction, then square.
    steps: Vec<Vec<SquareId>>,
    /// By player, then the number of a direction's name.
    symmetry: Vec<Vec<u16>>,
    /// By zone and player. The squares are sorted.
    zones: Map<(u16, u16), Vec<SquareId>>,
}

impl ZrfBoard {
    pub fn read(form: &SExpr, players: &NameTable) -> ZrfResult<Self> {
        let mut board = Self {
            squares: NameTable::new("square", NOWHERE),
            directions: NameTable::new("direction", 2000),
            zone_names: NameTable::new("zone", 10_000),
            real: Vec::new(),
            pixels: Vec::new(),
            grids: Vec::new(),
            steps: Vec::new(),
            symmetry: Vec::new(),
            zones: Map::default(),
        };
        let mut cells = 0;
        for part in form.arguments() {
            board.add_squares(part, &mut cells)?;
        }
        for (index, part) in form.parts("grid").enumerate() {
            board.link_grid(index, part)?;
        }
        form.parts("links").try_for_each(|part| board.link(part))?;
        let entries = |head: &'static str| form.parts(head).flat_map(SExpr::arguments);
        board.unlink(entries("unlink").chain(entries("kill-positions")))?;
        for name in entries("kill-positions").chain(entries("dummy")) {
            board.pixels[usize::from(board.squares.known(name)?)] = None;
        }
        board.real = board.all().filter(|&square| board.pixels[usize::from(square)].is_some()).collect();
        board.add_opposites();
        board.symmetry = vec![(0..board.directions.count() as u16).collect(); players.count()];
        form.parts("symmetry").try_for_each(|part| board.add_symmetry(part, players))?;
        form.parts("zone").try_for_each(|part| board.add_zone(part, players))?;
        Ok(board)
    }

    pub fn size(&self) -> usize {
        self.squares.count()
    }

    pub fn all(&self) -> std::ops::Range<SquareId> {
        0..self.size() as SquareId
    }

    /// The direction is read through the player's `symmetry`.
    #[inline]
    pub fn step(&self, from: SquareId, direction: DirectionId, player: u16) -> SquareId {
        let named = self.symmetry[usize::from(player)][usize::from(direction / 2)];
        self.steps[usize::from(named * 2 + direction % 2)][usize::from(from)]
    }

    pub fn neighbours(&self, of: SquareId) -> impl Iterator<Item = SquareId> {
        self.steps.iter().step_by(2).map(move |steps| steps[usize::from(of)]).filter(|&end| end != NOWHERE)
    }

    pub fn zone(&self, zone: u16, player: u16) -> &[SquareId] {
        self.zones.get(&(zone, player)).map_or(&[], Vec::as_slice)
    }

    /// Reads `n` or `(opposite n)`.
    pub fn direction(&self, node: &SExpr) -> ZrfResult<DirectionId> {
        match node.call() {
            ("opposite", [direction]) => Ok(self.direction(direction)? ^ 1),
            _ => Ok(self.directions.known(node)? * 2),
        }
    }

    pub fn check_room(&self, count: usize, things: &str, at: SourceLine) -> ZrfResult<()> {
        if count * self.size() <= MOST_ENTRIES {
            return Ok(());
        }
        Err(at.fault(format!("the {things} times the squares are more than the limit of 8,000,000")))
    }

    pub fn bytes(&self) -> usize {
        self.size() * (150 + self.steps.len() * size_of::<SquareId>())
    }

    /// `cells` counts a square each time it is defined.
    fn add_squares(&mut self, part: &SExpr, cells: &mut usize) -> ZrfResult<()> {
        let mut add = |name: &str, pixel: Option<[i64; 2]>| {
            *cells += 1;
            watch::tick();
            let square = self.squares.add(name, part.at)?;
            if usize::from(square) == self.pixels.len() {
                self.pixels.push(pixel);
            }
            let is_too_large = self.pixels.len().max(*cells / 2) > BOARD_SIDE * BOARD_SIDE;
            if is_too_large { Err(part.at.fault(BOARD_TOO_LARGE)) } else { Ok(()) }
        };
        match part.call() {
            ("grid", _) => {
                let grid = ZrfGrid::read(part)?;
                (0..grid.cells()).try_for_each(|cell| add(&grid.name(cell), Some(grid.pixel(cell))))?;
                self.grids.push(grid);
                Ok(())
            }
            ("positions", squares) => squares.iter().try_for_each(|square| match square.call() {
                ("", _) => Err(square.unexpected("a square and its rectangle")),
                (name, rectangle) => add(name, Some(middle(rectangle))),
            }),
            ("dummy", names) => names.iter().try_for_each(|name| add(name.name()?, None)),
            ("links" | "unlink" | "kill-positions" | "symmetry" | "zone" | "image", _) => Ok(()),
            _ => Err(part.unexpected("a part of a board")),
        }
    }

    /// The index of the direction's steps.
    fn declare_direction(&mut self, name: &SExpr) -> ZrfResult<usize> {
        let named = self.directions.declare(name)?;
        self.check_room(self.directions.count(), "directions", name.at)?;
        let size = self.size();
        self.steps.resize_with(self.directions.count() * 2, || vec![NOWHERE; size]);
        Ok(usize::from(named) * 2)
    }

    fn link_grid(&mut self, index: usize, form: &SExpr) -> ZrfResult<()> {
        let grid = &self.grids[index];
        let squares: Vec<SquareId> =
            (0..grid.cells()).filter_map(|cell| self.squares.get(&grid.name(cell))).collect();
        for (count, entry) in form.parts("directions").flat_map(SExpr::arguments).enumerate() {
            let [name, offsets @ ..] = entry.list()? else { return Err(entry.unexpected("a direction")) };
            let offsets: Vec<i32> = offsets.iter().map(SExpr::number).collect::<ZrfResult<_>>()?;
            self.check_room(count, "directions", entry.at)?;
            let direction = self.declare_direction(name)?;
            for (cell, &square) in squares.iter().enumerate() {
                watch::tick();
                if let Some(target) = self.grids[index].step(cell, &offsets) {
                    self.steps[direction][usize::from(square)] = squares[target];
                }
            }
        }
        Ok(())
    }

    fn link(&mut self, form: &SExpr) -> ZrfResult<()> {
        let [name, pairs @ ..] = form.arguments() else { return Err(form.unexpected("a direction to link")) };
        let direction = self.declare_direction(name)?;
        for pair in pairs {
            let [from, to] = pair.list()? else { return Err(pair.unexpected("two squares")) };
            self.steps[direction][usize::from(self.squares.known(from)?)] = self.squares.known(to)?;
        }
        Ok(())
    }

    /// A square loses every step to and from it, two squares those between them, and a square with a
    /// direction that one step.
    fn unlink<'a>(&mut self, entries: impl Iterator<Item = &'a SExpr>) -> ZrfResult<()> {
        let (mut isolated, mut pairs) = (vec![false; self.size()], Set::default());
        for entry in entries {
            match entry.list() {
                Err(_) => isolated[usize::from(self.squares.known(entry)?)] = true,
                Ok([from, second]) => {
                    let from = self.squares.known(from)?;
                    if let Some(named) = self.directions.find(second) {
                        self.steps[usize::from(named) * 2][usize::from(from)] = NOWHERE;
                    } else {
                        let to = self.squares.known(second)?;
                        pairs.extend([(from, to), (to, from)]);
                    }
                }
                Ok(_) => return Err(entry.unexpected("a square, two squares, or a square and a direction")),
            }
        }
        for (from, to) in self.steps.iter_mut().flat_map(|steps| (0..NOWHERE).zip(steps)) {
            let is_isolated = |square: SquareId| isolated[usize::from(square)];
            if *to != NOWHERE && (is_isolated(from) || is_isolated(*to) || pairs.contains(&(from, *to))) {
                *to = NOWHERE;
            }
        }
        Ok(())
    }

    fn add_opposites(&mut self) {
        for direction in (0..self.steps.len()).step_by(2) {
            for from in self.all().rev() {
                let to = self.steps[direction][usize::from(from)];
                if to != NOWHERE {
                    self.steps[direction + 1][usize::from(to)] = from;
                }
            }
        }
    }

    fn add_symmetry(&mut self, form: &SExpr, players: &NameTable) -> ZrfResult<()> {
        let [player, pairs @ ..] = form.arguments() else {
            return Err(form.unexpected("a player's symmetry"));
        };
        let symmetry = &mut self.symmetry[usize::from(players.known(player)?)];
        for pair in pairs {
            let [written, meant] = pair.list()? else { return Err(pair.unexpected("two directions")) };
            symmetry[usize::from(self.directions.known(written)?)] = self.directions.known(meant)?;
        }
        Ok(())
    }

    fn add_zone(&mut self, form: &SExpr, players: &NameTable) -> ZrfResult<()> {
        let mut owners = Set::default();
        let mut squares = Vec::new();
        for part in form.arguments().iter().filter(|part| part.head() != "name" && !part.is_presentation()) {
            for name in part.arguments() {
                match part.head() {
                    "players" => _ = owners.insert(players.known(name)?),
                    "positions" => squares.push(self.squares.known(name)?),
                    _ => return Err(part.unexpected("`name`, `players` or `positions`")),
                }
            }
        }
        let zone = self.zone_names.declare(form.field("name")?)?;
        for owner in owners {
            let all = self.zones.entry((zone, owner)).or_default();
            all.extend(&squares);
            all.sort();
            all.dedup();
        }
        Ok(())
    }
}
