//! Why a level has no plan, where that can be seen at the start.

use super::board::{Board, CellSet};
use super::bound::Heuristic;
use super::deadlock::{CorralDeadlocks, FreezeTest};
use crate::search::{Budget, Limit};
use crate::sokoban::{Crate, Level, Terrain};
use crate::text::{counted, listed};

pub fn by_counting(level: &Level) -> Option<String> {
    let on_floor = |cell: usize| level.terrain[cell] == Terrain::Floor;
    let (movable, sealed): (Vec<&Crate>, Vec<&Crate>) =
        level.crates.iter().partition(|item| on_floor(item.cell));
    if let Some(item) = sealed.iter().find(|item| !level.is_target_of(item.class, item.cell)) {
        return Some(out_of_reach(&item.name, &level.cell_name(item.cell)));
    }
    let mut members: Vec<Vec<&str>> = vec![Vec::new(); level.classes.len()];
    movable.iter().for_each(|item| members[item.class].push(&item.name));
    level.classes.iter().zip(members).find_map(|(class, names)| {
        let targets = class.targets.iter().filter(|&&cell| on_floor(cell)).count();
        (names.len() > targets).then(|| {
            let which =
                if level.classes.len() > 1 { format!(" ({})", listed(&names)) } else { String::new() };
            let crates = counted(names.len(), "crate");
            let targets = counted(targets, "target");
            format!("there are more crates than targets: {crates}{which} for {targets} within reach")
        })
    })
}

pub fn out_of_reach(name: &str, cell: &str) -> String {
    format!("crate {name} at {cell} is off its target and sealed off from the agent")
}

pub fn by_search(states: usize) -> String {
    format!("every sequence of pushes runs into a deadlock; the search saw {}", counted(states, "position"))
}

pub fn by_deadlock<const N: usize>(
    level: &Level,
    board: &Board<N>,
    budget: &Budget,
) -> Result<Option<String>, Limit> {
    let start = &board.start;
    let cell_name = |cell: usize| level.cell_name(board.grid.level_cell(cell));
    let named = |cells: CellSet<N>| {
        let on_floor = level.crates.iter().filter(|item| level.terrain[item.cell] == Terrain::Floor);
        let among = on_floor.filter(|item| cells.contains(board.grid.cell_of(item.cell)));
        let names: Vec<String> =
            among.map(|item| format!("{} at {}", item.name, level.cell_name(item.cell))).collect();
        format!("{} {}", if names.len() == 1 { "crate" } else { "crates" }, listed(&names))
    };
    if let Some((_, &cell)) =
        start.cells.iter().enumerate().find(|&(slot, &cell)| !board.class(slot).live.contains(cell))
    {
        let which = named(CellSet::only(cell));
        return Ok(Some(format!(
            "{which} is on a dead square: no pushes lead from there to a target of its own"
        )));
    }
    let freeze = FreezeTest::new(board);
    let frozen = freeze.frozen(board, &start.crates);
    let stuck = frozen & board.misplaced(start);
    if !stuck.is_empty() {
        return Ok(Some(format!(
            "{} can never move again: frozen, off target, by walls and other crates",
            named(stuck)
        )));
    }
    let mut bound = Heuristic::new(board, budget)?;
    if bound.start_from(start, &frozen)?.is_none() {
        let Some((slots, targets)) = bound.shortage() else {
            return Ok(Some("a crate can reach no target".into()));
        };
        let which = named(slots.iter().map(|&slot| start.cells[slot]).collect());
        let targets: Vec<String> = targets.into_iter().map(cell_name).collect();
        return Ok(Some(match targets.len() {
            0 => format!(
                "{which} can reach no target: the agent cannot get behind it, or frozen crates are in its way"
            ),
            count => format!(
                "{which} can reach only {} between them: {}",
                counted(count, "target"),
                listed(&targets)
            ),
        }));
    }
    let reach = board.reach(CellSet::only(start.agent), &start.crates);
    let corral = CorralDeadlocks::new(budget).dead_one(board, &freeze, &start.crates, &reach)?;
    Ok(corral
        .map(|crates| format!("the agent is shut out by {}, and every way in is a deadlock", named(crates))))
}
