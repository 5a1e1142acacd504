//! The packing plan: in which order the targets are filled, and where crates are parked on the way.

use super::geometry::FAR;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, PushGraph};

/// A step of a packing plan: the crate in a slot comes to a cell.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub slot: usize,
    pub cell: usize,
}

/// The order in which the targets are filled, and where crates are parked on the way.
pub struct PackingPlan<const N: usize> {
    /// One for each placement that may be the next, and one for the end.
    stages: Vec<PackingStage<N>>,
    /// The crates that stand on their targets before the first stage.
    foundation: CellSet<N>,
    /// By class, the cells that the plan has a use for.
    wanted: Vec<CellSet<N>>,
}

/// The state of a packing plan between two placements.
pub struct PackingStage<const N: usize> {
    /// The cells that must have crates by now.
    filled: CellSet<N>,
    /// Cells where crates should have waited since before the first stage. Each that is empty costs a point.
    waiting: CellSet<N>,
    /// The cell of the next placement.
    pub next: Option<usize>,
    /// Where a crate will be cut off from the rest of the plan.
    pub zone: CellSet<N>,
    /// By cell, the pushes from there into the zone.
    pub to_zone: Vec<u16>,
    points: usize,
}

/// The stages that a position is at most one move from, the furthest first.
pub type CandidateStages = Vec<usize>;

impl<const N: usize> PackingPlan<N> {
    /// `initial` are the crates that the plan does not say how to bring.
    pub fn new(
        board: &Board<N>,
        initial: &[Placement],
        events: &[Placement],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let events = merged(events, initial.len() == board.start.cells.len());
        let moves_on =
            |event: &Placement, later: &[Placement]| later.iter().any(|other| other.slot == event.slot);
        let foundation: CellSet<N> =
            initial.iter().filter(|it| !moves_on(it, &events)).map(|it| it.cell).collect();
        let is_an_order = initial.len() == board.start.cells.len();
        let mut wanted = vec![CellSet::EMPTY; board.classes.len()];
        initial
            .iter()
            .chain(&events)
            .for_each(|it| wanted[board.class_of[it.slot]] |= CellSet::only(it.cell));
        let mut stages = Vec::new();
        let mut walls = foundation;
        for step in 0..=events.len() {
            budget.spend(60 * board.grid.is_floor.len() + events.len() * events.len())?;
            let (done, later) = events.split_at(step);
            let standing = done.iter().enumerate().filter(|(index, it)| !moves_on(it, &done[index + 1..]));
            let filled = foundation | standing.map(|(_, it)| it.cell).collect();
            let waiting = initial
                .iter()
                .filter(|it| !is_an_order && !moves_on(it, done))
                .map(|it| it.cell)
                .collect::<CellSet<N>>()
                - foundation;
            let mut zone = CellSet::EMPTY;
            if let [next, rest @ ..] = later
                && !rest.is_empty()
            {
                walls |= if moves_on(next, rest) { CellSet::EMPTY } else { CellSet::only(next.cell) };
                let sources: CellSet<N> =
                    graph_among(board, &walls).live_cells(rest.iter().map(|it| it.cell)).collect();
                zone = board.live - walls - sources;
            }
            let points =
                foundation.len() + step + if is_an_order { 0 } else { initial.len() - foundation.len() };
            stages.push(PackingStage {
                filled,
                waiting,
                next: later.first().map(|it| it.cell),
                zone,
                to_zone: Vec::new(),
                points,
            });
        }
        look_ahead(&mut stages);
        for stage in stages.iter_mut().filter(|stage| !stage.zone.is_empty()) {
            let graph = graph_among(board, &(stage.filled | stage.waiting));
            let distances = graph.distances(stage.zone.cells());
            let least = |cell: usize| graph.least_at(cell, &distances).unwrap_or(FAR);
            stage.to_zone = (0..board.grid.is_floor.len()).map(least).collect();
        }
        Ok(Self { stages, foundation, wanted })
    }

    /// Whether a crate of this class on this cell may count.
    #[inline]
    pub fn wants(&self, class: usize, cell: usize) -> bool {
        self.wanted[class].contains(cell)
    }

    pub fn find_candidates(&self, placed: &CellSet<N>, candidates: &mut CandidateStages) {
        candidates.clear();
        candidates.extend(
            (0..self.stages.len()).rev().filter(|&stage| (self.stages[stage].filled - *placed).len() <= 1),
        );
    }

    /// How far the plan has come with crates on these cells, and the stage that it is at.
    #[inline]
    pub fn progress(&self, placed: &CellSet<N>, candidates: &CandidateStages) -> (usize, &PackingStage<N>) {
        let mut stages = candidates.iter().map(|&stage| &self.stages[stage]);
        match stages.find(|stage| (stage.filled - *placed).is_empty()) {
            Some(stage) if stage.waiting.is_empty() => (stage.points, stage),
            Some(stage) => (stage.points - (stage.waiting - *placed).len(), stage),
            None => ((self.foundation & *placed).len(), &self.stages[0]),
        }
    }
}

/// Moves of one crate in a row count as one. Where every crate is given, only the last move of each says anything.
fn merged(events: &[Placement], keeps_last: bool) -> Vec<Placement> {
    let is_passed = |index: usize| {
        let later = events[index + 1..].iter().take(if keeps_last { usize::MAX } else { 1 });
        later.into_iter().any(|other| other.slot == events[index].slot)
    };
    (0..events.len()).filter(|&index| !is_passed(index)).map(|index| events[index]).collect()
}

/// Crates must leave before the door shuts, so each stage takes the next zone that differs from its own.
fn look_ahead<const N: usize>(stages: &mut [PackingStage<N>]) {
    let zones: Vec<CellSet<N>> = stages.iter().map(|stage| stage.zone).collect();
    for (index, stage) in stages.iter_mut().enumerate() {
        let own = zones[index];
        let coming = zones[index..zones.len().saturating_sub(2).max(index)].iter().find(|&&zone| zone != own);
        stage.zone = coming.map_or(own, |&zone| zone);
    }
}

fn graph_among<const N: usize>(board: &Board<N>, walls: &CellSet<N>) -> PushGraph {
    let root = [board.start.agent].into_iter().chain(board.floor.cells()).find(|&cell| !walls.contains(cell));
    PushGraph::new(&board.grid, |cell| !walls.contains(cell), root.unwrap_or(board.start.agent))
}
