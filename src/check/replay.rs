//! The states along a plan, as fluents and as sketches. Of a long plan it keeps what a reader can take in.

use super::explored::Explored;
use super::grid::MapGrid;
use crate::diagram::Diagram;
use crate::hash::Set;
use crate::kb::{Reasoner, State};
use crate::logic::Term;
use crate::stop::Stop;

const MOST_CHANGES: usize = 200;
const MOST_SCENES: usize = 40;
/// The larger the map, the fewer scenes.
const CELLS_IN_ALL_SCENES: usize = 1200;
/// On a page, the cells of a larger map would be specks.
const LARGEST_SIDE: usize = 64;

pub struct Replay {
    /// The fluents that hold at the start, and at the end.
    pub start: Vec<Term>,
    pub end: Vec<Term>,
    /// What the first actions do.
    pub changes: Vec<Change>,
    /// Whether the map is a grid, though perhaps too large to draw.
    pub has_grid: bool,
    /// The start, the end and evenly spaced states between, each after so many actions. Empty if none can be drawn.
    pub scenes: Vec<(usize, Diagram)>,
    /// Each tile that the agent comes to, after so many actions.
    pub route: Vec<(usize, usize)>,
}

pub struct Change {
    pub action: Term,
    pub made: Vec<Term>,
    pub unmade: Vec<Term>,
}

impl Replay {
    pub fn new(world: &mut Explored, actions: &[Term]) -> Result<Self, Stop> {
        let (reasoner, mut state) = (&mut world.reasoner, world.start.clone());
        let grid = MapGrid::of(reasoner);
        let cells = grid.as_ref().map_or(1, |grid| grid.embedding.points.len().max(1));
        let stride = actions.len().div_ceil((CELLS_IN_ALL_SCENES / cells).clamp(1, MOST_SCENES));
        let start = fluents(reasoner, &state)?;
        let (mut now, mut changes, mut kept) = (start.clone(), Vec::new(), vec![(0, start.clone())]);
        let mut arrivals: Vec<(usize, Term)> = start.iter().map(|&atom| (0, atom)).collect();
        for (&action, step) in actions.iter().zip(1..) {
            reasoner.progress(&mut state, action)?;
            let before = std::mem::replace(&mut now, fluents(reasoner, &state)?);
            let made = without(&now, &before);
            arrivals.extend(made.iter().map(|&atom| (step, atom)));
            if step <= MOST_CHANGES {
                changes.push(Change { action, made, unmade: without(&before, &now) });
            }
            if step % stride == 0 || step == actions.len() {
                kept.push((step, now.clone()));
            }
        }
        let (mut scenes, mut route) = (Vec::new(), Vec::new());
        let ever: Vec<Term> = arrivals.iter().map(|&(_, atom)| atom).collect();

        if let Some(grid) = &grid
            && let Some(mut painter) = grid.template(reasoner, &[&start, &ever], LARGEST_SIDE)
        {
            painter.guess_agent(&start, &ever);
            scenes.extend(kept.iter().map(|(step, atoms)| (*step, painter.draw(atoms))));
            route.extend(
                arrivals.iter().filter_map(|&(step, atom)| Some((step, painter.agent_square(atom)?))),
            );
        }
        Ok(Self { start, end: now, changes, has_grid: grid.is_some(), scenes, route })
    }
}

pub fn fluents(reasoner: &mut Reasoner, state: &State) -> Result<Vec<Term>, Stop> {
    match reasoner.atoms(state) {
        // A fluent may answer all that Poss and the goal ask of it, and still have no list.
        Err(Stop::Input(_)) => Ok(Vec::new()),
        atoms => atoms,
    }
}

/// Each atom once, in its order.
pub fn without(atoms: &[Term], others: &[Term]) -> Vec<Term> {
    let mut seen: Set<Term> = others.iter().copied().collect();
    atoms.iter().copied().filter(|&atom| seen.insert(atom)).collect()
}
