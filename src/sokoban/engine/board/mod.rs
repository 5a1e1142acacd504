//! A level as the engine sees it: the floor and targets, which never change, and a position on them.
//!
//! A crate's *slot* is its index in a position. Crates that share their targets form a *class*, and have consecutive slots.

mod cells;
pub mod cpu;
mod grid;
mod push_graph;
mod ring;
mod sides;
mod symmetry;
pub mod walk;
mod walker;

use std::ops::Range;

pub use self::cells::{CellSet, with_stack};
pub use self::grid::Grid;
pub use self::push_graph::{PushGraph, UNREACHABLE};
pub use self::ring::Ring;
pub use self::sides::CrateSides;
use self::symmetry::Symmetries;
pub use self::walker::Walker;
use crate::hash::scrambled;
use crate::search::{Budget, Limit};
use crate::sokoban::{Direction, Level, Terrain};

/// The parts of a level that never change, with its starting position. `N` is the number of words in a set of
/// cells.
pub struct Board<const N: usize> {
    pub grid: Grid,
    pub floor: CellSet<N>,
    /// The targets of all classes.
    pub targets: CellSet<N>,
    /// Where a crate of some class could still reach a target. The other floor cells are the dead squares.
    pub live: CellSet<N>,
    pub classes: Vec<CrateClass<N>>,
    /// For each slot, the index of its crate's class.
    pub class_of: Vec<usize>,
    pub start: Position<N>,
    pub pushes: PushGraph,
    pub symmetries: Symmetries,
}

/// Crates that share their targets, and so can stand in for each other.
pub struct CrateClass<const N: usize> {
    pub slots: Range<usize>,
    pub targets: CellSet<N>,
    pub live: CellSet<N>,
}

/// Where the agent and the crates are.
#[derive(Clone)]
pub struct Position<const N: usize> {
    pub agent: usize,
    pub crates: CellSet<N>,
    /// The crates' cells by slot, class after class. The exact searches keep them ascending within each, so that crates
    /// which can stand in for each other make one state however they are shuffled.
    pub cells: Vec<usize>,
}

/// Whether a search pushes crates forwards from the start, or pulls them backwards from the solved board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Push,
    Pull,
}

impl Way {
    pub fn opposite(self) -> Self {
        if self == Self::Push { Self::Pull } else { Self::Push }
    }
}

/// One push or pull: the crate's cells, and the agent's afterwards.
#[derive(Clone, Copy)]
pub struct CrateStep {
    pub from: usize,
    pub to: usize,
    pub agent: usize,
}

impl CrateStep {
    /// The crate on `from` goes this way, in rows of this length.
    #[inline]
    pub fn new(way: Way, from: usize, direction: Direction, stride: usize) -> Self {
        let to = direction.from(from, stride);
        Self { from, to, agent: if way == Way::Push { from } else { direction.from(to, stride) } }
    }

    /// The pull that undoes a push, or the push that undoes a pull.
    pub fn undone(self) -> Self {
        Self { from: self.to, to: self.from, agent: self.stand() }
    }

    /// Where the agent must be to make it.
    #[inline]
    pub fn stand(self) -> usize {
        if self.agent == self.from { 2 * self.from - self.to } else { self.to }
    }

    /// The other cell that must be free: the crate enters it in a push, and the agent in a pull.
    #[inline]
    pub fn entered(self) -> usize {
        if self.agent == self.from { self.to } else { self.agent }
    }
}

/// What a crate of a class on a cell adds to the hash of a layout, by exclusive or.
#[inline]
pub fn crate_token(class: usize, cell: usize) -> u64 {
    scrambled((class << 16 | cell) as u64)
}

/// A board with more words in a set of cells, or with more crates, is *large*.
pub const USUAL_WORDS: usize = 32;
pub const USUAL_CRATES: usize = 128;
/// The grid, the push graph and each search's small tables.
const BYTES_PER_CELL: usize = 200;

impl<const N: usize> Board<N> {
    /// About how much memory a board on this grid takes.
    pub fn bytes(grid: &Grid, classes: usize) -> usize {
        grid.is_floor.len() * BYTES_PER_CELL + classes * size_of::<CrateClass<N>>()
    }

    pub fn new(level: &Level, grid: Grid, budget: &Budget) -> Result<Self, Limit> {
        let on_floor = |&cell: &usize| (level.terrain[cell] == Terrain::Floor).then(|| grid.cell_of(cell));
        let mut slots: Vec<(usize, usize)> =
            level.crates.iter().filter_map(|item| Some((item.class, on_floor(&item.cell)?))).collect();
        slots.sort_unstable();
        let class = |members: &[(usize, usize)]| {
            (members.len(), level.classes[members[0].0].targets.iter().filter_map(on_floor).collect())
        };
        let classes = slots.chunk_by(|a, b| a.0 == b.0).map(class).collect();
        let (agent, cells): (_, Vec<usize>) =
            (grid.cell_of(level.agent), slots.iter().map(|slot| slot.1).collect());
        Self::with(grid, Position { agent, crates: cells.iter().copied().collect(), cells }, classes, budget)
    }

    /// The same floor and crates with another start, and with these targets, one for each slot.
    pub fn with_ends(
        &self,
        mut start: Position<N>,
        targets: &[usize],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        self.classes.iter().for_each(|class| start.cells[class.slots.clone()].sort_unstable());
        let class = |class: &CrateClass<N>| {
            (class.slots.len(), targets[class.slots.clone()].iter().copied().collect())
        };
        Self::with(self.grid.clone(), start, self.classes.iter().map(class).collect(), budget)
    }

    /// `members` has each class's number of crates, and its targets.
    fn with(
        grid: Grid,
        start: Position<N>,
        members: Vec<(usize, CellSet<N>)>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let pushes = PushGraph::new(&grid, |_| true, start.agent);
        let mut classes = Vec::new();
        let mut class_of = Vec::new();
        for (count, targets) in members {
            budget.spend(grid.is_floor.len() * 4)?;
            let slots = class_of.len()..class_of.len() + count;
            class_of.resize(slots.end, classes.len());
            classes.push(CrateClass { slots, targets, live: pushes.live_cells(targets.cells()).collect() });
        }
        let floor = (0..grid.is_floor.len()).filter(|&cell| grid.is_floor[cell]).collect();
        Ok(Self {
            symmetries: match &classes[..] {
                [class] => Symmetries::keeping(&grid, &[start.crates, class.targets, floor]),
                _ => Symmetries::default(),
            },
            floor,
            targets: classes.iter().fold(CellSet::EMPTY, |all, class| all | class.targets),
            live: classes.iter().fold(CellSet::EMPTY, |all, class| all | class.live),
            start,
            grid,
            classes,
            class_of,
            pushes,
        })
    }

    #[inline]
    pub fn class(&self, slot: usize) -> &CrateClass<N> {
        &self.classes[self.class_of[slot]]
    }

    /// Whether there is just one way to fill the targets.
    pub fn has_one_goal(&self) -> bool {
        self.targets.len() == self.start.cells.len()
            && self.classes.iter().all(|class| class.targets.len() == class.slots.len())
    }

    /// Whether a search that lists every push of a position takes long over a single one.
    pub fn is_large(&self) -> bool {
        N > USUAL_WORDS || self.start.cells.len() > USUAL_CRATES
    }

    /// This work for an exact search, or none on a large board where a single expansion could take far more.
    pub fn affordable(&self, work: u64) -> u64 {
        let crates = self.start.cells.len() as u64;
        if self.is_large() && crates * (crates + 32 * N as u64) > work { 0 } else { work }
    }

    /// By slot, the crates' cells on the solved board, if there is one goal.
    pub fn solved_cells(&self) -> impl Iterator<Item = usize> {
        self.classes.iter().flat_map(|class| class.targets.cells())
    }

    /// By class, the cells that a search which goes this way brings the crates to.
    pub fn homes(&self, way: Way) -> Vec<CellSet<N>> {
        let homes = |class: &CrateClass<N>| match way {
            Way::Push => class.targets,
            Way::Pull => self.start.cells[class.slots.clone()].iter().copied().collect(),
        };
        self.classes.iter().map(homes).collect()
    }

    /// The cells to which some crate can be pushed from its start.
    pub fn crate_range(&self) -> CellSet<N> {
        self.pushes.reversed().live_cells(self.start.crates.cells()).collect()
    }

    /// The parts that the crates cut the floor into.
    pub fn regions(&self, crates: CellSet<N>) -> impl Iterator<Item = CellSet<N>> {
        let mut rest = self.floor - crates;
        std::iter::from_fn(move || {
            let region = CellSet::only(rest.first()?).flood(&rest, self.grid.stride);
            rest -= region;
            Some(region)
        })
    }

    /// The crates that are not on a target of their own.
    pub fn misplaced(&self, position: &Position<N>) -> CellSet<N> {
        if self.classes.len() == 1 {
            return position.crates - self.targets;
        }
        let cells = position.cells.iter().enumerate();
        cells
            .filter(|&(slot, &cell)| !self.class(slot).targets.contains(cell))
            .map(|(_, &cell)| cell)
            .collect()
    }

    /// Where an agent on `from` can walk among these crates.
    #[inline]
    pub fn reach(&self, from: CellSet<N>, crates: &CellSet<N>) -> CellSet<N> {
        from.flood(&(self.floor - *crates), self.grid.stride)
    }

    /// Cells that an agent in this region is sure to reach after the step. The more they are, the sooner a flood from
    /// them ends. They are all that is left of the region, if that goes round the crate's new cell in one arc.
    #[inline]
    pub fn known_reach(&self, region: &CellSet<N>, CrateStep { to, agent, .. }: CrateStep) -> CellSet<N> {
        let may_split = region.contains(to) && !Ring::new(&self.grid, region, to).is_one_arc();
        if may_split { CellSet::only(agent) } else { region.moved(to, agent) }
    }

    /// The cells that have one of `behind` on the near side and one of `ahead` on the far side.
    #[inline]
    pub fn between(&self, behind: &CellSet<N>, ahead: &CellSet<N>, direction: Direction) -> CellSet<N> {
        self.shift(behind, direction) & self.shift(ahead, direction.opposite())
    }

    /// By direction, the crates that an agent with this reach can push onto a free cell among `onto`.
    #[inline]
    pub fn pushable(&self, crates: &CellSet<N>, reach: &CellSet<N>, onto: &CellSet<N>) -> [CellSet<N>; 4] {
        let free = *onto - *crates;
        let pushable = |direction: Direction| *crates & self.between(reach, &free, direction);
        [
            pushable(Direction::North),
            pushable(Direction::East),
            pushable(Direction::South),
            pushable(Direction::West),
        ]
    }

    /// The free cells from which a crate could be moved, if the agent were there.
    pub fn stands(&self, crates: &CellSet<N>, way: Way) -> CellSet<N> {
        let free = self.floor - *crates;
        let towards = |direction: Direction| match way {
            Way::Push => self.shift(&(*crates & self.shift(&(self.live - *crates), direction)), direction),
            Way::Pull => self.between(crates, &free, direction),
        };
        free & Direction::ALL.into_iter().fold(CellSet::EMPTY, |all, direction| all | towards(direction))
    }

    /// By direction, the crates that an agent in this region can push or pull onto a free cell among `onto`.
    #[inline]
    pub fn movable_by_direction(
        &self,
        crates: &CellSet<N>,
        region: &CellSet<N>,
        way: Way,
        onto: &CellSet<N>,
    ) -> [CellSet<N>; 4] {
        let pullable = |direction: Direction| {
            let back = direction.opposite();
            *crates & self.shift(&(*region & *onto & self.shift(region, back)), back)
        };
        match way {
            Way::Push => self.pushable(crates, region, onto),
            Way::Pull => [
                pullable(Direction::North),
                pullable(Direction::East),
                pullable(Direction::South),
                pullable(Direction::West),
            ],
        }
    }

    #[inline]
    pub fn movable(
        &self,
        crates: &CellSet<N>,
        region: &CellSet<N>,
        way: Way,
        onto: &CellSet<N>,
    ) -> CellSet<N> {
        let [north, east, south, west] = self.movable_by_direction(crates, region, way, onto);
        north | east | south | west
    }

    /// Every push or pull onto a cell among `onto` that an agent in this region can make.
    #[inline]
    pub fn shifts(
        &self,
        crates: &CellSet<N>,
        region: &CellSet<N>,
        way: Way,
        onto: &CellSet<N>,
    ) -> impl Iterator<Item = CrateStep> + use<N> {
        let mut movable = self.movable_by_direction(crates, region, way, onto);
        let mut turn = 0;
        let stride = self.grid.stride;
        std::iter::from_fn(move || {
            loop {
                if let Some(from) = movable.get_mut(turn)?.take_first() {
                    return Some(CrateStep::new(way, from, Direction::ALL[turn], stride));
                }
                turn += 1;
            }
        })
    }

    #[inline]
    pub fn shift(&self, cells: &CellSet<N>, direction: Direction) -> CellSet<N> {
        cells.shifted(direction, self.grid.stride)
    }

    #[inline]
    pub fn around(&self, cells: &CellSet<N>) -> CellSet<N> {
        cells.neighbours(self.grid.stride)
    }
}
